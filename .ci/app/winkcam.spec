"""PyInstaller's recipe for the app. It bundles the winkcam that .ci/build-app has installed, not the checkout."""

import os
import re
import shutil
import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

import winkcam

sys.path.append(SPECPATH)
import licences
import trimming

RECIPE, WORK, PACKAGE = Path(SPECPATH), Path(workpath), Path(winkcam.__file__).parent
MEDIAPIPE = metadata.distribution("mediapipe").locate_file("mediapipe")
VERSION = winkcam.__version__


def modules_imported_by_name():
    source = "".join(path.read_text("utf-8") for path in PACKAGE.rglob("*.py"))
    return re.findall(r'import_module\("([\w.]+)"\)', source)


def draw_icon():
    from PyQt6.QtGui import QGuiApplication

    from winkcam.ui.app import icon

    _application = QGuiApplication(["icon", "-platform", "offscreen"])
    icon(1024).save(str(WORK / "winkcam.png"))
    return str(WORK / "winkcam.png")


def windows_version():
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, re.findall(r"\d+", VERSION)[:3]), 0)
    texts = {"ProductName": "winkcam", "FileDescription": "winkcam", "ProductVersion": VERSION, "FileVersion": VERSION}
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in texts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language])


analysis = Analysis(
    [str(RECIPE / "launch.py")],
    hiddenimports=[
        *collect_submodules("winkcam"),
        *collect_submodules("wakepy"),
        *(f"mediapipe.framework.formats.{file.stem}" for file in MEDIAPIPE.glob("framework/formats/*_pb2.py")),
        *modules_imported_by_name(),
    ],
    binaries=trimming.LAPACK,
    datas=[
        *collect_data_files("winkcam"),
        *collect_data_files("mediapipe", includes=["modules/face_detection/*.tflite", "modules/face_landmark/*.tflite"]),
    ],
    excludes=trimming.UNUSED_MODULES,
)
binaries, datas = trimming.used_files(analysis.binaries, analysis.datas)
# The doctor reads each library's version from its metadata.
for package in metadata.distributions():
    for source, place in copy_metadata(package.name):
        datas.append((os.path.join(place, "METADATA"), os.path.join(source, "METADATA"), "DATA"))

sources = [source for _, source, kind in (*analysis.pure, *binaries, *analysis.scripts) if os.path.isfile(source or "")]
licences.write_licences(WORK / "licences", sources)

icon, archive = draw_icon(), PYZ(analysis.pure)
options = {"exclude_binaries": True, "upx": False}
if sys.platform != "linux":  # A program on Linux holds no icon.
    options["icon"] = icon
if sys.platform == "win32":
    options["version"] = windows_version()
programs = [EXE(archive, analysis.scripts, name="winkcam", console=False, **options)]
if sys.platform == "win32":
    programs.append(EXE(archive, analysis.scripts, name="winkcam-console", console=True, **options))
collected = COLLECT(*programs, binaries, datas, name="winkcam", upx=False)

app = Path(collected.name)
shutil.copytree(WORK / "licences", app / "licences")
if sys.platform == "linux":
    shutil.copy(icon, app)
    trimming.shrink_linux_libraries(app / "_internal")
if sys.platform == "win32":
    # A windowed program cannot print to a terminal, and a terminal prefers winkcam.com to winkcam.exe.
    (app / "winkcam-console.exe").rename(app / "winkcam.com")
if sys.platform == "darwin":
    BUNDLE(
        collected,
        Tree(str(WORK / "licences"), prefix="licences"),
        name="winkcam.app",
        icon=icon,
        version=VERSION,
        bundle_identifier="org.winkcam.winkcam",
        info_plist={
            "CFBundleVersion": VERSION,
            "LSApplicationCategoryType": "public.app-category.family-games",
            "LSMinimumSystemVersion": "14.5",
            "NSCameraUsageDescription": "winkcam watches the players for winks. The pictures stay on this Mac.",
            "NSLocalNetworkUsageDescription": "winkcam talks to the players’ phones and cameras on your Wi-Fi.",
        },
    )
