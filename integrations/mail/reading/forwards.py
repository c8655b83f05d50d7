"""Mail that passes on another mail, in its text or as an attachment. Nothing of that is folded."""

import io
from contextlib import suppress

from integrations.mail.reading import addresses, limits, mime, phrases
from integrations.mail.reading.body import body_of
from integrations.mail.reading.folding import joined
from integrations.mail.reading.headers import Headers
from integrations.mail.reading.headings import Heading, attribution_at, heading_at, is_exact, starts_forward
from integrations.mail.reading.letter import Forward, Unreadable
from integrations.mail.reading.lines import Line, following, lines_of

_NOTE_LINES = 1000


def in_text(body: str, headers: Headers) -> Forward | None:
    """The first heading decides: a forward inside quoted mail is only history."""
    lines = lines_of(body)
    announced = bool(phrases.FORWARD_SUBJECT.match(headers.subject))
    quoting = False
    for index, line in enumerate(lines[:_NOTE_LINES]):
        if starts_forward(line) and not quoting:
            return _forward(lines, index, following(lines, index + 1))
        original = phrases.ORIGINAL.match(line.words)
        top = following(lines, index + 1) if original else index
        if (heading := heading_at(lines, top)).is_whole or original:
            forward = _forward(lines, index, top)
            return forward if announced or _is_from_outside(forward, heading, headers) else None
        if end := attribution_at(lines, index):
            # Outlook for Mac heads a forward with an attribution, and marks no line of it.
            bare = index == following(lines, 0) and is_exact(lines[index:end]) and not any(one.depth for one in lines)
            return _forward(lines, index, end) if announced or (bare and not is_reply(headers)) else None
        if line.depth and line.words and announced:
            return _forward(lines, index, index)
        quoting = bool(line.depth) if line.words else quoting
    return None


def attached(files: list[mime.Entity], note: str) -> tuple[Forward, str] | None:
    """The first enclosed message, and how it reads below the note."""
    for entity in files:
        if entity.media_type in mime.MESSAGES or entity.filename.lower().endswith(".eml"):
            # It stays attached whole, so one that cannot be read costs nothing.
            with suppress(Unreadable):
                inner = mime.parse(io.BytesIO(mime.start_of(entity.content, limits.BODY_BYTES)))
                sender = addresses.author(inner.headers.get("from"))
                forward = Forward(sender, inner.headers.subject, body_of(inner).text, note)
                who = f"{sender.name} <{sender.email}>".strip() if sender else ""
                heading = f"---------- Forwarded message ----------\nFrom: {who}\nSubject: {forward.subject}"
                return (forward, f"{heading}\n\n{forward.text}".rstrip()) if sender or forward.subject else None
            return None
    return None


def _forward(lines: list[Line], start: int, heading_start: int) -> Forward:
    heading = heading_at(lines, heading_start)
    note = lines[:start]
    while note and (note[-1].is_rule or not note[-1].words):
        note.pop()
    content = lines[heading.end :]
    if heading_start < len(lines) and lines[min(following(lines, heading_start), len(lines) - 1)].depth:
        content = [Line.of(line.raw.lstrip()[1:].removeprefix(" ")) if line.depth else line for line in content]
    written = heading.fields.get("from") or " ".join(line.words for line in lines[start:heading_start])
    sender = addresses.in_prose(written)
    if sender and "from" not in heading.fields:
        sender = addresses.in_prose(sender.email)
    return Forward(sender, heading.fields.get("subject", ""), joined(content), joined(note))


def _is_from_outside(forward: Forward, heading: Heading, headers: Headers) -> bool:
    """Outlook heads a forward as it does a reply, and the writer may have changed the subject."""
    if is_reply(headers):
        return False
    if not forward.note or forward.note.endswith(":") or phrases.PASSING_ON.search(forward.note):
        return True
    writer = addresses.listed(headers.get("from"))
    people = {person.email for person in [*writer, *addresses.listed(*headers.all("to"), *headers.all("cc"))]}
    if not forward.sender or forward.sender.email in people:
        return False
    received = any(person.email in heading.fields.get("to", "").lower() for person in writer)
    return received or "thread-index" in headers or addresses.takes_no_replies(forward.sender.email)


def is_reply(headers: Headers) -> bool:
    """Outlook sets In-Reply-To on its forwards too."""
    return bool(phrases.REPLY_SUBJECT.match(headers.subject)) or (
        "in-reply-to" in headers and "thread-index" not in headers
    )
