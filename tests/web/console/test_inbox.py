from datetime import timedelta
from urllib.parse import parse_qsl
from uuid import uuid4

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import actors
from integrations.mail.models import Delivery
from tests.support.rules import add_team
from tests.web.console.organising import counts, new_field, numbers, sent_to
from tests.web.console.reading import words
from tickets import services
from tickets.models import Ticket
from web.console import folders, listing
from web.console.organising import counting


def test_each_view_holds_its_own_tickets_newest_first(desk, ask_refund, teammate, owner):
    _, mine, resolved, snoozed = (desk.open_ticket() for _ in range(4))
    team = add_team(desk, desk.teammate)
    for ticket in (mine, resolved, snoozed):
        desk.as_teammate(services.take_over, ticket.id)
        desk.as_teammate(services.set_team, ticket.id, to=team)
    desk.as_teammate(services.set_status, resolved.id, "resolved")
    desk.as_teammate(services.snooze, snoozed.id, timezone.now() + timedelta(hours=1))
    ask_refund()

    assert {view: numbers(teammate.fetch("list/", view=view)) for view in folders.BY_KEY} == {
        "team": [2, 1],
        "mine": [2],
        "unassigned": [1],
        "at-risk": [],
        "agent": [5],
        "approval": [5],
        "snoozed": [4],
        "done": [3],
        "all": [5, 4, 3, 2, 1],
    }
    assert numbers(owner.get(view=f"team-{team.id}")) == [2]
    everyones = {"With the team": "2", "Unassigned": "1", "With the agent": "1", "Needs approval": "1", "Snoozed": "1"}
    assert counts(teammate.get()) == everyones | {"Mine": "1", "Billing": "1"}
    assert counts(owner.fetch("counts/")) == everyones
    assert [teammate.get(f"tickets/{number}/").context["here"] for number in (4, 5)] == ["snoozed", "agent"]


def test_a_row_that_was_written_for_one_reader_is_not_given_to_another_or_after_a_change(desk, teammate, owner):
    ticket = desk.open_ticket()
    assert f'href="{teammate.root}tickets/1/?view=team"' in teammate.fetch("list/").text
    owner.client.post("/accounts/browser/", {"time_zone": "Asia/Tokyo"})
    owner.client.post("/accounts/profile/", {"language": "es"})
    theirs = owner.fetch("list/", view="all").text
    desk.as_teammate(services.rename, ticket.id, "<b>Renamed")
    own = teammate.fetch("list/").text

    assert all(each in theirs for each in ("JST", 'title="Sin asignar"', "tickets/1/?view=all"))
    assert all(each in own for each in ("UTC", 'title="Unassigned"', "&lt;b&gt;Renamed"))


def test_counting_stops_at_a_limit(desk, teammate, monkeypatch):
    monkeypatch.setattr(counting, "MOST_COUNTED", 2)
    for _ in range(4):
        desk.open_ticket()

    assert counts(teammate.get())["With the team"] == "2+"


def test_paging_in_any_order_repeats_and_skips_nothing_when_times_tie_or_tickets_arrive(desk, teammate, monkeypatch):
    monkeypatch.setattr(listing, "PAGE", 2)
    for priority in ("low", "urgent", "normal", "urgent", "urgent"):
        desk.open_ticket(priority=priority)
    with desk.inside():
        Ticket.objects.update(last_message_at=timezone.now())

    def walk(sort, meanwhile=lambda: None):
        pages = [teammate.fetch("list/", sort=sort)]
        while pages[-1].context["listing"].has_more:
            meanwhile()
            pages.append(teammate.fetch("list/", **dict(parse_qsl(pages[-1].context["listing"].next_query))))
        return [numbers(page) for page in pages]

    assert walk("priority") == [[2, 4], [5, 3], [1]]
    assert walk("oldest") == walk("first-opened") == [[1, 2], [3, 4], [5]]
    assert walk("last-opened") == walk("newest", desk.open_ticket) == [[5, 4], [3, 2], [1]]
    assert numbers(teammate.get(after="mangled_cursor", view="nonsense", sort="sideways")) == [7, 6]
    assert numbers(teammate.get(after="9" * 50, sort="first-opened")) == []


def test_a_ticket_is_unread_for_each_member_until_they_have_seen_its_latest_news(desk, teammate, owner):
    ticket = desk.open_ticket()

    def unread():
        return [console.fetch("list/").context["listing"].tickets[0].is_unread for console in (teammate, owner)]

    assert unread() == [True, True]
    teammate.get("tickets/1/")
    assert unread() == [False, True]
    owner.fetch("tickets/1/")
    desk.as_teammate(services.reply, ticket.id, "On it")
    assert unread() == [False, False]
    with desk.inside():
        services.post_from_contact(ticket.id, "Thanks", by=actors.of_contact(ticket.contact_id))
    teammate.fetch("tickets/1/latest/")
    assert unread() == [False, True]
    teammate.post("tickets/1/unread/")
    assert unread() == [True, True]


def test_a_ticket_whose_snooze_has_run_out_comes_back_first_and_unread(desk, teammate):
    ticket, _ = desk.open_ticket(), desk.open_ticket()
    teammate.get("tickets/1/")
    with desk.inside():
        Ticket.objects.filter(pk=ticket.id).update(snoozed_until=timezone.now())
        services.wake_if_due(ticket.id)
    first = teammate.fetch("list/").context["listing"].tickets[0]

    assert (first, first.is_unread, first.last_message_at) == (ticket, True, ticket.last_message_at)


