"""Laying charts out for their SVG. Places are percentages, so a chart fills any width and its text keeps its size."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.safestring import SafeString

from tickets.reports.figures import Chart, Figure, Unit
from tickets.reports.reading import Reading
from web.console.reports import wording
from web.console.reports.choosing import Choice

_GRID = 4
_MOST_TICKS = 4
_BAR = 0.72
_ROUND_SECONDS = [1, 2, 5, 15, 30, 60, 120, 300, 600, 900, 1800, *(3600 * hours for hours in (1, 2, 3, 6, 12))]
_DAY = 86_400


@dataclass(frozen=True)
class Cell:
    """A figure's value, in words, with the link to its tickets if it has any."""

    figure: Figure
    value: float | None
    words: str
    link: str
    name: str

    @property
    def as_typed(self) -> str:
        return f"{self.value or 0:f}"


def cell(figure: Figure, value: float | None, choice: Choice) -> Cell:
    link = "" if value is None else choice.link(figure)
    return Cell(figure, value, wording.value(value, figure.unit), link, str(figure.short or figure.label))


def totals(figures: list[Figure], reading: Reading, choice: Choice) -> list[Cell]:
    return [cell(figure, reading.total(figure), choice) for figure in figures]


def drawn(chart: Chart, reading: Reading, choice: Choice) -> dict[str, Any]:
    whole = totals(chart.figures, reading, choice)
    common = {"chart": chart, "totals": whole, "is_empty": not any(map(_has_something, whole))}
    if chart.shape == "ranking":
        common["totals"] = sorted(filter(_has_something, whole), key=lambda each: -(each.value or 0))
    if chart.shape in ("list", "ranking") or common["is_empty"]:
        return common | {"most": f"{max(each.value or 0 for each in whole):f}"}
    spans, unit = choice.period.spans, chart.figures[0].unit
    columns = [_steps(total, reading, choice) for total in whole]
    rows = [(wording.span(*span), cells) for span, *cells in zip(spans, *columns, strict=True)]
    heights = [(sum if chart.shape == "bars" else max)(each.value or 0 for each in cells) for _when, cells in rows]
    lines = 5 if unit == Unit.SCORE else _GRID
    top = lines * _rounded_up(max(heights) / lines, unit)
    every = math.ceil(len(spans) / _MOST_TICKS)
    return common | {
        "rows": rows,
        "grid": [(_percent(1 - line / lines), wording.value(top * line / lines, unit)) for line in range(lines + 1)],
        "ticks": [
            (_percent((place + 0.5) / len(spans)), wording.tick(spans[place][0], choice.period.step))
            for place in range(every // 2, len(spans), every)
        ],
        **(_bars if chart.shape == "bars" else _lines)(rows, top),
    }


def _steps(total: Cell, reading: Reading, choice: Choice) -> Iterator[Cell]:
    figure = total.figure
    for span, value in zip(choice.period.spans, reading.steps(figure), strict=True):
        link = "" if value is None or (not value and figure.unit == Unit.COUNT) else choice.link(figure, span)
        yield Cell(figure, value, wording.value(value, figure.unit), link, total.name)


def _has_something(total: Cell) -> bool:
    return bool(total.value) if total.figure.unit == Unit.COUNT else total.value is not None


def _bars(rows: list[tuple[str, list[Cell]]], top: float) -> dict[str, Any]:
    bars, width = [], min(_BAR / len(rows), 0.12)
    for place, (when, cells) in enumerate(rows):
        y = 1.0
        for series, each in enumerate(cells):
            if each.value:
                y -= each.value / top
                box = ((place + 0.5) / len(rows) - width / 2, y, width, each.value / top)
                bars.append((series, when, each, *map(_percent, box)))
    return {"bars": bars}


def _lines(rows: list[tuple[str, list[Cell]]], top: float) -> dict[str, Any]:
    """A step with nothing to measure leaves a gap."""
    points, strokes = [], []
    across = [_percent((place + 0.5) / len(rows)) for place in range(len(rows))]
    for series in range(len(rows[0][1])):
        moves, pen = [], "M"
        for x, (when, cells) in zip(across, rows, strict=True):
            if (value := cells[series].value) is None:
                pen = "M"
            else:
                points.append((series, when, cells[series], x, y := _percent(1 - value / top)))
                moves.append(f"{pen}{x[:-1]} {y[:-1]}")
                pen = "L"
        strokes.append("".join(moves))
    return {"points": points, "strokes": strokes}


def _rounded_up(step: float, unit: Unit) -> float:
    """To a distance between grid lines that reads well."""
    if unit == Unit.SCORE or not step:
        return 1
    if unit == Unit.SECONDS:
        rounder = (each for each in _ROUND_SECONDS if each >= step)
        return next(rounder, None) or _DAY * _rounded_up(step / _DAY, Unit.COUNT)
    scale = 10.0 ** math.floor(math.log10(step))
    rounded = next(each * scale for each in (1, 2, 3, 5, 10) if each * scale >= step)
    return max(rounded, 1) if unit == Unit.COUNT else rounded


def _percent(share: float) -> str:
    return SafeString(f"{100 * share:.2f}%")
