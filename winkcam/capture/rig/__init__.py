"""The open cameras on one clock: their frames go through a tracker each, and what it saw goes to the listeners.

The rig is handed its trackers, and never looks into what they give. Set-up and games take turns on one rig.
"""

from winkcam.capture.rig.camera import CameraState, CameraStatus, TrackerStatus
from winkcam.capture.rig.live import LiveRig
from winkcam.capture.rig.rig import Rig
from winkcam.capture.rig.stepped import SteppedRig

__all__ = ["CameraState", "CameraStatus", "LiveRig", "Rig", "SteppedRig", "TrackerStatus"]
