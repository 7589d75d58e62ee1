"""The open cameras and the faces in their pictures, on one clock. Set-up and games take turns on one rig."""

from winkcam.capture.rig.camera import CameraState, CameraStatus
from winkcam.capture.rig.live import LiveRig
from winkcam.capture.rig.rig import Listener, Rig
from winkcam.capture.rig.stepped import SteppedRig

__all__ = ["CameraState", "CameraStatus", "Listener", "LiveRig", "Rig", "SteppedRig"]
