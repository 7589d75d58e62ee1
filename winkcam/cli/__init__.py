"""The `winkcam` command. Each subcommand is a module here that imports its heavy parts only when it runs."""

import errno
import io
import logging
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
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
        from winkcam.log import internal_error, report_uncaught, start_log

        keep_numpy_to_one_thread()
        start_log()
        has_streams = _prepare_streams()
        try:
            return super().invoke(ctx)
        except (click.exceptions.Exit, click.Abort):
            raise
        except Exception as error:
            # A desktop starts it without a command, and gives it no streams or ones that lead nowhere.
            is_unread = not has_streams or (ctx.invoked_subcommand is None and not sys.stderr.isatty())
            if refusal := _as_refusal(error):
                _refuse(str(refusal), in_dialog=is_unread)
            if not is_unread:
                raise
            if isinstance(error, click.ClickException):
                _refuse(error.format_message(), in_dialog=True)
            report_uncaught(type(error), error, None)
            _show_dialog(internal_error(type(error)))
            sys.exit(1)


def _prepare_streams() -> bool:
    """Make printing safe. Returns False if there were no standard streams, as in a windowed program on Windows."""
    has_streams = sys.stderr is not None
    if isinstance(sys.stdout, io.TextIOWrapper):  # Redirected on Windows, it cannot hold every name.
        sys.stdout.reconfigure(errors="backslashreplace")
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):  # So that no file gets a stream's number.
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8", errors="replace"))  # noqa: SIM115
    return has_streams


def _as_refusal(error: Exception) -> InputError | None:
    """The error as one line for the user, if its cause lies outside winkcam."""
    if isinstance(error, InputError):
        return error
    if advice := missing_library(error):
        logging.getLogger(__name__).warning("A library does not load", exc_info=error)
        return InputError("winkcam", advice)
    if isinstance(error, OSError) and error.errno != errno.EPIPE:  # Click ends quietly on a closed pipe.
        return InputError(error.filename or "winkcam", error.strerror or str(error))
    return None


def _refuse(message: str, *, in_dialog: bool) -> NoReturn:
    click.echo(message, err=True)
    if in_dialog:
        logging.getLogger(__name__).warning("Refused: %r", message)
        _show_dialog(message)
    sys.exit(BAD_INPUT)


def _show_dialog(message: str) -> None:
    from winkcam.ui.desktop import has_screen, prepare_for_qt

    if has_screen():
        with suppress(InputError, ImportError):  # If Qt is what fails, the log has the message.
            prepare_for_qt()
            from winkcam.ui.app import show_failure

            show_failure(message)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name="winkcam")
@click.pass_context
def main(ctx: click.Context) -> None:
    """A camera referee for the party game Wink. Without a command, it opens its first screen.

    \b
    Examples:
      winkcam demo                 watch a sample game being refereed
      winkcam play                 set up the cameras and play
      winkcam replay               see who got away with what
      winkcam detect party.mp4     list the winks in a video
      winkcam doctor               find out why something does not work
    """
    if ctx.invoked_subcommand is None:
        from winkcam.cli import play
        from winkcam.ui.desktop import has_screen

        if has_screen():
            ctx.invoke(play.command)
        else:
            click.echo(ctx.get_help())
