"""A model's words as HTML. It has read customers' text, so it gets no links or images but those that we make."""

import re

from django.urls import reverse
from django.utils.html import escape, format_html, linebreaks
from django.utils.safestring import SafeString, mark_safe

from accounts.markdown import new_parser
from agents.copilot.models import Kind, Request
from web import markdown

_MOST_MARKDOWN = 40_000
_parser = new_parser("zero", breaks=True).enable(
    ["backticks", "blockquote", "emphasis", "escape", "fence", "heading", "list", "newline"]
)
# Tags are matched first so that they are left alone.
_TAG_OR_REFERENCE = re.compile(r"<[^>]*>|\[(?P<mark>\d{1,3})\]|(?<![\w&/])#(?P<number>\d{1,18})\b")


def as_html(request: Request, slug: str) -> SafeString:
    """A draft is shown as the customer would see it, once its links have been checked."""
    if request.kind == Kind.DRAFT and not request.is_working:
        return markdown.render(request.answer)
    if len(request.answer) > _MOST_MARKDOWN:
        return mark_safe(linebreaks(escape(request.answer)))
    cited = {str(each["mark"]): each for each in request.citations}

    def linked(found: re.Match[str]) -> str:
        if found["number"]:
            return format_html('<a href="{}">{}</a>', reverse("console:ticket", args=[slug, found["number"]]), found[0])
        if article := cited.get(found["mark"]):
            url = reverse("console:article", args=[slug, article["id"]])
            return format_html('<a href="{}" title="{}" target="_blank">{}</a>', url, article["title"], found[0])
        return found[0]

    return mark_safe(_TAG_OR_REFERENCE.sub(linked, _parser.render(request.answer)))
