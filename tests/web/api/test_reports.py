from datetime import UTC, datetime, timedelta

from django.utils import timezone

from tickets import services
from tickets.models import Event, Message, Ticket


def test_a_report_cuts_days_in_the_zone_asked_for_and_its_tickets_come_by_pages(desk, other_desk):
    tickets = [desk.open_ticket(), desk.open_ticket()]
    with desk.inside():
        Ticket.objects.update(created_at=datetime(2025, 7, 1, 3, tzinfo=UTC))
    scope = {"from": "2025-06-30", "to": "2025-07-01", "zone": "America/Lima"}
    report = desk.api("GET", "reports/", params=scope | {"report": "volume"}).json()
    first = desk.api("GET", "reports/tickets/", params=scope | {"figure": "opened", "limit": 1}).json()
    second = desk.api("GET", first["next"].partition("/api/v1/")[2]).json()

    assert report["figures"][0] == {
        "key": "opened",
        "name": "Tickets opened",
        "unit": "count",
        "total": 2,
        "values": [2, 0],
    }
    assert (report["complete"], report["steps"][1]) == (True, {"first_day": "2025-07-01", "last_day": "2025-07-01"})
    assert [each["ticket"] for each in second["results"] + first["results"]] == [str(each.id) for each in tickets]
    assert (first["count"], second["next"]) == (2, None)
    assert other_desk.api("GET", "reports/tickets/", params=scope | {"figure": "opened"}).json()["count"] == 0


def test_pages_neither_repeat_nor_skip_rows_while_tickets_come_and_go(desk):
    tickets = [desk.open_ticket() for _ in range(3)]
    for ticket in tickets:
        for _ in range(3):
            desk.as_teammate(services.reply, ticket.id, "Looking.")
    with desk.inside():
        for model in (Event, Message):
            model.objects.update(created_at=timezone.now() - timedelta(hours=1))
    path, seen = "reports/tickets/?figure=member_replies&limit=2", []
    while path:
        page = desk.api("GET", path).json()
        seen += [each["number"] for each in page["results"]]
        desk.as_teammate(services.reply, desk.open_ticket().id, "A newer one.")
        path = page["next"] and page["next"].partition("/api/v1/")[2]

    assert seen == [ticket.number for ticket in reversed(tickets) for _ in range(3)]
    for cursor in ("2", "MXwyfDN8LTE", "MXwyfDN8bmFu"):
        refused = desk.api("GET", "reports/tickets/", params={"figure": "opened", "cursor": cursor})
        assert (refused.status_code, list(refused.json()["fields"])) == (400, ["cursor"])


def test_a_bad_parameter_is_named(desk):
    for name, value in {"report": "x", "zone": "../x", "from": "soon", "team": "x", "channel": "fax"}.items():
        response = desk.api("GET", "reports/", params={"report": "sla", name: value})
        assert (response.status_code, list(response.json()["fields"])) == (400, [name])
