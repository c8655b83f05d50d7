"""A mail as it was sent, less any link in it that signs its customer in."""

import base64
import re
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote
from uuid import UUID

import nh3
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.actors import Actor, Can, require
from accounts.errors import NotFound
from integrations.mail import keeping
from integrations.mail.models import Received
from integrations.mail.opening import opened
from integrations.mail.reading import Letter, Unreadable
from tickets.attachments import inspecting

_LAYOUT = {"style", "dir", "align", "valign", "width", "height", "bgcolor", "border", "cellpadding", "cellspacing"}
_MOST_PICTURE_BYTES = 10 * 2**20
# The cleaner's time grows with the square of their depth.
_MOST_TAGS = 50_000
# HTML's parser copies these, if left open, into every later paragraph, so 50 kB can become 25 MB and 2 MB fill the
# memory. They pass through the cleaner under other names.
_COPIED = {"a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"}
_BEFORE_A_COPIED_NAME = re.compile(rf"</?(?=(?:{'|'.join(_COPIED)})[\s/>])", re.IGNORECASE)


def kept() -> QuerySet[Received]:
    return Received.objects.filter(has_file=True).exclude(outcome="")


def get(received_id: UUID, *, by: Actor) -> Received:
    # Not audited: it only reads.
    if not (row := kept().filter(pk=received_id).first()):
        raise NotFound(_("There is no such message."))
    if not row.ticket_id:
        require(by, Can.CHANGE_SETTINGS)
    return row


@contextmanager
def read(row: Received) -> Iterator[Letter]:
    try:
        with default_storage.open(row.path) as raw, opened(raw) as letter:
            yield letter
    except FileNotFoundError:
        raise NotFound(_("The file is missing from the storage.")) from None
    except Unreadable as error:
        raise NotFound(str(error)) from None


def text_of(letter: Letter) -> str:
    return keeping.without_credentials(letter.original[: settings.MESSAGE_BYTES])


def html_of(letter: Letter) -> str:
    """With no script and nothing to load. Its own pictures are written into it."""
    parts, room = {part.content_id: part for part in letter.parts if part.content_id}, _MOST_PICTURE_BYTES

    def keep(tag: str, name: str, value: str) -> str | None:
        nonlocal room
        if name == "href":
            return value if value.lower().startswith(("http://", "https://", "mailto:", "tel:")) else None
        if name != "src":
            return value
        part = parts.get(unquote(value[4:])) if value.lower().startswith("cid:") else None
        if not part or part.size > room or not (picture := inspecting.picture_in(File(part.file))):
            return None
        room -= part.size
        return f"data:{picture.media_type};base64,{base64.b64encode(part.file.read()).decode()}"

    html = "<".join(letter.html[: 2 * settings.MESSAGE_BYTES].split("<")[:_MOST_TAGS])
    cleaned = nh3.clean(
        _BEFORE_A_COPIED_NAME.sub(r"\g<0>x-", keeping.without_credentials(html)),
        tags={f"x-{tag}" if tag in _COPIED else tag for tag in nh3.ALLOWED_TAGS | {"font", "tfoot"}},
        clean_content_tags={"script", "style", "title"},
        attributes={"*": _LAYOUT | {"colspan", "rowspan", "color"}, "x-a": {"href"}, "img": {"src", "alt"}},
        attribute_filter=keep,
        url_schemes={"http", "https", "mailto", "tel", "cid", "data"},
        set_tag_attribute_values={"x-a": {"target": "_blank"}},
    )
    # The cleaner escapes "<" in attributes too, so only tags match.
    return cleaned.replace("<x-a", '<a rel="noopener noreferrer nofollow"').replace("<x-", "<").replace("</x-", "</")
