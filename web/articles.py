"""Articles as HTML, for the console and the help centre. Raw HTML stays text, and only our own images load."""

import re
from collections import Counter
from itertools import pairwise
from urllib.parse import unquote

import nh3
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from markdown_it.token import Token

from accounts.markdown import new_parser
from knowledge.models import Article

# So that no heading takes the id of something on the page around it.
_ANCHOR = "h-"
_OUR_IMAGE = re.compile(r"/images/[0-9a-f]{32}/[0-9a-f]{32}")
_HEADINGS = ["h2", "h3", "h4", "h5", "h6"]
_TAGS = "a blockquote br code em hr img li ol p pre s strong table tbody td th thead tr ul"

_parser = new_parser("gfm-like")
_parser.linkify.set({"fuzzy_link": False})  # type: ignore[union-attr]
_cleaner = nh3.Cleaner(
    tags={*_TAGS.split(), *_HEADINGS},
    attributes={"a": {"href", "title"}, "img": {"src", "alt", "title"}, "ol": {"start"}}
    | {cell: {"align"} for cell in ("td", "th")}
    | {heading: {"id"} for heading in _HEADINGS},
    url_schemes={"http", "https", "mailto", "tel"},
    link_rel="noopener noreferrer",
    # A wide table scrolls, which a keyboard can do only once it has the focus.
    set_tag_attribute_values={"img": {"loading": "lazy"}, "table": {"tabindex": "0"}},
)


def render(article: Article | str) -> SafeString:
    """The body alone. Its headings start at h2, below the title that the page gives it."""
    tokens = _parser.parse(article if isinstance(article, str) else article.body)
    _mark_headings(tokens)
    for token in tokens:
        # The content security policy allows no style attribute.
        if style := token.attrs.pop("style", ""):
            token.attrs["align"] = str(style).removeprefix("text-align:")
        if token.children:
            token.children = [_inline(child) for child in token.children]
    return mark_safe(_cleaner.clean(_parser.renderer.render(tokens, _parser.options, {})))


def _mark_headings(tokens: list[Token]) -> None:
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    shift = 2 - min((int(token.tag[1]) for token in headings), default=2)
    for token in headings:
        token.tag = f"h{min(6, int(token.tag[1]) + shift)}"
    seen: Counter[str] = Counter()
    for token, inline in pairwise(tokens):
        if token.type == "heading_open":
            words = "".join(child.content for child in inline.children or [])
            seen[name := slugify(words, allow_unicode=True)] += 1
            token.attrs["id"] = _ANCHOR + (name if seen[name] == 1 else f"{name}-{seen[name] - 1}")


def _inline(token: Token) -> Token:
    if token.type == "link_open" and (address := str(token.attrs["href"])).startswith("#"):
        token.attrs["href"] = f"#{_ANCHOR}{unquote(address[1:]).removeprefix(_ANCHOR)}"
    if token.type == "image" and not _OUR_IMAGE.fullmatch(address := str(token.attrs["src"])):
        # Loading it would tell its host who is reading.
        link = format_html('<a href="{}">{}</a>', address, token.content or address)
        return Token("html_inline", "", 0, content=link)
    return token
