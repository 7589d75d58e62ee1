"""Rebuilds the models from seeds. Run it as `python -m models.build eye|judge`; the judge learns from the eye model."""

import json
from pathlib import Path

import click

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_WORK = click.option("--work", type=Path, default="build/eyes", help="Where takes and readings are kept between runs.")


@click.group(help=__doc__, context_settings={"show_default": True})
def main() -> None:
    pass


@main.command(help="The eye model, which reads an eye's pixels.")
@_WORK
@click.option("--pointing", type=_FOLDER, required=True, help="The Pointing '04 head poses.")
@click.option("--fairface", type=_FOLDER, required=True, help="FairFace's label files, and its photos in fair_face/.")
def eye(work: Path, pointing: Path, fairface: Path) -> None:
    from models.eye_set import training_pairs
    from models.network import train_eye_model

    train_eye_model(*training_pairs(work, pointing, fairface), Path("models/eye.onnx"))


@main.command(help="The judge, which decides whether a candidate was a wink.")
@_WORK
@click.option("--footage", type=_FOLDER, required=True, help="The scoring footage, with a folder for each set.")
def judge(work: Path, footage: Path) -> None:
    from models.judge import all_examples, fit, scenes_in

    weights = fit(all_examples(scenes_in(footage, work)))
    Path("models/judge.json").write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main()
