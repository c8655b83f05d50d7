"""Working figures out, and finding the tickets behind them from the very same facts."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from accounts import text
from accounts.actors import Actor, require
from accounts.ids import parse_id
from tickets.models import Channel, Priority
from tickets.reports import blocks, catalogue, keeping, open_time, people
from tickets.reports.blocks import Columns
from tickets.reports.figures import Facts, Figure, Unit
from tickets.reports.listing import Listing
from tickets.reports.periods import Period

FILTERS = ("channel", "priority", "team", "assignee", "tag")
# `hours` travels with the filters, and leaves no ticket out.
OPTIONS = (*FILTERS, "hours")
# A reader waits about this long for what has not been counted. The worker does the rest.
PATIENCE = 1.0

_CHOICES = {"channel": Channel.values, "priority": Priority.values, "hours": ["business"]}
_STATISTICS: dict[str, Callable[[NDArray[Any]], Any]] = {
    "sum": np.sum,
    "mean": np.mean,
    "median": lambda amounts: _quantile(amounts, 0.5),
    "p90": lambda amounts: _quantile(amounts, 0.9),
}


def checked_filters(given: Mapping[str, Any]) -> dict[str, str]:
    return {
        name: text.choice(value, name, _CHOICES[name]) if name in _CHOICES else str(parse_id(value, name))
        for name in OPTIONS
        if (value := given.get(name))
    }


class Reading:
    """Some figures over a period, for the tickets that now meet every filter. Use it within one transaction."""

    def __init__(
        self, figures: Iterable[Figure], period: Period, filters: dict[str, str], *, by: Actor, listing: bool = False
    ) -> None:
        self.figures, self.period, self.filters = list(figures), period, filters
        for figure in self.figures:
            require(by, catalogue.report_of(figure).right)
        self.is_complete = keeping.catch_up(PATIENCE)
        self._read(listing)

    def earlier(self, figures: Iterable[Figure]) -> "Reading | None":
        """Some of the same figures, for the period before."""
        if not (period := self.period.previous):
            return None
        other = copy(self)
        other.figures, other.period = list(figures), period
        other._read(listing=False)
        return other

    def by_member(self) -> list[tuple[str, list[Figure]]]:
        """For the report on members: those who did something in the period."""
        return [(name, figures) for name, figures in people.figures() if any(map(self.total, figures))]

    def _read(self, listing: bool) -> None:
        measures = {facts.measure for each in self.figures for facts in (each.facts, each.per) if facts}
        weighed = {each.facts.measure for each in self.figures if listing or each.statistic != "count"}
        self._totals: dict[str, float | None] = {}
        self._parts = {each: self._load(each, numbers=listing, amounts=each in weighed) for each in measures}
        self._steps: dict[blocks.Key, list[Columns]] = {}

    def total(self, figure: Figure) -> float | None:
        """None where there is nothing to measure, which is not the same as nought."""
        if figure.key not in self._totals:
            (self._totals[figure.key],) = self._values(figure, by_step=False)
        return self._totals[figure.key]

    def steps(self, figure: Figure) -> list[float | None]:
        return self._values(figure, by_step=True)

    def behind(self, figure: Figure) -> Listing:
        """For a `listing`."""
        parts = [list(vars(part).values()) for part in self._of(figure.facts).values()] or [[np.empty(0)] * 3]
        found = Columns(*map(np.concatenate, zip(*parts, strict=True)))
        measured = found if figure.statistic == "count" else found[~np.isnan(found.amounts)]
        return Listing(measured, is_by_amount=figure.unit in (Unit.SECONDS, Unit.DOLLARS))

    def _values(self, figure: Figure, *, by_step: bool) -> list[float | None]:
        values: list[Any] = self._counts(figure.facts, by_step)
        if figure.statistic != "count":
            known = (_known([part.amounts for part in group]) for group in self._grouped(figure.facts, by_step))
            values = [float(_STATISTICS[figure.statistic](each)) if len(each) else None for each in known]
        if figure.per:
            pairs = zip(values, self._counts(figure.per, by_step), strict=True)
            return [value / count if count and value is not None else None for value, count in pairs]
        return values

    def _counts(self, facts: Facts, by_step: bool) -> list[int]:
        return [sum(len(part.times) for part in group) for group in self._grouped(facts, by_step)]

    def _grouped(self, facts: Facts, by_step: bool) -> list[list[Columns]]:
        """The parts within each step, or within the whole period, which needs no sorting."""
        parts = self._of(facts)
        if not by_step:
            return [list(parts.values())]
        for name, part in parts.items():
            if (facts.measure, name) not in self._steps:
                self._steps[facts.measure, name] = part.in_order().cut(self.period.edges)
        cut = [self._steps[facts.measure, name] for name in parts]
        return [[steps[place] for steps in cut] for place in range(len(self.period.spans))]

    def _of(self, facts: Facts) -> dict[str, Columns]:
        parts = self._parts[facts.measure]
        if facts.pattern in parts:
            return {facts.pattern: parts[facts.pattern]}
        return {name: columns for name, columns in sorted(parts.items()) if facts.has(name)}

    def _load(self, measure: str, *, numbers: bool, amounts: bool) -> dict[str, Columns]:
        start, end = self.period.edges[0], self.period.edges[-1]
        parts = blocks.between(measure, start, end, numbers=numbers or bool(self.filters), amounts=amounts)
        if self.filters.keys() - {"hours"}:
            for part, found in parts.items():
                parts[part] = found[np.flatnonzero(self._is_wanted.take(found.numbers, mode="clip"))]
        if amounts and "hours" in self.filters and measure in open_time.WAITS:
            return open_time.applied(measure, parts)
        return parts

    @cached_property
    def _is_wanted(self) -> NDArray[Any]:
        """By ticket number. Its last place is false, and stands for all higher numbers."""
        labelled = [blocks.numbers_with(name, value) for name, value in self.filters.items() if name in FILTERS]
        size = max(int(numbers.max(initial=0)) for numbers in labelled) + 2
        return reduce(np.logical_and, (np.bincount(numbers, minlength=size) > 0 for numbers in labelled))


def _known(amounts: list[NDArray[Any]]) -> NDArray[Any]:
    joined = amounts[0] if len(amounts) == 1 else np.concatenate([np.empty(0), *amounts])
    is_unknown = np.isnan(joined)
    return joined[~is_unknown] if is_unknown.any() else joined


def _quantile(amounts: NDArray[Any], share: float) -> float:
    """As `np.quantile`, which is several times slower, since it partitions about more than one place."""
    below, between = divmod(share * (len(amounts) - 1), 1)
    parted = np.partition(amounts, int(below))
    low = parted[int(below)]
    return float(low + between * (parted[int(below) + 1 :].min() - low) if between else low)
