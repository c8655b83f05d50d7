import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from accounts import actors
from tests.support.rules import add_rule, add_team, do, done
from tests.web.console.reading import HOSTILE, words
from tickets import services
from tickets.organising import teams
from tickets.rules.models import Absence, Rotation, Rule


def test_the_ticket_and_the_rules_pages_say_which_rule_did_what_and_what_is_gone(desk, owner):
    team = add_team(desk)
    steps = [do("priority", "high"), do("reply", "We have it."), do("team", team.id), do("notify", "admins")]
    rule = add_rule(desk, "opened", *steps, name=HOSTILE)
    with desk.inside():
        teams.delete(team.id, by=actors.SYSTEM)
    done(desk, desk.open_ticket())

    ticket, listed, own = (owner.get(path) for path in ("tickets/1/", "settings/rules/", f"settings/rules/{rule.id}/"))

    for said in ("” set the priority to High", "” notified Sample Owner", "skipped a step. The team “Billing” was del"):
        assert said in words(ticket)
    assert words(ticket).count("The rule “&lt;img") == 4
    assert "The team “Billing” was deleted." in words(listed)
    assert "Billing (deleted)" in words(own)
    assert HOSTILE not in ticket.text + listed.text + own.text


def test_a_member_switches_themselves_and_an_admin_sets_a_team_up(desk, owner, teammate):
    team = add_team(desk, desk.teammate)

    assert words(teammate.post("availability/", available="")) == "Away"
    assert "Away" in words(teammate.get())
    assert owner.post(f"settings/assignment/teams/{team.id}/", is_on="on", most_open="x").json()["field"] == "most_open"
    owner.post(f"settings/assignment/teams/{team.id}/", is_on="on", most_open="5")
    assert "0 of 1 available" in words(owner.get("settings/assignment/"))
    owner.post(f"settings/assignment/members/{desk.teammate.id}/", available="yes")

    assert ([each.most_open for each in desk.rows(Rotation)], desk.rows(Absence)) == ([5], [])


def test_the_assignment_page_counts_every_teams_queue_at_once(desk, owner):
    def read():
        with CaptureQueriesContext(connection) as captured:
            return [row["waiting"] for row in owner.get("settings/assignment/").context["teams"]], len(captured)

    desk.as_teammate(services.set_team, desk.open_ticket().id, to=add_team(desk, name="A"))
    owner.get()
    _, for_one = read()
    add_team(desk, name="B")

    assert read() == ([1, 0], for_one)


@pytest.mark.browser
def test_a_rule_is_built_with_the_form_refused_at_its_row_then_moved_and_switched(desk, open_console):
    add_rule(desk, "opened", do("hand_off"), name="First")
    page = open_console(desk.owner, "settings/rules/new/")
    rows = page.locator(".rule-row")
    page.get_by_label("Name", exact=True).fill("Chase")
    page.get_by_label("When", exact=True).select_option("customer_silent")
    page.get_by_role("spinbutton", name="How long").fill("3")
    for button in ("Add a condition", "Add a condition", "Add a step"):
        page.get_by_role("button", name=button).click()
    rows.nth(0).get_by_label("Condition").select_option("team")
    rows.nth(0).get_by_label("Comparison").select_option("is_empty")
    rows.nth(1).get_by_label("Value").select_option("closed")
    rows.nth(2).get_by_label("Step").select_option("reply")
    rows.nth(2).get_by_label("Text").fill("Still there?")

    page.get_by_role("button", name="Save rule").click()
    expect(rows.nth(1).get_by_role("alert")).to_contain_text("“Status is Closed” is never true")
    rows.nth(1).get_by_role("button").click()
    expect(page.locator("#reading")).to_contain_text("has not answered for 3 hours")
    page.get_by_role("button", name="Save rule").click()
    page.get_by_role("button", name="Move “Chase” up").click()
    expect(page.locator("#rules li").first).to_contain_text("Team has no value")
    page.get_by_role("switch", name="Chase").click()
    expect(page.get_by_role("switch", name="Chase")).not_to_be_checked()

    rule = desk.rows(Rule, name="Chase")[0]
    assert (rule.position, rule.is_on, rule.minutes, rule.steps[0]["value"]) == (1, False, 180, "Still there?")
