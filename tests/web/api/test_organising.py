from datetime import timedelta

from django.utils import timezone

from accounts.ids import new_id
from tests.web.api.calls import NEW_TICKET, change, listed, ok, open_ticket, refused, write
from tickets.macros.models import Macro
from web.api import saved_filters
from web.console import folders
from web.console.organising import orders


def make(desk, path, **fields):
    return ok(desk.api("POST", path, json=fields), 201)


def test_each_kind_is_made_changed_in_part_and_deleted(desk):
    for path, fields in {
        "teams/": {"members": [str(desk.teammate.id)]},
        "tags/": {"colour": "red"},
        "custom-fields/": {"kind": "choice", "options": ["A", "B"]},
        "macros/": {"body": "Hello", "status": "waiting", "assignee": str(desk.teammate.id), "tags": ["vip"]},
        "saved-filters/": {"criteria": {"priority": ["high"]}},
        "bench/cases/": {"conversation": [{"author": "contact", "text": "Hi"}], "rubric": "Is kind."},
    }.items():
        made = make(desk, path, name="One", **fields)
        assert made | fields == made
        assert ok(desk.api("PATCH", f"{path}{made['id']}/", json={"name": "Two"})) == made | {"name": "Two"}
        assert listed(desk, path, "name") == ["Two"]
        ok(desk.api("DELETE", f"{path}{made['id']}/"), 204)
        refused(desk.api("GET", f"{path}{made['id']}/"), 404, "not_found")


def test_a_members_own_macro_and_a_misspelt_criterion_are_refused(desk):
    with desk.inside():
        own = Macro.objects.create(owner=desk.teammate, name="Mine", body="Hello")

    refused(desk.api("GET", f"macros/{own.id}/"), 404, "not_found")
    refused(desk.api("POST", "saved-filters/", json={"name": "A", "criteria": {"state": ["open"]}}), 400, "invalid")


def test_a_filter_can_have_each_of_the_consoles_views_and_orders():
    assert {*saved_filters.VIEWS} == folders.BY_KEY.keys()
    assert {*saved_filters.SORTS} == orders.offered_in(folders.AT_RISK).keys()


def test_a_ticket_takes_a_team_tags_fields_and_a_snooze(desk):
    team, field = make(desk, "teams/", name="Billing"), make(desk, "custom-fields/", name="Sum", kind="number")
    ticket = open_ticket(desk, team=team["id"], tags=["b", "a"], custom_fields={field["id"]: "12.50"})
    until = (timezone.now() + timedelta(days=1)).isoformat()

    assert (ticket["team"], ticket["tags"], ticket["custom_fields"]) == (team["id"], ["a", "b"], {field["id"]: "12.5"})
    assert ok(change(desk, ticket, tags=["B", "c"], add_tags=["d"], snoozed_until=until))["tags"] == ["b", "c", "d"]
    assert listed(desk, "tickets/", "id", snoozed="true", team=team["id"]) == [ticket["id"]]
    woken = ok(change(desk, ticket, snoozed_until=None, custom_fields={field["id"]: None}))
    assert (woken["snoozed_until"], woken["custom_fields"]) == (None, {})
    error = refused(change(desk, ticket, custom_fields={field["id"]: "many"}), 400, "invalid")
    assert list(error["fields"]) == [f"custom_fields.{field['id']}"]


def test_in_bulk_each_ticket_is_done_or_refused_on_its_own(desk):
    one, two, gone = open_ticket(desk), open_ticket(desk), str(new_id())
    ok(change(desk, two, status="resolved"))
    changes = {"add_tags": ["late"], "snoozed_until": (timezone.now() + timedelta(days=1)).isoformat()}
    asked = {"tickets": [one["id"], two["id"], gone], "reply": "Sorry.", "changes": changes}
    report = ok(desk.api("POST", "tickets/bulk/", json=asked))

    assert report["done"] == [one["id"]]
    assert {each["id"]: each["code"] for each in report["refused"]} == {two["id"]: "conflict", gone: "not_found"}
    assert listed(desk, "tickets/", "tags") == [[], ["late"]]
    assert [desk.authors(each["id"]) for each in (one, two)] == [["contact", "member"], ["contact"]]


def test_a_macro_an_attachment_and_merges(desk):
    kept, macro = open_ticket(desk), make(desk, "macros/", name="Wait", body="One moment.", status="waiting")
    other = make(desk, "tickets/outbound/", **NEW_TICKET | {"contact": {"email": "bo@customer.example"}})
    upload = ok(desk.api("POST", f"tickets/{kept['id']}/attachments/", files={"file": ("a.txt", b"Hello")}), 201)
    duplicate, into = f"contacts/{other['contact']['id']}/", {"into": kept["contact"]["id"]}

    assert write(desk, kept, "", attachments=[upload["id"]])["attachments"] == [upload]
    assert desk.api("GET", f"attachments/{upload['id']}/").content == b"Hello"
    assert ok(desk.api("POST", f"tickets/{kept['id']}/macro/", json={"macro": macro["id"]}))["status"] == "waiting"
    assert ok(desk.api("POST", f"tickets/{other['id']}/merge/", json={"into": kept["id"]}))["id"] == kept["id"]
    assert listed(desk, "tickets/", "merged_into") == [kept["id"], None]
    ok(desk.api("POST", f"{duplicate}merge/", json=into))
    assert ok(desk.api("GET", duplicate))["merged_into"] == into["into"]
    assert ok(desk.api("POST", f"{duplicate}separate/"))["merged_into"] is None
