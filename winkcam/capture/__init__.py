"""Cameras in, frames on one clock out. Nothing here knows of faces or of a game.

Webcams, streams, files and phones all stand behind `source.FrameSource`. Each gives `Frame`s that say when they were
taken and how wrong that may be (`clock`), and a `rig` runs them side by side:

    with LiveRig(make_tracker) as rig:
        rig.add_listener(lambda seen, frame: print(frame.t_s, frame.error_s, seen))
        rig.set_cameras([Camera(parse_source("0")), Camera(Source.of_stream("rtsp://phone.local/live"))])

docs/time.md explains the model of time.
"""
