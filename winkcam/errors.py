"""The error that reaches a user as one line, without a traceback."""

from os import PathLike
from pathlib import PurePath


class InputError(Exception):
    """Something the user gave us cannot be used. Reads `SOURCE: line N: cause`."""

    def __init__(self, source: str | PathLike[str], cause: str, line: int | None = None) -> None:
        self.source, self.cause, self.line = str(source), cause, line
        super().__init__(f"{source}: {cause}" if line is None else f"{source}: line {line}: {cause}")

    @property
    def briefly(self) -> str:
        """The same, with a file's name in place of its path."""
        return str(InputError(PurePath(self.source).name, self.cause, self.line))
