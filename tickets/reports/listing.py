"""The tickets behind a figure, in order and by pages."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tickets.models import Ticket
from tickets.reports.blocks import Columns

_AT_ONCE = 1000


@dataclass(frozen=True)
class Entry:
    ticket: Ticket
    at: datetime
    amount: float | None


class Place(NamedTuple):
    """What a page's last row is ordered by. Facts that come and go elsewhere do not move it."""

    rank: float
    second: float
    number: float
    # A ticket can have several facts in one second. This many have been given.
    alike: float


@dataclass(frozen=True)
class Listing:
    """The highest amounts come first, or else the latest."""

    facts: Columns
    is_by_amount: bool

    def __len__(self) -> int:
        return len(self.facts.times)

    def rows(self, start: int, most: int) -> Iterator[Entry]:
        return _entries(self._first(self.facts, start + most)[start:])

    def page(self, after: Place | None, most: int) -> tuple[list[Entry], Place | None]:
        """With the place to go on from, if more follow."""
        left, given = self.facts, 0
        if after:
            is_below, is_alike = self._compared(left, after)
            left, given = left[is_below | is_alike], int(min(after.alike, is_alike.sum()))
        first, following = self._first(left, given + most), None
        if len(left.times) > given + most:
            last = [float(column[-1]) for column in self._order(first)]
            following = Place._make([*last, int(self._compared(first, last)[1].sum())])
        return list(_entries(first[given:])), following

    def _order(self, facts: Columns) -> list[NDArray[Any]]:
        return [facts.amounts if self.is_by_amount else facts.times, facts.times, facts.numbers]

    def _first(self, facts: Columns, most: int) -> Columns:
        """The rest are not sorted."""
        ranks = self._order(facts)[0]
        floor = np.partition(ranks, -most)[-most] if most < len(ranks) else -math.inf
        top = facts[np.flatnonzero(ranks >= floor)]
        return top[np.lexsort(self._order(top)[::-1])[::-1][:most]]

    def _compared(self, facts: Columns, place: Place | list[float]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Which come after the place, and which are at it."""
        is_below, is_alike = np.zeros(len(facts.times), bool), np.ones(len(facts.times), bool)
        for column, value in zip(self._order(facts), place, strict=False):
            is_below |= is_alike & (column < value)
            is_alike &= column == value
        return is_below, is_alike


def _entries(found: Columns) -> Iterator[Entry]:
    for first in range(0, len(found.times), _AT_ONCE):
        times, numbers, amounts = (column.tolist() for column in vars(found[first : first + _AT_ONCE]).values())
        rows = Ticket.objects.filter(number__in=numbers).select_related("contact", "assignee__user")
        tickets = {ticket.number: ticket for ticket in rows}
        for second, number, amount in zip(times, numbers, amounts, strict=True):
            if ticket := tickets.get(number):
                yield Entry(ticket, datetime.fromtimestamp(second, UTC), None if math.isnan(amount) else amount)
