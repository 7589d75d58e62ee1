"""A game under way: the rig's sightings and the players' moves go in, and a journal and face video come out."""

from winkcam.session.live.excerpt import Excerpt
from winkcam.session.live.session import LiveSession
from winkcam.session.live.trouble import Notice, NoticeKind

__all__ = ["Excerpt", "LiveSession", "Notice", "NoticeKind"]
