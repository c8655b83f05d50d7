import csv
import html
import io
import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from accounts import actors, profiles
from accounts.audit.models import AuditEntry
from integrations.mail.models import Mailbox, Received
from tickets import services
from tickets.models import Ticket
from tickets.reports import catalogue, exporting, reading
from tickets.reports.figures import Unit
from tickets.sla.models import Clock
from web.console.reports import views, wording

JANUARY = {"from": "2025-01-14", "to": "2025-01-15"}


def headline(response, key):
    """Its link and its value."""
    found = re.search(rf'id="figure-{key}">\s*<a href="(.*?)">.*?<strong>(.*?)<', response.text, re.DOTALL)
    return html.unescape(found[1]), found[2]


def table(response):
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))


@pytest.fixture
def winter(desk):
    """Two tickets at half past eleven at night in Madrid, which its summer offset would put on the next day."""
    tickets = [desk.open_ticket(subject) for subject in ("=HYPERLINK(1)", "طلب <b>ليلى</b>")]
    with desk.inside():
        Ticket.objects.update(created_at=datetime(2025, 1, 14, 22, 30, tzinfo=UTC))
        profiles.learn_from_browser(desk.owner.user, language="en", time_zone="Europe/Madrid")
    return tickets


def test_a_figure_opens_its_tickets_by_pages_with_the_same_filters(owner, winter, monkeypatch):
    monkeypatch.setattr(views, "PAGE", 1)
    link, value = headline(owner.get("reports/", **JANUARY, channel="api"), "opened")
    first = owner.client.get(link).text
    second = owner.client.get(link + "&page=2").text

    assert (value, "channel=api" in link) == ("2", True)
    assert ("طلب &lt;b&gt;" in first, 'rel="next"' in first) == (True, True)
    assert ("=HYPERLINK" in second, 'rel="next"' in second) == (True, False)
    assert headline(owner.get("reports/", **JANUARY, channel="chat"), "opened")[1] == "0"


def test_a_headline_has_the_period_before_which_opens_its_own_tickets(owner, winter):
    page = owner.get("reports/", **{"from": "2025-01-15", "to": "2025-01-16"}).text

    assert re.search(r'figure=opened&amp;from=2025-01-13&amp;to=2025-01-14"[^>]*>Before: 2<', page)


def test_each_members_figures_are_shown_opened_and_exported(desk, owner):
    desk.as_teammate(services.reply, desk.open_ticket("Answered").id, "Done.")
    key = f"member_replies.{desk.teammate.id}"

    assert f"figure={key}" in owner.get("reports/members/", hours="business").text
    assert "Answered" in owner.get("reports/tickets/", figure=key, hours="business").text
    assert [row[:2] for row in table(owner.get("reports/export/", report="members"))[1:]] == [
        [str(desk.teammate), "1"],
        ["Total", "1"],
    ]
    assert key in [each["key"] for each in desk.api("GET", "reports/?report=members").json()["figures"]]
    for bad in ("member_replies.*", f"opened.{desk.teammate.id}"):
        assert owner.get("reports/tickets/", figure=bad).status_code == 400


def test_exports_have_the_readers_days_keep_text_as_text_and_are_audited(desk, owner, winter, monkeypatch):
    days = table(owner.get("reports/export/", report="volume", **JANUARY))
    tickets = table(owner.get("reports/tickets/export/", figure="opened", **JANUARY))
    monkeypatch.setattr(exporting, "MOST_TICKETS", 1)

    assert [row[:3] for row in days] == [
        ["From", "To", "Tickets opened"],
        ["2025-01-14", "2025-01-14", "2"],
        ["2025-01-15", "2025-01-15", "0"],
        ["2025-01-14", "2025-01-15", "2"],
    ]
    assert [row[1] for row in tickets[1:]] == ["طلب <b>ليلى</b>", "'=HYPERLINK(1)"]
    assert tickets[1][-1] == "2025-01-14 23:30:00"
    assert owner.get("reports/tickets/export/", figure="opened", **JANUARY).status_code == 400
    assert [each.subject for each in desk.rows(AuditEntry, action__startswith="report.")] == ["volume", "opened"]


def test_a_bad_period_is_refused_beside_its_field_and_kept(owner):
    response = owner.get("reports/times/", **{"from": "2025-03-02", "to": "2025-03-01"})

    assert response.status_code == 400
    assert re.search(r'name="from" value="2025-03-02"[^>]*aria-invalid', response.text)
    assert "cannot be after the last" in response.text


def test_while_a_backlog_is_counted_the_page_says_so_and_nothing_is_exported(owner, monkeypatch):
    monkeypatch.setattr(reading.keeping, "catch_up", lambda seconds: False)

    assert "still being counted" in owner.get("reports/").text
    assert owner.get("reports/export/").status_code == 409


def test_costs_are_for_admins_by_every_way_in(owner, teammate):
    ways = [("cost/", {}), ("export/", {"report": "cost"}), ("tickets/", {"figure": "cost_agent"})]

    assert [teammate.get(f"reports/{path}", **query).status_code for path, query in ways] == [403] * 3
    assert [owner.get(f"reports/{path}", **query).status_code for path, query in ways] == [200] * 3


def test_today_shows_what_needs_someone_and_the_upkeep_only_to_admins(desk, owner, teammate, ask_refund):
    ask_refund()
    late = desk.open_ticket("Long overdue")
    with desk.inside():
        past = datetime(2025, 1, 1, tzinfo=UTC)
        Clock.objects.create(ticket=late, metric="first_reply", warn_at=past, due_at=past)
        Mailbox.objects.create(address="help@shop.example", send_error="The server said no.")
        Received.objects.create(outcome="set_aside", size=0)
    admins, responders = owner.get("today/").text, teammate.get("today/").text

    everyones = ["Long overdue", "Overdue", "Refund 80 on A-1"]
    upkeep = ["The server said no.", "1 could not be read", "Model spend"]
    assert [each for each in everyones + upkeep if each in admins] == everyones + upkeep
    assert [each for each in everyones + upkeep if each in responders] == everyones


@pytest.mark.parametrize(
    ("amount", "unit", "words"),
    [
        (0.2, Unit.SECONDS, "0 s"),
        (125, Unit.SECONDS, "2 min 5 s"),
        (86_399, Unit.SECONDS, "1 d"),
        (0.99999, Unit.SHARE, "99.9%"),
        (1, Unit.SHARE, "100%"),
        (None, Unit.DOLLARS, "–"),
    ],
)
def test_values_in_words(amount, unit, words):
    assert wording.value(amount, unit) == words


@pytest.mark.browser
def test_a_bar_opens_its_tickets_with_the_agents_reason(desk, open_console):
    with desk.inside():
        ticket = desk.open_ticket("Wrong size", handler="ai")
        services.hand_off(ticket.id, cause=services.Cause.AGENT, reason="Needs an exchange.", by=actors.AGENT)
    page = open_console(desk.owner, f"reports/{catalogue.HANDOFFS.key}/")
    page.locator(".plot rect").click()

    expect(page.locator("#behind li")).to_contain_text(["Needs an exchange."])
