import subprocess
import sys

PROGRAM = """
import sys
from winkcam.vision.faces.mesh import FaceDetector, FaceMesh
FaceDetector(), FaceMesh()
assert "matplotlib" not in sys.modules
import mediapipe
assert mediapipe.solutions.face_mesh.FaceMesh and mediapipe.tasks and mediapipe.__version__
FaceMesh()
"""


def test_only_what_is_needed_of_mediapipe_is_loaded_and_a_program_can_still_use_the_rest():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True)
