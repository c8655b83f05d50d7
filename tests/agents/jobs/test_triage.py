import json
from uuid import uuid4

import pytest

from accounts import actors, erasure
from agents import budget
from agents.jobs import pump
from agents.jobs.models import Job
from agents.llm import calls
from agents.models import DailyUsage, ModelCall
from agents.triage import batches
from tests.support import storage
from tests.support.jobs import FINDINGS, answer, ended, start_triage, triaged
from tests.support.model import Reply
from tests.support.tracing import own  # noqa: F401
from tests.support.waiting import until
from tests.web.api.calls import ok
from tickets import services
from tickets.triage.models import Triage

AS_TEXT = json.dumps(FINDINGS)


def triage(desk, ticket):
    return ended(desk, start_triage(desk, [ticket]))


def found(desk, ticket):
    return ok(desk.api("GET", f"tickets/{ticket.id}/"))["triage"]


def test_a_fresh_workspace_triages_what_reaches_the_team_once_and_no_other_chat(desk, model, chat):
    ok(desk.api("PATCH", "triage/settings/", json={"automatic": True}))
    model.says("Hello.")
    chat.ask("My invoice is wrong")
    assert desk.rows(Job, kind="triage") == []

    model.always(triaged(category="Billing"))
    desk.as_teammate(services.take_over, chat.ticket_id)
    desk.open_ticket()
    until(lambda: len(desk.rows(Job, kind="triage", state="done")) == 2)
    for service in (services.hand_back, services.take_over):
        desk.as_teammate(service, chat.ticket_id)

    assert [row.category for row in desk.rows(Triage)] == ["Billing"] * 2
    assert len(desk.rows(Job, kind="triage")) == 2
    assert "Customer: My invoice is wrong\n\nAI agent: Hello." in "".join(each.last for each in model.requests)


def test_a_customer_who_asks_for_a_person_first_is_triaged_on_their_first_words(desk, model, chat):
    ok(desk.api("PATCH", "triage/settings/", json={"automatic": True}))
    chat.push(type="hand_off")
    chat.wait_for("handler")
    assert desk.rows(Job, kind="triage") == []

    model.then(triaged())
    chat.send("My invoice is wrong")

    until(lambda: desk.rows(Job, kind="triage", state="done"))
    assert model.requests[0].last.endswith("Customer: My invoice is wrong")


def test_the_model_and_the_trace_get_no_personal_data_and_no_notes(desk, model, own):  # noqa: F811
    ticket = desk.open_ticket("From ana@customer.example", body="My card 4242 4242 4242 4242 was charged. " * 5000)
    desk.as_teammate(services.add_note, ticket.id, "A private remark")
    model.then(triaged(summary="[EMAIL_1] was charged on [CARD_1]"))

    triage(desk, ticket)

    assert found(desk, ticket)["summary"] == "ana@customer.example was charged on •••• 4242"
    (request,) = model.requests
    assert len(request.last) < 13_000
    assert [trace["name"] for trace in until(lambda: own.traces)] == ["triage"]
    traced = own.text
    assert len(own.spans) == 2
    assert "[CARD_1]" in traced
    assert [value for value in ("ana@", "4242 4242", "remark") if value in request.text + traced] == []
    (call,) = ok(desk.api("GET", "model-calls/?job=triage"))["results"]
    assert (call["ticket"], call["run"], call["input_tokens"]) == (str(ticket.id), None, 100)
    assert json.loads(ok(desk.api("GET", f"model-calls/{call['id']}/"))["request"]) == request
    assert desk.rows(DailyUsage)[0].tokens == 120


@pytest.mark.parametrize(
    "reply",
    [
        Reply(AS_TEXT),
        Reply(f"<think>Is it {{this}}?</think>Here it is:\n```json\n{AS_TEXT}\n```"),
        Reply(json.dumps({"name": "answer", "arguments": FINDINGS})),
        Reply(calls=[("Triage", FINDINGS | {"category": "technical ", "urgency": "3", "language": "EN-gb", "x": 1})]),
        Reply(
            raw=json.dumps({"choices": [{"message": {"content": AS_TEXT}, "finish_reason": "stop"}]}).encode(),
            raw_type="application/json",
        ),
    ],
)
def test_structured_output_is_read_however_it_comes(desk, model, reply):
    model.then(reply)

    assert triage(desk, desk.open_ticket())["result"] == FINDINGS


def test_output_that_fails_its_schema_is_retried_and_then_is_that_items_failure(desk, model):
    bad, good = desk.open_ticket("Bad"), desk.open_ticket("Good")
    misfits = iter([Reply("I cannot say."), triaged(category="Invented"), triaged(urgency=9)])
    model.always(lambda request: next(misfits) if "Subject: Bad" in request.last else triaged())

    job = ended(desk, start_triage(desk, [bad, good]))

    assert (job["state"], job["done"], job["failed"], job["failures"][0]["ticket"]) == ("done", 2, 1, str(bad.id))
    assert "urgency" in job["failures"][0]["error"]
    assert (found(desk, bad), found(desk, good)["urgency"]) == (None, 3)
    assert "Invalid category" in [each.last for each in model.requests if "Subject: Bad" in each.last][2]


