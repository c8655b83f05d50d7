"""A search's highlights, and what a ticket's sidebar shows of its contact."""

from html import escape

from django import template
from django.utils.safestring import SafeString

from tickets.search.marking import Pieces
from web.console import wording
from web.console.contacts import sidebar

register = template.Library()
register.simple_tag(sidebar.of, name="sidebar_of")
register.filter("contact_name", wording.contact_name)


@register.filter
def marked(pieces: Pieces) -> SafeString:
    return SafeString(
        "".join(f"<mark>{escape(text)}</mark>" if is_match else escape(text) for text, is_match in pieces)
    )
