"""The audit log's page, and its file."""

from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from accounts import profiles, spreadsheets
from accounts.actors import Can
from accounts.audit import reading
from accounts.audit.models import AuditEntry
from accounts.errors import Invalid
from web import downloads
from web.console import cursors
from web.console.access import Visit, console_view
from web.console.audit import wording
from web.console.phrases import translated
from web.console.responses import page

PAGE = 50


@console_view("GET", Can.CHANGE_SETTINGS)
def show(visit: Visit) -> HttpResponse:
    filters, after = _filters(visit), visit.request.GET.get("after", "")
    context: dict[str, Any] = {"filters": filters, "query": urlencode(filters), "after": after, **_choices()}
    try:
        entries = reading.matching(filters, profiles.zone_of(visit.member.user), by=visit.actor)
    except Invalid as refusal:
        return page(visit, "audit/log.html", context | {"refusal": refusal})
    found, older = cursors.newest(entries.filter(cursors.older_than(after)), PAGE)
    context["rows"] = [(entry, wording.who(entry), wording.changes(entry)) for entry in found]
    if older:
        context["older_query"] = urlencode(filters | {"after": older})
    return page(visit, "audit/log.html", context)


@console_view("GET", Can.CHANGE_SETTINGS)
def export(visit: Visit) -> HttpResponse:
    entries = reading.export(_filters(visit), profiles.zone_of(visit.member.user), by=visit.actor)
    return downloads.spreadsheet(f"{visit.workspace.slug}-audit-log", spreadsheets.as_csv(_rows(entries.iterator())))


def _filters(visit: Visit) -> dict[str, str]:
    return {name: typed for name in reading.FILTERS if (typed := visit.request.GET.get(name))}


def _choices() -> dict[str, list[tuple[str, str]]]:
    """Only what the log holds, so a member who has left can still be chosen."""
    held = AuditEntry.objects.values_list("action", "summary", "actor_email").distinct()
    summaries = {action: summary for action, summary, _email in held}
    actions = {action: translated(summary) for action, summary in summaries.items()}
    actors = sorted({(email, email) for _action, _summary, email in held if email})
    return {"actions": sorted(actions.items(), key=lambda each: each[1]), "actors": [*actors, *wording.kinds().items()]}


def _rows(entries: Iterable[AuditEntry]) -> Iterator[list[str]]:
    yield [
        _("Time (UTC)"),
        _("Who"),
        _("Email"),
        _("Action"),
        _("Description"),
        pgettext("of an audit entry", "Subject"),
        _("Changes"),
    ]
    for entry in entries:
        who, changes = wording.who(entry), "\n".join(map(str, wording.changes(entry)))
        when = f"{entry.created_at:%Y-%m-%d %H:%M:%S}"
        yield [when, who, entry.actor_email, entry.action, translated(entry.summary), entry.subject, changes]
