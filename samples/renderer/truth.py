"""What really happened in a scene, as JSON."""

from typing import Any

import numpy as np

from samples.renderer.actor import Actor, TrueSignal
from samples.renderer.cameras import Camera
from samples.renderer.performance import Performance
from samples.renderer.scene import Scene
from samples.renderer.space import UP, heading

Json = dict[str, Any]


def truth_of(scene: Scene, cast: list[Performance], videos: list[str]) -> Json:
    signals = [(signal.kind, _signal(scene, person, signal)) for person in cast for signal in person.actor.signals]
    signals.sort(key=lambda pair: pair[1]["start"])
    warm_up_s = scene.warm_up_turn_s * len(scene.players)
    warm_up = [signal for _, signal in signals if signal["start"] < warm_up_s]
    signals = signals[len(warm_up) :]
    return {
        "seconds": scene.seconds,
        "notes": scene.notes,
        "videos": videos,
        "options": scene.cameras[0].options + ["--warm-up", f"{scene.warm_up_turn_s:g}"] * bool(warm_up),
        "seats": [_seat(scene, player) for player in scene.players],
        "winks": [signal for kind, signal in signals if kind == "wink"],
        "other_signals": [{"kind": kind, **signal} for kind, signal in signals if kind != "wink"],
        **({"warm_up": warm_up, "unclear": [[0, warm_up_s]]} if warm_up else {}),
        **scene.more_truth,
    }


def _seat(scene: Scene, player: Actor) -> Json:
    """`x` and `y` are in the first camera that sees the face; `views` lists every camera that does."""
    views = [
        {"camera": number, **place}
        for number, camera in enumerate(scene.cameras)
        if (place := _face_in(camera, player))
    ]
    seat: Json = {"x": views[0]["x"], "y": views[0]["y"], "views": views}
    return seat | {name: spans for name, spans in (("away", player.away), ("eye_covered", player.eye_covered)) if spans}


def _face_in(camera: Camera, player: Actor) -> Json | None:
    face = player.seat.eyes + 0.05 * heading(player.seat.facing_deg) - 0.02 * UP
    pixels = camera.project(face[None])
    if pixels is None:
        return None
    x, y = pixels[0] / camera.size_px
    return {"x": round(x, 3), "y": round(y, 3)} if 0 <= x <= 1 and 0 <= y <= 1 else None


def _signal(scene: Scene, person: Performance, signal: TrueSignal) -> Json:
    actor = person.actor
    lenses = [np.array(camera.position) for camera in scene.cameras if _face_in(camera, actor)]
    yaws_deg = [round(person.pose(round(signal.start_s * scene.fps), lens).yaw_deg) for lens in lenses]
    return {
        "seat": scene.players.index(actor),
        "start": round(signal.start_s, 2),
        "end": round(signal.end_s, 2),
        **({"eye": actor.manner.wink_eye} if signal.kind == "wink" else {}),
        "target": scene.players.index(signal.target),
        "head_yaw": min(yaws_deg, key=abs),
    }
