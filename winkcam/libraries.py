"""What NumPy, OpenCV and MediaPipe need from the system they run on."""

import ctypes
import gc
import os
import sys
from contextlib import suppress
from pathlib import Path

_M_ARENA_MAX = -8
"""Of glibc's `mallopt`."""


def keep_numpy_to_one_thread() -> None:
    """Limit OpenBLAS to one thread, as its idle threads spin on the faces' cores. Call it before NumPy is imported."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def share_one_heap() -> None:
    """Have all threads allocate from one heap on Linux. Call it before any is started.

    Otherwise each game's threads take heaps of their own, and what the last game freed is not used again.
    """
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def release_memory() -> None:
    """Free what lies in reference cycles, as past games do, and on Linux give the heap's free pages back.

    It stops all threads for some 70 ms.
    """
    gc.collect()
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)


def wait_for_a_free_core(niceness: int = 0) -> None:
    """Stop the calling thread from preempting others when it wakes. Only Linux offers that.

    A thread that is preempted while it holds the GIL stalls all others, and cores stand idle.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
            os.nice(niceness)


def missing_library(error: BaseException) -> str | None:
    """What to install, if this error is an import that failed for lack of a system library."""
    if not isinstance(error, ImportError):
        return None
    library, lacking, _ = str(error).partition(": cannot open shared object file")
    if lacking:  # OpenCV links these two even where there is no screen.
        return f"the system library {library} is missing. On Debian or Ubuntu: sudo apt install libgl1 libglib2.0-0"
    if "DLL load failed" in str(error):
        if not Path(os.environ.get("SYSTEMROOT", ""), "System32", "mfplat.dll").exists():  # OpenCV links to it.
            return "Media Foundation is missing, as on Windows N. Add the Media Feature Pack under Optional features"
        return "a system library is missing or too old. Install the latest Microsoft Visual C++ Redistributable (x64)"
    return None


def ascii_folder(folder: Path, pattern: str) -> str:
    """A folder in which C++ code can open the files of `folder` that match `pattern`.

    On Windows such code fails on letters outside ASCII, as in many a user's name, and a drive need not have 8.3 names.
    So there the files are copied to a folder that is not named after anyone.
    """
    if sys.platform != "win32" or str(folder).isascii():
        return str(folder)
    copy = Path(os.environ["PROGRAMDATA"], "winkcam")
    for file in folder.glob(pattern):
        target, data = copy / file.relative_to(folder), file.read_bytes()
        if not target.exists() or target.read_bytes() != data:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data)
    return str(copy)
