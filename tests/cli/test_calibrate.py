from click.testing import CliRunner

from winkcam.cli import main


def test_a_camera_that_is_no_video_is_refused_before_a_window_opens(tmp_path):
    (notes := tmp_path / "notes.mp4").write_text("not a video")
    result = CliRunner().invoke(main, ["calibrate", "--camera", str(notes)])
    assert result.exit_code == 2
    assert result.stderr.startswith(f"{notes}: ")
