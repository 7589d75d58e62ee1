"""A scene: a table in a room, the people there, and the cameras that film them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from samples.renderer.actor import Actor, Manner, random_manner
from samples.renderer.cameras import Camera
from samples.renderer.head import Light, Look, random_look
from samples.renderer.improvise import improvise
from samples.renderer.performance import Performance
from samples.renderer.tables import Chair, Table


class Scene:
    """A script makes one, casts it, and directs the actors. The same seed gives the same scene."""

    def __init__(
        self, table: Table, cameras: Sequence[Camera], seconds: float, seed: int, notes: str, fps: int = 30
    ) -> None:
        self.table, self.cameras, self.seconds, self.notes = table, cameras, seconds, notes
        self.rng = np.random.default_rng(seed)
        self.fps = fps
        self.times_s = np.arange(round(seconds * fps)) / fps
        self.light = Light()
        self.quality_crf = 25  # x264's scale: lower is better and larger.
        self.sensor_noise = 0.0  # In grey levels. Without any, a close-up at rest is encoded as a frozen picture.
        self.players: list[Actor] = []
        self.bystanders: list[Actor] = []
        self.posters: dict[float, Look] = {}  # Portraits on the walls, by their bearing from the table.
        self.warm_up_turn_s = 0.0  # If the scene opens with a warm-up.
        self.more_truth: dict[str, Any] = {}

    def add_player(self, look: Look, manner: Manner | None = None, seat: Chair | None = None) -> Actor:
        """Seats someone, by default in the table's next seat."""
        self.players.append(self._actor(look, manner, seat or self.table.seats[len(self.players)]))
        return self.players[-1]

    def add_bystander(self, place: Chair) -> Actor:
        self.bystanders.append(self._actor(random_look(self.rng), None, place))
        return self.bystanders[-1]

    def perform(self) -> list[Performance]:
        """Ends the script: everyone improvises the rest."""
        everyone = [*self.players, *self.bystanders]
        for actor in everyone:
            improvise(actor, self.players)
        return [Performance(actor) for actor in everyone]

    def _actor(self, look: Look, manner: Manner | None, seat: Chair) -> Actor:
        (rng,) = self.rng.spawn(1)
        return Actor(look, manner or random_manner(rng), seat, self.times_s, rng)
