import json

import click

from winkcam.cli.options import as_json


@click.command("cameras", short_help="List the cameras and what each can deliver.")
@as_json
def command(as_json: bool) -> None:
    """List the cameras, and the picture that winkcam gets from each.

    Each is opened for a moment. The numbers are those for `winkcam play --camera`; they can change when a camera is
    plugged in or out.

    \b
    Examples:
      winkcam cameras
      winkcam cameras --json
    """
    from winkcam.capture import devices
    from winkcam.capture.source import CameraError
    from winkcam.capture.webcam import WebcamReader

    webcams = devices.list_webcams()
    if not webcams:
        click.echo(devices.no_camera_advice(), err=as_json)
        return
    devices.ask_permission()
    for number, source, _ in webcams:
        try:
            mode = WebcamReader(source).best_mode()
            found = mode._asdict()
            words = f"{mode.width}x{mode.height} {f'at {mode.fps:g} fps' if mode.fps else ''} {mode.codec}"
        except CameraError as error:
            found, words = {"problem": error.cause}, f"{error.cause}."
        line = {"camera": number, "name": source.name, "id": source.id, **found}
        click.echo(json.dumps(line) if as_json else f"{number}  {source.name}: {' '.join(words.split())}")
