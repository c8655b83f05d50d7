"""Reports as CSV. Numbers are plain, so that a spreadsheet can add them up."""

from collections.abc import Iterator
from datetime import date, tzinfo
from decimal import Decimal

from django.utils.translation import gettext as _

from accounts import spreadsheets
from accounts.actors import Actor
from accounts.audit import trail
from accounts.errors import Conflict, Invalid
from accounts.phrases import phrase
from tickets.reports import catalogue
from tickets.reports.figures import Figure, Report, Unit
from tickets.reports.listing import Listing
from tickets.reports.periods import Period
from tickets.reports.reading import Reading

MOST_TICKETS = 100_000

_PLACES = {Unit.COUNT: 0, Unit.SECONDS: 1, Unit.SHARE: 4, Unit.SCORE: 2, Unit.DOLLARS: 6}


def of_report(report: Report, period: Period, filters: dict[str, str], *, by: Actor) -> bytes:
    """A row for each step or member, and one for the whole period."""
    reading = Reading(report.figures, period, filters, by=by)
    _admit("report.exported", phrase("Exported a report"), report.key, reading, by)
    rows = _member_rows(reading) if report is catalogue.MEMBERS else _step_rows(report, reading)
    return b"".join(spreadsheets.as_csv(rows))


def _member_rows(reading: Reading) -> Iterator[list[object]]:
    yield [_("Member"), *(_with_unit(str(each.label), each.unit) for each in reading.figures)]
    for name, figures in [*reading.by_member(), (_("Total"), reading.figures)]:
        yield [name, *(_plain(reading.total(each), each.unit) for each in figures)]


def _step_rows(report: Report, reading: Reading) -> Iterator[list[object]]:
    period = reading.period
    spans: list[tuple[date, date]] = [*period.spans, (period.first, period.last)]
    kinds = [""] * len(period.spans) + [_("Total")]
    columns = [
        [_plain(value, figure.unit) for value in [*reading.steps(figure), reading.total(figure)]]
        for figure in report.figures
    ]
    yield [_("From"), _("To"), *(_with_unit(str(each.label), each.unit) for each in report.figures), _("Note")]
    yield from ([*span, *values] for span, *values in zip(spans, *columns, kinds, strict=True))


def of_tickets(figure: Figure, period: Period, filters: dict[str, str], *, by: Actor) -> bytes:
    reading = Reading([figure], period, filters, by=by, listing=True)
    if len(found := reading.behind(figure)) > MOST_TICKETS:
        raise Invalid(phrase("Up to %(most)s rows can be exported. Choose a shorter period.", most=f"{MOST_TICKETS:,}"))
    _admit("report.tickets_exported", phrase("Exported the tickets behind a figure"), figure.key, reading, by)
    return b"".join(spreadsheets.as_csv(_ticket_rows(figure, found, period.zone)))


def _ticket_rows(figure: Figure, found: Listing, zone: tzinfo) -> Iterator[list[object]]:
    has_amounts = figure.statistic != "count"
    heading = [_("Number"), _("Subject"), _("Contact"), _("Status"), _("Channel"), _("Assignee")]
    yield [*heading, f"{_('When')} ({zone})", *[_with_unit(_("Value"), figure.unit)] * has_amounts]
    for entry in found.rows(0, MOST_TICKETS):
        ticket = entry.ticket
        yield [
            *(ticket.number, ticket.subject, str(ticket.contact), ticket.get_status_display()),
            *(
                ticket.get_channel_display(),
                str(ticket.assignee or ""),
                f"{entry.at.astimezone(zone):%Y-%m-%d %H:%M:%S}",
            ),
            *[_plain(entry.amount, figure.unit)] * has_amounts,
        ]


def _admit(action: str, summary: str, subject: str, reading: Reading, by: Actor) -> None:
    """A file cannot say, as the page does, that its figures are short."""
    if not reading.is_complete:
        raise Conflict(_("Recent changes are still being counted. Try again in a few minutes."))
    period = reading.period
    trail.record(
        action, summary, by=by, subject=subject, after={"from": period.first, "to": period.last, **reading.filters}
    )


def _plain(value: float | None, unit: Unit) -> Decimal | None:
    return None if value is None else round(Decimal(value), _PLACES[unit])


def _with_unit(label: str, unit: Unit) -> str:
    names = {Unit.SECONDS: _("seconds"), Unit.SHARE: _("0 to 1"), Unit.DOLLARS: "USD"}
    return f"{label} ({names[unit]})" if unit in names else label
