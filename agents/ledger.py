"""Reading what the models used.

Days and months come from the budget's counters. Models and tickets come from the calls, which go when their
contact is erased, so they can add up to less.
"""

from calendar import monthrange
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.db.models import Count, F, Q, QuerySet, Sum
from django.db.models.functions import TruncMonth

from accounts.compiled import compiled
from accounts.errors import Invalid, NotFound
from accounts.phrases import phrase
from agents import budget
from agents.models import DailyUsage, Job, ModelCall, Run
from tickets.models import Ticket

DEAREST = 10
_TOKENS = F("input_tokens") + F("output_tokens")


@dataclass(frozen=True)
class Used:
    tokens: int = 0
    unpriced_tokens: int = 0
    priced: Decimal = Decimal()

    @property
    def cost(self) -> Decimal | None:
        """Of the tokens whose price is known. None if there were only others."""
        return None if self.unpriced_tokens and self.unpriced_tokens >= self.tokens else self.priced

    def __add__(self, other: "Used") -> "Used":
        return Used(
            self.tokens + other.tokens, self.unpriced_tokens + other.unpriced_tokens, self.priced + other.priced
        )


@dataclass(frozen=True)
class Line:
    """What was used by the day, month, model, ticket or run that `of` describes."""

    of: dict[str, Any]
    used: Used
    calls: int = 0


def month_named(name: str) -> date:
    """The first day of YYYY-MM, or for no name of this month."""
    try:
        return date.fromisoformat(f"{name}-01") if name else budget.today().replace(day=1)
    except ValueError:
        raise Invalid(phrase("The month must be written as YYYY-MM."), field="month") from None


def total(lines: list[Line]) -> Used:
    return sum((line.used for line in lines), Used())


def by_month() -> list[Line]:
    return _counted(DailyUsage.objects.annotate(month=TruncMonth("day")), "month")


def by_day(month: date) -> list[Line]:
    return _counted(DailyUsage.objects.filter(day__range=(month, _last_day(month))), "day")


def by_model(month: date) -> list[Line]:
    return _summed(_calls_in(month), "model")


def by_job(month: date) -> list[Line]:
    return [
        Line({"job": Job(line.of["job"]).label}, line.used, line.calls) for line in _summed(_calls_in(month), "job")
    ]


def dearest_tickets(month: date) -> list[Line]:
    lines = _summed(_calls_in(month).exclude(ticket=None), "ticket_id", most=DEAREST)
    # Apart, or each of the month's calls would be joined to its ticket.
    tickets = Ticket.objects.only("number", "subject").in_bulk([line.of["ticket_id"] for line in lines])
    return [
        Line({"ticket": ticket}, line.used, line.calls)
        for line in lines
        if (ticket := tickets.get(line.of["ticket_id"]))
    ]


def of_ticket(ticket_id: UUID) -> Used:
    return total([_line(row) for row in _of_ticket(ticket_id)])


def of_call(call: ModelCall) -> Used:
    tokens = call.input_tokens + call.output_tokens
    return Used(tokens, tokens if call.cost is None else 0, call.cost or Decimal())


def calls() -> QuerySet[ModelCall]:
    return ModelCall.objects.defer("request")


def call(call_id: UUID) -> ModelCall:
    if not (found := calls().filter(pk=call_id).first()):
        raise NotFound(phrase("There is no such model call."))
    return found


def stopped_by(limits: budget.Limits) -> str:
    """Why the latest run was refused a call, if it was, and by a limit that still stands.

    The counters cannot tell: a call is refused short of a cap, by the most that it could cost.
    """
    today = budget.today()
    ended = Run.objects.filter(finished_at__date__gte=today.replace(day=1)).exclude(outcome=Run.Outcome.NOTHING_TO_SAY)
    if not (run := ended.only("error", "finished_at").order_by("-id").first()):
        return ""
    standing = limits.monthly_refusals()
    if run.finished_at and run.finished_at.date() == today:
        standing |= limits.daily_refusals()
    return run.error if run.error in standing.values() else ""


def _last_day(month: date) -> date:
    return month.replace(day=monthrange(month.year, month.month)[1])


def _calls_in(month: date) -> QuerySet[ModelCall]:
    span = datetime.combine(month, time.min, UTC), datetime.combine(_last_day(month), time.max, UTC)
    return ModelCall.objects.filter(created_at__range=span)


def _counted(days: QuerySet[Any], period: str) -> list[Line]:
    sums = days.values(period).annotate(all=Sum("tokens"), unpriced=Sum("unpriced_tokens"), priced=Sum("cost"))
    return [_line(row) for row in sums.order_by(f"-{period}")]


def _summed(rows: QuerySet[Any], *keys: str, most: int | None = None) -> list[Line]:
    return [_line(row) for row in _sums(rows, *keys).order_by("-priced", "-all", *keys)[:most]]


@compiled
def _of_ticket(ticket_id: UUID) -> QuerySet[Any]:
    return _sums(ModelCall.objects.filter(ticket=ticket_id), "ticket")


def _sums(rows: QuerySet[Any], *keys: str) -> QuerySet[Any]:
    sums: QuerySet[Any] = rows.values(*keys).annotate(
        all=Sum(_TOKENS),
        unpriced=Sum(_TOKENS, filter=Q(cost=None), default=0),
        priced=Sum("cost", default=0),
        calls=Count("pk"),
    )
    return sums.filter(all__gt=0)


def _line(row: dict[str, Any]) -> Line:
    return Line(row, Used(row.pop("all"), row.pop("unpriced"), row.pop("priced")), row.pop("calls", 0))
