"""Each team's round robin, and who is available for it."""

from uuid import UUID

from django.http import HttpResponse
from django.utils.translation import gettext as _

from accounts import members
from accounts.actors import Can
from tickets.models import Team
from tickets.rules import rotation
from tickets.rules.models import Absence
from web.console import typed
from web.console.access import Visit, console_view
from web.console.responses import go_to, page, part


@console_view("GET", Can.CHANGE_SETTINGS)
def show(visit: Visit) -> HttpResponse:
    everyone, away = members.assignable(), set(Absence.objects.values_list("member", flat=True))
    loads, waiting, teams = rotation.workloads([member.id for member in everyone]), rotation.backlogs(), []
    for team in Team.objects.prefetch_related("places", "rotations"):
        able = {place.member_id for place in team.places.all()} & loads.keys()
        counts = {"size": len(able), "available": len(able - away), "waiting": waiting[team.id]}
        teams.append({"team": team, **rotation.settings_of(team), **counts})
    people = [(member, member.id not in away, loads[member.id]) for member in everyone]
    return page(visit, "rules/assignment.html", {"teams": teams, "people": people, "most": rotation.MOST_OPEN})


@console_view("POST", Can.CHANGE_SETTINGS)
def save(visit: Visit, team_id: UUID) -> HttpResponse:
    most_open = typed.whole(visit.typed("most_open"))
    rotation.configure(team_id, is_on=bool(visit.typed("is_on")), most_open=most_open, by=visit.actor)
    return go_to(visit, visit.url("assignment"), _("The team is saved."))


@console_view("POST", Can.CHANGE_SETTINGS)
def switch_member(visit: Visit, member_id: UUID) -> HttpResponse:
    available = bool(visit.typed("available"))
    rotation.set_available(member_id, available, by=visit.actor)
    saying = _("%(member)s is available.") if available else _("%(member)s is away.")
    return go_to(visit, visit.url("assignment"), saying % {"member": members.get(member_id)})


@console_view("POST", Can.WORK_TICKETS)
def switch_own(visit: Visit) -> HttpResponse:
    available = bool(visit.typed("available"))
    rotation.set_available(visit.member.id, available, by=visit.actor)
    return part(visit, "rules/availability.html", {"is_away": not available})
