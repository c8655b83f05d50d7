"""Messages as HTML. Raw HTML stays text, and nothing is loaded from anywhere."""

from collections.abc import Iterable

import nh3
from django.utils.html import escape, linebreaks
from django.utils.safestring import SafeString, mark_safe

from accounts.markdown import new_parser
from tickets import mentions
from tickets.models import Author, Message

_TAGS = "a blockquote br code em h1 h2 h3 h4 h5 h6 hr li mark ol p pre s strong table tbody td th thead tr ul"
_parser = new_parser("gfm-like", breaks=True).disable(["image", "reference"]).use(mentions.plugin)
_parser.add_render_rule("mention", lambda _, tokens, at, *rest: f"<mark>@{escape(tokens[at].info)}</mark>")
# Only what names its scheme becomes a link. Otherwise a restored name could end up in a bare domain.
_parser.linkify.set({"fuzzy_link": False, "fuzzy_email": False})  # type: ignore[union-attr]
_cleaner = nh3.Cleaner(
    tags=set(_TAGS.split()),
    attributes={"a": {"href"}, "ol": {"start"}},
    url_schemes={"http", "https", "mailto", "tel"},
    link_rel="noopener noreferrer nofollow",
    set_tag_attribute_values={"a": {"target": "_blank"}},
)


def render(text: str, mentioned: Iterable[str] = ()) -> SafeString:
    if len(text) > mentions.MOST_MARKDOWN:
        return mark_safe(_as_typed(text))
    return mark_safe(_cleaner.clean(_parser.render(text, mentions.environment(list(mentioned)))))


def of_message(message: Message, mentioned: Iterable[str] = ()) -> SafeString:
    """A customer did not write Markdown, so their asterisks and underscores stay."""
    return mark_safe(_as_typed(message.text)) if message.author == Author.CONTACT else render(message.text, mentioned)


def _as_typed(text: str) -> str:
    return linebreaks(escape(text))
