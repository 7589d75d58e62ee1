"""The `winkcam` command. Each subcommand is a module here that imports its heavy parts only when it runs."""

import errno
import io
import sys
from importlib import import_module
from typing import NoReturn

import click

from winkcam import __version__
from winkcam.errors import InputError
from winkcam.libraries import keep_numpy_to_one_thread, missing_library

COMMANDS = ("demo", "play", "calibrate", "replay", "detect", "eyes", "cameras", "profiles", "cards", "doctor")
BAD_INPUT = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        from winkcam.log import start_log

        keep_numpy_to_one_thread()
        start_log()
        if isinstance(sys.stdout, io.TextIOWrapper):  # Redirected on Windows, it cannot hold every name.
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except InputError as error:
            _refuse(error)
        except ImportError as error:
            if advice := missing_library(error):
                _refuse(InputError("winkcam", advice))
            raise
        except OSError as error:  # Any look at a user's folder may be refused, and any output may find the disk full.
            if error.errno == errno.EPIPE:  # Click ends quietly.
                raise
            _refuse(InputError(error.filename or "winkcam", error.strerror or str(error)))


def _refuse(error: InputError) -> NoReturn:
    click.echo(error, err=True)
    sys.exit(BAD_INPUT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="winkcam")
def main() -> None:
    """A camera referee for the party game Wink.

    \b
    Examples:
      winkcam demo                 watch a sample game being refereed
      winkcam play                 set up the cameras and play
      winkcam replay               see who got away with what
      winkcam detect party.mp4     list the winks in a video
      winkcam doctor               find out why something does not work
    """
