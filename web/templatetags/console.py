"""The small pieces that the console's templates repeat."""

from datetime import UTC, datetime, tzinfo
from functools import cache
from html import escape
from typing import Any

from django import template
from django.db.models import TextChoices
from django.templatetags.static import static
from django.utils.formats import number_format
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from tickets.models import Priority, Status
from web.console import facts, phrases

register = template.Library()


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    sprite = static("console/icons/sprite.svg")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name)


@register.simple_block_tag
def fixed(content: str) -> str:
    """Around what depends only on the language, and is then written only once. It sees no variables."""
    return content


vars(icon)["is_fixed"] = vars(fixed)["is_fixed"] = True


@register.simple_tag(name="moment", takes_context=True)
def readers_moment(context: template.Context, when: datetime, style: str = "long") -> SafeString:
    """In the zone on the reader's profile, until the page's script rewrites it in the browser's."""
    return moment(when, style, readers_zone(context))


def readers_zone(context: template.Context) -> tzinfo:
    reader = getattr(getattr(context, "request", None), "reader", None)
    return reader["zone"] if reader else context.get("readers_zone") or UTC


def moment(when: datetime, style: str = "long", zone: tzinfo = UTC) -> SafeString:
    stamp, local = when.isoformat(timespec="seconds"), when.astimezone(zone)
    text = f"{local.isoformat(' ')[:16]} {escape(local.tzname() or '')}"
    return SafeString(f'<time datetime="{stamp}" data-style="{escape(style)}">{text}</time>')


@register.filter
def translated(text: object) -> str:
    """For a stored fault or reason, which is kept in English."""
    return phrases.translated(str(text))


@register.filter
def status_label(status: str) -> str:
    return _label(Status, status, get_language())


@register.filter
def priority_label(priority: str) -> str:
    return _label(Priority, priority, get_language())


@cache
def _label(choices: type[TextChoices], value: str, language: str) -> str:
    """`get_status_display` translates every status in order to find one."""
    return str(choices(value).label)


@register.filter
def initials(name: object) -> str:
    words = [word for word in str(name).partition("@")[0].split() if word[0].isalnum()]
    return "".join(word[0] for word in words[:2]).upper()


@register.filter
def duration(milliseconds: float) -> str:
    return f"{milliseconds:.0f} ms" if milliseconds < 1000 else f"{number_format(f'{milliseconds / 1000:.1f}')} s"


@register.filter
def seconds(count: float) -> str:
    return duration(count * 1000)


@register.filter
def as_facts(data: Any) -> list[facts.Fact]:
    return facts.of_excerpt(data) if isinstance(data, str) else list(facts.of_data(data))
