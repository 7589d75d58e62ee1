"""A game under way: the rig's sightings and the players' moves go in, and a journal and face video come out."""

from winkcam.play.excerpt import Excerpt
from winkcam.play.health import HealthNotice, NoticeKind
from winkcam.play.session import LiveSession

__all__ = ["Excerpt", "HealthNotice", "LiveSession", "NoticeKind"]
