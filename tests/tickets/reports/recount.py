"""Every figure, counted by playing each ticket's events forward. The count shares no code with the reports."""

import statistics
from collections import defaultdict

import pytest

from accounts import actors
from agents.models import ModelCall
from tickets.models import Ticket
from tickets.reports import catalogue
from tickets.reports.reading import Reading
from tickets.sla.models import Clock

OVER = ("resolved", "closed")


def assert_all_match(period, filters=None, tickets=None):
    """Each total, each step and each list of tickets."""
    seen, figures = observed(tickets), catalogue.FIGURES.values()
    plain, listing = (Reading(figures, period, filters or {}, by=actors.SYSTEM, listing=each) for each in (False, True))
    for figure in figures:
        total, numbers = counted(figure.key, seen, period.first, period.last, period.zone)
        steps = [counted(figure.key, seen, *span, period.zone)[0] for span in period.spans]
        assert [plain.total(figure), *plain.steps(figure)] == pytest.approx([total, *steps]), figure.key
        assert len(listing.behind(figure)) == len(numbers) or figure.key.startswith("cost"), figure.key
        if numbers and not filters:
            assert {each.ticket.number for each in listing.behind(figure).rows(0, 1000)} == set(numbers), figure.key
    return {figure.key: plain.total(figure) for figure in figures}


def observed(tickets=None):
    """For each name, a list of (time, ticket number, amount)."""
    seen = defaultdict(list)
    tickets = (Ticket.objects.all() if tickets is None else tickets).prefetch_related("events__message", "filed")
    for ticket in tickets:
        for name, at, amount in _played(ticket):
            seen[name].append((at, ticket.number, amount))
    for clock in Clock.objects.filter(ticket__in=tickets).exclude(outcome="").select_related("ticket"):
        for name in ("sla", f"sla_{clock.outcome}", f"sla_{clock.metric}", f"sla_{clock.metric}_{clock.outcome}"):
            seen[name].append((clock.decided_at, clock.ticket.number, None))
    for call in ModelCall.objects.filter(ticket__in=tickets).select_related("ticket"):
        for name in ["unpriced"] if call.cost is None else ["cost", "cost_agent" if call.run_id else "cost_other"]:
            seen[name].append((call.created_at, call.ticket.number, float(call.cost or 0)))
    return seen


def _played(ticket):
    events = list(ticket.events.all())
    switches = [event.data["to"] for event in events if event.kind == "handler"]
    handler = {"ai": "team", "team": "ai"}[switches[0]] if switches else ticket.handler
    yield from ((name, ticket.created_at, None) for name in ("opened", f"opened_{ticket.channel}"))
    if handler == "ai":
        yield "began_with_agent", ticket.created_at, None
        if switches:
            yield "began_and_handed_off", ticket.created_at, None
    waiting, last_word, replies, resolution, ratings, merged = None, None, [], None, {}, False
    for event in events:
        at, message, data = event.created_at, event.message, event.data
        if message and not message.private and message.author != "system":
            if message.author == "contact" or (ticket.filed_from_id and not last_word):
                waiting = waiting or message.created_at
            else:
                who = {"agent": "ai", "member": "team"}[message.author]
                if waiting:
                    name = f"{'next' if who in replies else 'first'}_reply_{who}"
                    yield name, message.created_at, (message.created_at - waiting).total_seconds()
                if event.actor_member:
                    yield "member_replies", message.created_at, None
                    if waiting and who not in replies:
                        yield "member_first", message.created_at, (message.created_at - waiting).total_seconds()
                waiting, replies = None, [*replies, who]
            last_word = message.created_at
        elif event.kind == "handler":
            if (handler := data["to"]) == "team":
                yield from ((name, at, None) for name in ("handoffs", f"handoffs_{data['cause']}"))
                waiting = waiting or (None if data["cause"] == "member" else at)
        elif event.kind == "merged" and "into" in data:
            merged = bool(data["into"])
        elif event.kind == "status" and data["to"] in OVER and data["from"] not in OVER:
            waiting = None
            if not merged and not data.get("blocked"):
                resolution = {"event": event, "who": handler, "last_word": last_word, "answered": "ai" in replies}
        elif event.kind == "status" and data["to"] not in OVER and resolution:
            yield from ((name, at, None) for name in ("reopened", f"reopened_{resolution['who']}"))
            resolution = None
        elif event.kind == "rated":
            resolution["score"] = data["score"]
            ratings[data["rating"]] = (resolution["who"], at, data["score"])
    for who, at, score in ratings.values():
        yield from ((name, at, score) for name in (f"rating_{who}", f"rating_{who}_{score}"))
        if who == "team":
            yield "member_rating", at, score
    if resolution and not merged:
        yield from _resolved(ticket, **resolution)


def _resolved(ticket, event, who, last_word, answered, score=3):
    took = ((last_word if event.actor == "system" else event.created_at) - ticket.created_at).total_seconds()
    if who == "team":
        names = ["resolved_by_people", "resolution_team", "member_resolved", "member_resolution"]
    elif not answered or ticket.filed.all():
        names = ["resolved_by_neither"]
    else:
        basis = {"contact": "confirmed", "system": "assumed"}.get(event.actor, "marked")
        basis = {1: "disputed", 2: "disputed", 3: basis, 4: "confirmed", 5: "confirmed"}[score]
        names = ["resolved_by_agent", "resolution_ai", f"resolved_{basis}"]
    return [(name, event.created_at, took) for name in ("resolved", *names)]


def counted(key, seen, first, last, zone):
    """Its value from the first day to the last, and the numbers of the tickets behind it."""

    def rows(*names):
        return [row for name in names for row in seen[name] if first <= row[0].astimezone(zone).date() <= last]

    def of(names, statistic, per=None):
        found = rows(*names)
        value = len(found) if statistic is len else statistic([row[2] for row in found]) if found else None
        if per:
            value = value / len(rows(per)) if rows(per) and value is not None else None
        return value, [row[1] for row in found]

    stem, _, ending = key.rpartition("_")
    if key == "handoff_share":
        return of(["began_and_handed_off"], len, "began_with_agent")
    if stem == "cost_per":
        return of(["cost_agent"], sum, {"resolution": "resolved_by_agent", "confirmed": "resolved_confirmed"}[ending])
    if key.startswith("cost"):
        return of([key], sum)
    if ending == "share":
        return of([f"{stem}_met"], len, stem)
    if ending == "satisfied":
        return of([f"{stem}_4", f"{stem}_5"], len, stem)
    statistic = {"median": statistics.median, "mean": statistics.mean, "p90": _p90}.get(ending)
    return of([stem], statistic) if statistic else of([key], len)


def _p90(amounts):
    return statistics.quantiles(amounts, n=10, method="inclusive")[-1] if len(amounts) > 1 else amounts[0]