def test_a_member_starts_a_ticket_once_and_the_customer_is_mailed(desk, teammate):
    form = {"email": "Ana@customer.example", "subject": "Your order", "language": "es", "client_id": uuid4()}

    assert teammate.post("tickets/start/", **form, text=" ").json()["field"] == "text"
    assert {sent_to(teammate.post("tickets/start/", **form, text="It is late.")) for _ in range(2)} == {
        f"{teammate.root}tickets/1/"
    }
    ((ticket,), (mail,)) = desk.rows(Ticket), desk.rows(Delivery, recipient="ana@customer.example")
    assert (mail.ticket_id, desk.transcript(ticket.id)) == (ticket.id, [("member", "It is late.")])
    assert (ticket.assignee_id, ticket.handler, ticket.language) == (desk.teammate.id, "team", "es")


def test_search_looks_beyond_the_open_view_and_names_what_it_cannot_take(desk, teammate):
    desk.open_ticket("Late parcel")
    desk.as_teammate(services.set_status, desk.open_ticket("Invoice", body="The VAT is wrong").id, "closed")

    assert numbers(teammate.fetch("list/", view="mine", q="vat")) == [2]
    assert "No ticket matches" in teammate.fetch("list/", q="zebra").text
    assert "NUL" in teammate.get(q="a\x00").text


def test_the_banner_leads_admins_to_the_model_until_one_is_set(other_desk, console_of, model):
    admin, responder = (console_of(member, at=other_desk) for member in (other_desk.owner, other_desk.teammate))

    assert all("settings/agent/#model" in admin.get(path).text for path in ("", "settings/keys/"))
    assert "An admin can set one" in responder.get().text
    other_desk.use_model(model)
    assert "No model is set" not in admin.get().text


def test_each_role_is_shown_the_links_that_it_may_follow_in_a_place_of_their_own(desk, owner, teammate, console_of):
    def entrances(console):
        return [address.removeprefix(console.root) for _, address in console.get().context["navigation"]["entrances"]]

    viewer = console_of(desk.add_member("viewer"))

    assert entrances(owner)[1:] == ["settings/agent/", "settings/members/"]
    assert entrances(teammate)[1:] == ["actions/", "settings/macros/"]
    assert {viewer.get(path).status_code for path in entrances(viewer)} == {200}
    assert "API keys" not in words(owner.get()) + words(teammate.get("settings/macros/"))
    assert "API keys" in words(owner.get("settings/macros/"))


def test_a_run_of_small_changes_is_folded_once_a_message_follows_it(desk, teammate):
    ticket = desk.open_ticket()
    for name in "abc":
        desk.as_teammate(services.add_tag, ticket.id, name)
    assert "3 changes" not in words(teammate.fetch("tickets/1/"))
    desk.as_teammate(services.add_note, ticket.id, "Tagged")

    assert "3 changes Sample Teammate added the tag “a”" in words(teammate.fetch("tickets/1/"))


def test_pages_take_the_same_few_queries_however_much_they_show(desk, model, teammate):
    def queries():
        teammate.get()
        seen = teammate.fetch("tickets/1/latest/").context["version"]
        requests = {
            "inbox": lambda: teammate.get(),
            "list": lambda: teammate.fetch("list/"),
            "ticket": lambda: teammate.get("tickets/1/"),
            "pane": lambda: teammate.fetch("tickets/1/latest/"),
            "plain pane": lambda: teammate.fetch("tickets/2/"),
            "nothing new": lambda: teammate.fetch("tickets/1/latest/", seen=seen),
        }
        counted = {}
        for name, request in requests.items():
            with CaptureQueriesContext(connection) as captured:
                request()
            counted[name] = sum(query["sql"].startswith(("SELECT", "WITH")) for query in captured)
        return counted

    chat = desk.chat("sample-1", name="Ana Sample")
    model.says("Hello.")
    chat.ask("Hi")
    chat.act("create_ticket", subject="Another", description="So that the customer has other tickets.")
    chat.wait_for("action", state="done")
    desk.wait_until_idle()
    desk.as_teammate(services.add_tag, chat.ticket_id, "first")
    small = queries()
    for turn in range(3):
        model.calls("create_ticket", subject=f"Problem {turn}", description="It is broken.")
        model.says("Filed.")
        chat.ask("File a ticket")
        desk.as_teammate(services.add_note, chat.ticket_id, "A note")
        desk.as_teammate(services.add_tag, chat.ticket_id, f"tag {turn}")
        desk.as_teammate(services.set_team, chat.ticket_id, to=add_team(desk, desk.teammate, name=f"Team {turn}"))
        desk.as_teammate(services.set_field, chat.ticket_id, new_field(desk, f"Field {turn}").id, "A value")
        teammate.post("filters/create/", name=f"Filter {turn}", priority="high")
        desk.as_teammate(services.reply, desk.open_ticket(email=f"c{turn}@customer.example").id, "On it")

    assert small == queries() == {"inbox": 11, "list": 5, "ticket": 27, "pane": 20, "plain pane": 18, "nothing new": 7}
