"""Acting on the selected tickets, or from the keyboard on the open one. Each is named as NUMBER:HEAD."""

import re
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django_htmx.http import reswap, retarget, trigger_client_event

from accounts import tenancy, text
from accounts.actors import Can
from accounts.errors import Invalid, NotFound
from agents.jobs import services as jobs
from agents.triage import batches
from tickets import bulk
from tickets.bulk import Pick, Report
from tickets.models import Ticket
from tickets.search import finding
from web.console import listing
from web.console.access import Visit, answering, console_view, entered
from web.console.organising import changes, dialogs
from web.console.responses import go_to, part, settled

_PICK = re.compile(r"([0-9]{1,18})(?::([0-9]{1,9}))?")

# Each action's dialog, if it asks anything first, and its change.
ACTIONS: dict[str, tuple[Callable[[Visit, list[Ticket]], dialogs.Dialog] | None, Callable[[Visit], bulk.Change]]] = {
    "status": (dialogs.status, changes.status),
    "priority": (dialogs.priority, changes.priority),
    "assign": (dialogs.assign, changes.assign),
    "team": (dialogs.team, changes.team),
    "tag": (dialogs.tag, changes.tag),
    "untag": (dialogs.untag, changes.untag),
    "snooze": (dialogs.snooze, changes.snooze),
    "wake": (None, changes.wake),
    "merge": (dialogs.merge, changes.merge),
    "block": (dialogs.block, changes.block),
    "reply": (dialogs.reply, changes.reply),
}
DIALOGS = {name: dialog for name, (dialog, _change) in ACTIONS.items() if dialog}


@console_view("GET", Can.WORK_TICKETS)
def ask(visit: Visit) -> HttpResponse:
    action = text.choice(visit.request.GET.get("action"), "action", DIALOGS)
    tickets = _tickets(_picks(visit.request.GET))
    template, context = DIALOGS[action](visit, tickets)
    chosen = {"action": action, "tickets": tickets, "picks": visit.request.GET["tickets"]}
    only = "#candidates" if action == "merge" and "q" in visit.request.GET else ""
    return part(visit, f"organising/{template}.html{only}", context | chosen)


@answering("POST")
def act(request: HttpRequest, slug: str) -> HttpResponse:
    """Not a `console_view`, since each ticket has a transaction of its own."""
    with entered(request, slug, Can.WORK_TICKETS) as visit:
        picks = _picks(request.POST)
        _dialog, read_change = ACTIONS[text.choice(visit.typed("action"), "action", ACTIONS)]
        change = read_change(visit)
    with tenancy.scope(visit.workspace.id):
        report = bulk.each(picks, change, by=visit.actor)
        if report.refused:
            return _refusals(visit, report)
    count = len(report.done)
    saying = ngettext("Done for %(count)s ticket.", "Done for %(count)s tickets.", count) % {"count": count}
    kept = visit.url("ticket", int(visit.typed("into"))) if visit.typed("action") == "merge" else ""
    return settled(saying if count > 1 else "", url=kept)


@console_view("POST", Can.WORK_TICKETS)
def triage(visit: Visit) -> HttpResponse:
    """The selected tickets, or with none named every page of the `list`, which is a query string."""
    if "tickets" in visit.request.POST:
        ids = [ticket.id for ticket in _tickets(_picks(visit.request.POST))]
    else:
        shown = listing.asked_for(QueryDict(visit.typed("list")), visit.member)
        tickets, one_too_many = shown.all_pages(), jobs.MOST_ITEMS + 1
        tickets = finding.matching(tickets, shown.search, most=one_too_many) if shown.search else tickets
        ids = list(tickets.values_list("pk", flat=True)[:one_too_many])
    job = batches.start(ids, by=visit.actor)
    return go_to(visit, visit.url("job", job.id), _("Triage has started."))


def _refusals(visit: Visit, report: Report) -> HttpResponse:
    """The form stays as it was typed, and now names only the refused tickets, as they now stand."""
    if not visit.typed("reports"):
        raise next(iter(report.refused.values()))
    with tenancy.atomic():
        tickets = list(Ticket.objects.filter(number__in=report.refused).order_by("number"))
        picks = " ".join(f"{ticket.number}:{ticket.head}" for ticket in tickets)
        response = part(visit, "organising/chosen.html", {"report": report, "tickets": tickets, "picks": picks})
    return trigger_client_event(reswap(retarget(response, "#chosen"), "outerHTML"), "changed")


def _picks(given: QueryDict) -> list[Pick]:
    named = given.get("tickets", "").split(maxsplit=bulk.MOST + 1)[: bulk.MOST + 1]
    picks = [Pick(int(each[1]), int(each[2]) if each[2] else None) for each in map(_PICK.fullmatch, named) if each]
    if len(picks) != len(named):
        raise Invalid(_("That is not a list of tickets."), field="tickets")
    return bulk.checked(picks)


def _tickets(picks: list[Pick]) -> list[Ticket]:
    tickets = Ticket.objects.filter(number__in=[pick.number for pick in picks])
    if found := list(tickets.select_related("contact", "filed_from").order_by("number")):
        return found
    raise NotFound(_("There is no such ticket."))
