"""Reading a client's frame, and refusing one."""

import json

from django.conf import settings

from accounts.errors import Invalid, RateLimited, Refused
from web.chat.frames import Frame

_MOST_FRAME_CHARACTERS = 1_000_000


def number(frame: Frame, field: str) -> int:
    if type(given := frame.get(field) or 0) is not int or given < 0:
        raise Invalid(f"{field} must be a whole number, 0 or more.", field=field)
    return given


def parsed(text: str | None) -> Frame:
    if text is None:
        raise Refused("Frames must be JSON text, not binary.", code="bad_frame")
    if len(text) > _MOST_FRAME_CHARACTERS:
        raise too_long()
    try:
        frame = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refused(f"The frame is not valid JSON: {error}", code="bad_frame") from None
    if not isinstance(frame, dict):
        raise Refused("A frame must be a JSON object.", code="bad_frame")
    return frame


def too_long() -> Refused:
    most = f"{settings.CHAT_MESSAGE_CHARACTERS:,}"
    return Refused(f"The frame is too long. The limit for a message is {most} characters.", code="too_long")


def unreadable(cause: str) -> Refused:
    return Refused(f"The frame cannot be read: {cause}.", code="bad_frame")


def error(refusal: Refused, about: Frame) -> Frame:
    frame: Frame = {"type": "error", "code": refusal.code, "detail": refusal.detail}
    frame |= {key: about[key][:64] for key in ("id", "action") if isinstance(about.get(key), str)}
    if refusal.field:
        frame["field"] = refusal.field
    if isinstance(refusal, RateLimited):
        frame["retry_after"] = refusal.retry_after
    return frame
