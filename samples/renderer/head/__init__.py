"""Draws one person's head and shoulders, with exact control of the lids.

Lengths are metres. The origin is the head's pivot at eye height; x is the person's left, y up, z out of the face.
"""

from samples.renderer.head.look import Look, random_look
from samples.renderer.head.pose import Light, Pose, random_light
from samples.renderer.head.renderer import SPAN_M, HeadRenderer

__all__ = ["SPAN_M", "HeadRenderer", "Light", "Look", "Pose", "random_light", "random_look"]