def test_a_triage_that_keeps_failing_is_not_tried_at_every_message(desk, model, chat, monkeypatch):
    monkeypatch.setattr(batches, "MOST_FAILURES", 1)
    ok(desk.api("PATCH", "triage/settings/", json={"automatic": True}))
    model.always("I cannot say.")
    chat.push(type="hand_off")
    chat.wait_for("handler")
    chat.send("My invoice is wrong")
    until(lambda: desk.rows(Job, kind="triage", state="failed"))
    ok(desk.api("POST", f"tickets/{chat.ticket_id}/messages/", json={"author": "contact", "text": "Hello?"}), 201)

    assert len(desk.rows(Job, kind="triage")) == 1


def test_a_server_that_refuses_a_temperature_or_a_forced_call_is_asked_without(desk, model):
    model.fails(400, "Unsupported value: 'temperature' does not support 0 with this model.")
    model.fails(400, "tool_choice 'required' is not supported.")
    model.always(triaged())

    assert [triage(desk, desk.open_ticket())["state"] for _ in range(2)] == ["done"] * 2
    assert [len(each.keys() & {"temperature", "tool_choice"}) for each in model.requests] == [2, 1, 0, 0]


def test_rate_limits_do_not_fail_it(desk, model, monkeypatch):
    monkeypatch.setattr(calls, "FIRST_PAUSE_SECONDS", 0)
    monkeypatch.setattr(pump, "FIRST_PAUSE_SECONDS", 0.01)
    model.fails(429, "Rate limit reached.", times=7)
    model.then(triaged())

    assert triage(desk, desk.open_ticket())["result"] == FINDINGS


def test_what_a_member_sets_stands_even_in_flight_until_they_clear_it(desk, model):
    ticket, reply = desk.open_ticket(), model.then(answer(held=True, **FINDINGS))
    job_id = start_triage(desk, [ticket])
    reply.wait_until_reached()
    ok(desk.api("PATCH", f"tickets/{ticket.id}/triage/", json={"category": "Billing", "urgency": 5}))
    reply.release()

    assert ended(desk, job_id)["result"] == FINDINGS | {"category": "Billing", "urgency": 5}
    ok(desk.api("PATCH", f"tickets/{ticket.id}/triage/", json={"urgency": None}))
    model.then(triaged())
    assert triage(desk, ticket)["result"] == FINDINGS | {"category": "Billing"}
    for wrong in ({"category": "Invented"}, {"urgency": 6}, {"language": "1"}, {"sentiment": "odd"}):
        assert desk.api("PATCH", f"tickets/{ticket.id}/triage/", json=wrong).json()["fields"].keys() == wrong.keys()


def test_a_contact_erased_in_flight_leaves_no_call_but_its_tokens_still_count(desk, model):
    ticket, reply = desk.open_ticket(body="A zither"), model.then(answer(held=True, **FINDINGS))
    job_id = start_triage(desk, [ticket])
    reply.wait_until_reached()
    with desk.inside():
        erasure.erase(ticket.contact_id, by=actors.SYSTEM)
    reply.release()
    ended(desk, job_id)

    until(lambda: 0 < desk.rows(DailyUsage)[0].tokens < 1000)
    assert desk.rows(ModelCall) == []
    assert "zither" not in storage.contents(desk.workspace.id)


def test_a_spent_budget_fails_items_with_no_call(desk, settings):
    settings.TOKENS_PER_DAY = 0

    assert "today's 0 tokens" in triage(desk, desk.open_ticket())["failures"][0]["error"]


@pytest.mark.parametrize("cap", ["TOKENS_PER_DAY", "MONTHLY_CAP"])
def test_a_batch_leaves_the_last_fifth_of_a_cap_to_chats(desk, model, chat, settings, cap):
    # A dollar is 100,000 tokens of a model with no known price.
    setattr(settings, cap, {"TOKENS_PER_DAY": 100_000, "MONTHLY_CAP": 1}[cap])
    with desk.inside():
        DailyUsage.objects.create(day=budget.today(), tokens=81_000, unpriced_tokens=81_000)
    model.says("Hello.")

    assert "kept for chats" in triage(desk, desk.open_ticket())["failures"][0]["error"]
    assert chat.ask("Hello") == "Hello."


def test_a_batch_is_refused_whole_and_says_why(desk, other_desk):
    def refusal(at, *ids):
        response = at.api("POST", "triage/", json={"tickets": list(map(str, ids))})
        return response.status_code, response.json()["code"]

    theirs = other_desk.open_ticket()

    assert refusal(other_desk, theirs.id) == (409, "no_model")
    assert refusal(desk, desk.open_ticket().id, theirs.id) == refusal(desk, uuid4()) == (404, "not_found")
    assert refusal(desk) == refusal(desk, "one") == (400, "invalid")
    assert desk.api("POST", "triage/", json={"tickets": ["one"]}).json()["fields"] == {
        "tickets.0": "The id must be a UUID."
    }
    assert desk.rows(Job) == other_desk.rows(Job) == []
