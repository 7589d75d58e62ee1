"""The error that reaches a user as one line, without a traceback."""

from os import PathLike


class InputError(Exception):
    """Something the user gave us cannot be used. Reads `SOURCE: line N: cause`."""

    def __init__(self, source: str | PathLike[str], cause: str, line: int | None = None) -> None:
        self.source, self.cause, self.line = str(source), cause, line
        super().__init__(f"{source}: {cause}" if line is None else f"{source}: line {line}: {cause}")
