"""A progress bar for long work. It goes to standard error, and only to a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float, float | None], None]]:
    """Gives a function to call with how much is done, and of how much where that is known."""
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% {bar} {remaining} left"
    with tqdm(desc=label, total=1, bar_format=layout, disable=None, leave=False, delay=0.5) as bar:

        def show(done: float, total: float | None) -> None:
            bar.bar_format = layout if total else "{desc} {n:.0f} done in {elapsed}"
            bar.total = max(total, done) if total else None
            bar.update(max(done - bar.n, 0))

        yield show
