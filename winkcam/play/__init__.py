"""A game under way, without Qt.

The `LiveSession` takes the pipeline's evidence and the players' moves, and writes the journal and the face video. The
`controller` drives it: `commands` from any screen go in, and `views` without secrets come out.

    with LiveSession.start(pipeline, deal(plan)) as session, Controller(session) as controller:
        controller.send(BeginPlay())
        controller.send(CallCard(12), "red").result()  # raises if Red holds it
        controller.player_view("green").glance  # 12, for a moment

Between the two, `flow` says which commands are legal, `machine` carries them out, `narration` words the views, and
`review` finds the pictures.
"""

from winkcam.play.health import HealthNotice, NoticeKind
from winkcam.play.session import LiveSession

__all__ = ["HealthNotice", "LiveSession", "NoticeKind"]
