"""Spending against a workspace's limits.

A call reserves the most that it could use before it starts, so calls at once cannot all slip under a limit.
What it did not use is given back afterwards; after a crash it stays spent.
"""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import reduce
from uuid import UUID
from weakref import WeakValueDictionary

from django.db import connection

from accounts import tenancy, writes
from accounts.ids import new_id
from accounts.phrases import phrase
from agents.budget import BudgetSpent, Limits, Spend, giving_way, spent, today
from agents.models import ModelCall
from tickets.reports import keeping

# Work that gives way stops once this much of any cap is used, so that a batch cannot leave customers unanswered.
_SHARE_FOR_JOBS = Decimal("0.8")

_COUNTERS = list(vars(Spend()))
_ADD = f"""INSERT INTO agents_dailyusage AS used (id, workspace_id, created_at, day, {", ".join(_COUNTERS)})
    VALUES (%s, %s, now(), %s, {", ".join(["%s"] * len(_COUNTERS))}) ON CONFLICT (workspace_id, day) DO UPDATE
    SET {", ".join(f"{name} = used.{name} + excluded.{name}" for name in _COUNTERS)}"""

# This process's tabs that have reserved and not yet settled.
_open: WeakValueDictionary[int, "Tab"] = WeakValueDictionary()


class OnlyReserved(BudgetSpent):
    """The call would fit but for what others have reserved, most of which they will soon give back."""


@dataclass
class Tab:
    """One run's or errand's account with the budget and the ledger."""

    limits: Limits
    verified: bool
    gives_way: bool = field(default_factory=giving_way.get)
    day: date = field(default_factory=today)
    # Reserved and not used; negative if a call used more than it reserved.
    unused: Spend = field(default_factory=Spend)
    # Made, and not yet in the ledger.
    calls: list[ModelCall] = field(default_factory=list)
    # The workspace, and what was last reserved in it.
    _held: tuple[UUID, Spend] | None = field(default=None, init=False)

    def spend_of(self, tokens: int, cost: Decimal | None) -> Spend:
        return Spend(tokens, 0 if self.verified else tokens, tokens if cost is None else 0, cost or Decimal())

    def reserve(self, most: Spend) -> None:
        """The day's row stays locked until the transaction ends, so the month's sum cannot move meanwhile."""
        totals = self._record(most.plus(self.unused, -1))
        try:
            self._check(most, totals, Spend())
        except BudgetSpent as refusal:
            if self.gives_way:
                raise
            self._check(most, totals, self._held_by_others())
            raise OnlyReserved(*refusal.args) from None
        self._clear()
        self._held, _open[id(self)] = (tenancy.current(), most), self

    def settle(self) -> None:
        if self.calls or self.unused != Spend():
            self._record(Spend().plus(self.unused, -1))
            self._clear()
        self._held = None

    def _held_by_others(self) -> Spend:
        held = [tab._held for reference in _open.valuerefs() if (tab := reference()) and tab is not self]
        return reduce(Spend.plus, (each[1] for each in held if each and each[0] == tenancy.current()), Spend())

    def _drop_erased_calls(self) -> None:
        """A run's lease ends with its contact. Other calls find out here, under a lock that erasing waits for."""
        for owner, table in (("ticket_id", "tickets_ticket"), ("contact_id", "accounts_contact")):
            if ids := {getattr(call, owner) for call in self.calls if not call.run_id} - {None}:
                with connection.cursor() as cursor:
                    cursor.execute(f"SELECT id FROM {table} WHERE id = ANY(%s) FOR KEY SHARE", [list(ids)])
                    erased = ids - {found for (found,) in cursor.fetchall()}
                self.calls = [call for call in self.calls if getattr(call, owner) not in erased]

    def _clear(self) -> None:
        # A run's answer is an event, which has its ticket counted again.
        keeping.rebuild({call.ticket_id for call in self.calls if call.ticket_id and not call.run_id})
        self.unused, self.calls = Spend(), []

    def _check(self, most: Spend, today: Spend, less: Spend) -> None:
        today = today.plus(less, -1)
        daily, cost, tokens = (
            self.limits.tokens_per_day,
            self.limits.cost_per_month,
            self.limits.unpriced_tokens_per_month,
        )
        if today.tokens > daily:
            raise BudgetSpent(self.limits.daily_refusals()["tokens"])
        if not self.verified and today.unverified_tokens > daily // 2:
            raise BudgetSpent(self.limits.daily_refusals()["unverified_tokens"])
        month = Spend() if cost is None and tokens is None else spent(self.day.replace(day=1), date.max)
        month = month.plus(less, -1)
        if cost is not None and most.cost and month.cost > cost:
            raise BudgetSpent(self.limits.monthly_refusals()["cost"])
        if tokens is not None and most.unpriced_tokens and month.unpriced_tokens > tokens:
            raise BudgetSpent(self.limits.monthly_refusals()["unpriced_tokens"])
        caps: list[tuple[Decimal | int, Decimal | int | None]] = [
            (today.tokens - most.tokens, daily),
            (most.cost and month.cost, cost),
            (most.unpriced_tokens and month.unpriced_tokens, tokens),
        ]
        if self.gives_way and any(cap is not None and used > cap * _SHARE_FOR_JOBS for used, cap in caps):
            raise BudgetSpent(
                phrase("Four fifths of a cap on the model have been used, and the rest is kept for chats.")
            )

    def _record(self, spend: Spend) -> Spend:
        """Put the calls in the ledger and add to the day's totals, which it returns."""
        self._drop_erased_calls()
        adding = writes.Write(_ADD, [new_id(), tenancy.current(), self.day, *vars(spend).values()])
        [totals] = writes.run(*map(writes.insert, self.calls), adding.returning(", ".join(_COUNTERS)))
        return Spend(*totals)
