"""The open cameras and the faces in their pictures, on one clock. Set-up and games take turns on one rig."""

from winkcam.session.rig.camera import CameraState, CameraStatus
from winkcam.session.rig.live import LiveRig
from winkcam.session.rig.rig import Listener, Rig
from winkcam.session.rig.stepped import SteppedRig

__all__ = ["CameraState", "CameraStatus", "Listener", "LiveRig", "Rig", "SteppedRig"]
