from datetime import timedelta
from uuid import uuid4

from django.utils import timezone

from accounts import actors, contacts
from agents.jobs.models import Item
from tests.support.jobs import ended, triaged
from tests.support.rules import add_team
from tests.web.console.organising import numbers, sent_to
from tests.web.console.reading import HOSTILE, words
from tickets import services
from tickets.macros import library
from tickets.models import Tag, Ticket, TicketTag
from web.console.organising import bulk


def picks(*tickets):
    return " ".join(f"{ticket.number}:{ticket.head}" for ticket in tickets)


def act(console, action, tickets, **fields):
    return console.post("bulk/act/", action=action, tickets=tickets, reports="yes", **fields)


def test_each_action_reaches_the_chosen_tickets_and_no_other(desk, teammate):
    one, two, bystander = (desk.open_ticket(email=f"c{place}@customer.example") for place in range(3))
    team, until = add_team(desk), timezone.now() + timedelta(hours=1)
    values = {"priority": "high", "assign": desk.owner.id, "team": team.id, "tag": "vip", "status": "waiting"}
    for action, value in (values | {"snooze": until.isoformat()}).items():
        assert act(teammate, action, picks(one, two), value=value).status_code == 204
    changed = {"priority": "high", "assignee": desk.owner, "team": team, "status": "waiting", "snoozed_until": until}

    assert desk.rows(Ticket, **changed, taggings__tag__name="vip") == [one, two]
    assert {teammate.fetch("bulk/", action=action, tickets="1 2").status_code for action in bulk.DIALOGS} == {200}
    act(teammate, "untag", "1 2", value=desk.rows(Tag)[0].id)
    act(teammate, "wake", "1 2")
    assert (desk.rows(TicketTag), numbers(teammate.fetch("list/"))) == ([], [3, 2, 1])
    assert sent_to(act(teammate, "merge", "1 2", into=2)) == f"{teammate.root}tickets/2/"
    assert "Merged in. Only members see this here." in words(teammate.get("tickets/2/"))
    act(teammate, "block", "2")
    assert numbers(teammate.fetch("list/")) == [3]
    assert desk.ticket(bystander.id).head == bystander.head


def test_a_ticket_that_has_moved_on_is_reported_and_the_rest_are_done(desk, teammate, owner):
    written, taken, plain = (desk.open_ticket() for _ in range(3))
    with desk.inside():
        services.post_from_contact(written.id, "One more thing", by=actors.of_contact(written.contact_id))
    owner.post("tickets/2/status/", status="waiting")

    report = act(teammate, "status", picks(written, taken, plain) + " 99", value="resolved")

    assert desk.rows(Ticket, status="resolved") == [plain]
    for line in (
        "Done for 1 ticket.",
        "#1 The customer has just written",
        "#2 Sample Owner has just changed",
        "#99 There",
    ):
        assert line in words(report)
    again = report.text.split('name="tickets" value="')[1].split('"')[0]
    assert act(teammate, "status", again, value="resolved").status_code == 204
    assert len(desk.rows(Ticket, status="resolved")) == 3


def test_a_bulk_reply_is_filled_for_each_customer_and_sent_once(desk, teammate):
    ana, hostile, nameless = (desk.open_ticket(email=f"c{place}@customer.example") for place in range(3))
    with desk.inside():
        contacts.update(ana.contact_id, {"name": "Ana Sample"}, by=actors.SYSTEM)
        contacts.update(hostile.contact_id, {"name": "[a](https://evil.example)"}, by=actors.SYSTEM)
        macro = library.save(
            None, {"name": "Outage", "body": "x", "tags": ["outage"], "shared": True}, by=actors.SYSTEM
        )
    form = {"client_id": uuid4(), "macro": macro.id, "status": "resolved"}
    text = "Hi {{contact.first_name|there}}, #{{ticket.number}} is mended."

    assert act(teammate, "reply", "1 2 3", **form, text="Hi {{contact.shoe}}").json()["field"] == "text"
    assert {act(teammate, "reply", picks(ana, hostile, nameless), **form, text=text).status_code for _ in "12"} == {204}
    assert desk.transcript(ana.id)[1:] == [("member", "Hi Ana, #1 is mended.")]
    assert desk.transcript(nameless.id)[1:] == [("member", "Hi there, #3 is mended.")]
    assert 'href="https://evil' not in teammate.get("tickets/2/").text
    assert len(desk.rows(Ticket, status="resolved", taggings__tag__name="outage")) == 3


def test_a_refusal_half_way_undoes_that_ticket_alone(desk, teammate, monkeypatch):
    full, empty = desk.open_ticket(), desk.open_ticket()
    monkeypatch.setattr("tickets.services.labelling.MOST_TAGS", 1)
    desk.as_teammate(services.add_tag, full.id, "first")
    with desk.inside():
        macro = library.save(
            None, {"name": "Outage", "body": "x", "tags": ["outage"], "shared": True}, by=actors.SYSTEM
        )

    assert "#1 A ticket can have" in words(act(teammate, "reply", "1 2", client_id=uuid4(), macro=macro.id, text="Hi"))
    assert [desk.authors(ticket.id) for ticket in (full, empty)] == [["contact"], ["contact", "member"]]


def test_triage_takes_the_selection_or_every_page_of_the_list(desk, teammate, model, monkeypatch):
    model.always(triaged())
    monkeypatch.setattr("web.console.listing.PAGE", 1)
    one, two, three = (desk.open_ticket(priority=priority) for priority in ("high", "low", "high"))

    for form, expected in [({"tickets": "2"}, [two]), ({"list": "view=all&priority=high"}, [one, three])]:
        job_id = teammate.post("bulk/triage/", **form).headers["HX-Redirect"].split("/")[-2]
        assert ended(desk, job_id)["done"] == len(expected)
        assert {item.ticket_id for item in desk.rows(Item, job=job_id)} == {ticket.id for ticket in expected}


def test_bad_input_and_viewers_are_refused_before_anything_changes(desk, teammate, console_of):
    ticket, viewer = desk.open_ticket(HOSTILE), console_of(desk.add_member("viewer"))

    for tickets in ("", "one", "1:-1", "9" * 30, " ".join(map(str, range(1, 102)))):
        assert act(teammate, "priority", tickets, value="high").json()["field"] == "tickets"
    for when in ("", "soon", "2020-01-01T00:00Z", "2999-01-01T00:00", "0001-01-01T00:00+23:00"):
        assert act(teammate, "snooze", "1", value=when).json()["field"] == "until"
    assert act(teammate, "merge", "1", into="9" * 30).json()["field"] == "into"
    assert act(teammate, "explode", "1").json()["field"] == "action"
    assert "<img" not in teammate.fetch("bulk/", action="merge", tickets="1").text
    assert {viewer.post(path, tickets="1").status_code for path in ("bulk/act/", "bulk/triage/", "tickets/start/")} == {
        403
    }
    assert {viewer.fetch(path).status_code for path in ("bulk/", "tickets/new/")} == {403}
    assert 'class="pick"' not in viewer.get().text
    assert desk.ticket(ticket.id).head == ticket.head
