"""Each provider's real client, in a chat, against a stand-in that is as strict as the provider."""

import json
from decimal import Decimal

import pytest

from accounts import actors, outbound, tenancy
from agents import checkpoints, configuration
from agents.llm import probe, requests
from agents.models import Action, ModelCall
from tests.support.model import Reply
from tests.support.providers import wire
from tests.support.waiting import run_async

RICH = {
    "$schema": "http://json-schema.org/draft-07/schema#",
    "$defs": {
        "line": {
            "type": "object",
            "properties": {"count": {"type": "integer", "enum": [1, 2]}, "parts": {"$ref": "#/$defs/lines"}},
            "required": ["count"],
            "additionalProperties": False,
        },
        "lines": {"type": "array", "items": {"$ref": "#/$defs/line"}},
    },
    "properties": {
        "lines": {"$ref": "#/$defs/lines", "description": "What to send."},
        "note": {"type": ["string", "null"], "maxLength": 80},
        "address": {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]},
        "when": {"oneOf": [{"type": "string", "format": "date"}, {"const": "now"}]},
        "size": {"type": "array", "items": [{"type": "number", "exclusiveMinimum": 0}]},
        "tags": {"type": "array", "uniqueItems": True},
        "anything": True,
        "filter[año]": {"type": "integer"},
    },
    "allOf": [{"properties": {"gift": {"type": "boolean"}}, "required": ["lines"]}],
    "anyOf": [{"required": ["address"]}, {"required": ["when"]}],
}
# Of 1,000 tokens read, 800 of them from the cache, and 50 written. Anthropic also charges for the 100 that it caches.
COSTS = {"responses": "0.00085", "anthropic": "0.001665", "gemini": "0.00029", "ollama": "0"}


def test_an_answer_streams_after_its_tools_and_is_in_the_ledger(desk, model, kind):
    ticket, chat = desk.open_ticket("Broken kettle"), desk.chat("ana", email="ana@customer.example")
    model.then(Reply(calls=[("find_my_tickets", {}), ("get_ticket", {"number": ticket.number})]))
    answer = model.holds("Sólo one, about a kettle.")
    chat.send("Any tickets?")
    assert chat.wait_for("delta")["text"] == "Sólo"
    answer.release()

    assert chat.answer()["text"] == "Sólo one, about a kettle."
    request = model.requests[1]
    assert (request.roles, request["most_tokens"]) == (["user", "assistant", "tool", "tool"], 4096)
    assert ("Sample Shop" in request.prompt, request.result["subject"]) == (True, "Broken kettle")
    calls = desk.rows(ModelCall)
    assert [(call.input_tokens, call.cached_tokens, call.output_tokens, call.cost) for call in calls] == [
        (wire.READ, 0 if kind == "ollama" else wire.CACHED, wire.WRITTEN, Decimal(COSTS.get(kind, "0.00012")))
    ] * 2
    with desk.inside():
        assert json.loads(requests.body_of(calls[1])) == request.body
    assert kind != "responses" or request.body["store"] is False


def test_a_tool_with_a_rich_schema_is_shown_whole_and_called(desk, chat, model, backend):
    desk.add_tool("ship", backend.url, parameters=RICH, method="POST", policy="auto", audience="anyone")
    arguments = {"lines": [{"count": 2}], "note": "[1, 2]", "address": {"city": "Lima"}, "gift": True}

    def shown(request):
        return next(tool["function"]["parameters"] for tool in request["tools"] if tool["function"]["name"] == "ship")

    def call(request):
        year = next(name for name in shown(request)["properties"] if name.startswith("filter"))
        return Reply(calls=[("ship", arguments | {year: 2026})])

    model.then(call)
    model.says("Sent.")
    chat.ask("Send two")

    assert backend.bodies == [arguments | {"filter[año]": 2026}]
    schema = shown(model.requests[1])
    assert schema["properties"]["lines"]["items"]["properties"]["count"] == {"type": "integer", "enum": [1, 2]}
    assert schema["properties"]["address"] == RICH["properties"]["address"]
    assert (schema["properties"]["gift"], schema["required"]) == ({"type": "boolean"}, ["lines"])
    remembered = json.loads(model.requests[1]["messages"][2]["tool_calls"][0]["function"]["arguments"])
    assert remembered.keys() <= schema["properties"].keys()


def test_paused_actions_go_on_after_a_decision_a_message_and_a_lost_checkpoint(desk, chat, model, backend):
    desk.add_tool("refund", backend.url, {"amount": "integer"}, method="POST", policy="approve", audience="anyone")
    model.then(wire.Thoughtful("I will ask.", [("refund", {"amount": 5})]))
    chat.send("Refund me")
    first = chat.wait_for("action", state="pending")
    model.says("Still waiting.")
    chat.ask("Any news?")
    model.then(wire.Thoughtful(calls=[("refund", {"amount": 6})]))
    desk.decide(first, "approve")
    second = chat.wait_for("action", state="pending")
    model.says("Both are refunded.")
    desk.decide(second, "approve")

    assert chat.answer()["text"] == "Both are refunded."
    assert model.requests[1].roles == ["user", "assistant", "tool", "user"]
    assert model.requests[-1].result == {"status": "done", "result": {"ok": True}}
    assert [action.state for action in desk.rows(Action)] == ["done", "done"]
    with desk.inside():
        checkpoints.forget([chat.ticket_id])
    model.says("You are welcome.")
    assert chat.ask("Thanks") == "You are welcome."


def test_an_overflow_leads_to_a_summary_and_a_shorter_history(chat, model):
    model.always(lambda request: wire.Overflow() if request.roles.count("assistant") > 1 else "Yes.")
    model.summarizer = "Some notes."
    answers = [chat.ask(f"Question {turn}. " + "More words. " * 20) for turn in range(3)]

    assert answers == ["Yes."] * 3
    assert "Question 0" in model.summary_requests[0].last
    assert ("Some notes." in model.requests[-1].text, "Question 0" in model.requests[-1].text) == (True, False)
    assert "Some" not in str(chat.frames)


def test_the_connection_test_says_what_it_found(desk, model):
    async def try_it():
        with tenancy.scope(desk.workspace.id):
            findings = [await probe.try_model(choice) for _ in range(4)]
        await outbound.close()
        return findings

    with desk.inside():
        choice = configuration.model_with({}, by=actors.SYSTEM)
    model.calls("ping")
    model.says("Pong.")
    model.fails(404, "No such model")
    model.then(Reply(raw=b"<html>Welcome</html>"))
    called, chatted, missing, elsewhere = run_async(try_it())

    assert (called.works, chatted.works, missing.works, elsewhere.works) == (True, True, False, False)
    assert "called a tool" in called.detail
    assert "did not call" in chatted.detail
    assert "404: No such model" in missing.detail
    assert "Check the base URL" in elsewhere.detail


@pytest.mark.parametrize("kind", ["azure"])
def test_a_description_that_is_too_long_for_azure_reaches_the_model_in_the_schema(desk, chat, model, backend):
    whole = "It ships an order. " * 60 + "Never on Sundays."
    desk.add_tool("ship", backend.url, description=whole, audience="anyone")
    model.says("Hello.")
    chat.ask("Hello")

    shown = next(each["function"] for each in model.requests[0]["tools"] if each["function"]["name"] == "ship")
    assert (len(shown["description"]), whole in shown["parameters"]["description"]) == (1024, True)


@pytest.mark.parametrize("kind", ["azure"])
def test_a_model_that_azure_keeps_for_a_later_version_is_refused_only_once(desk, chat, model):
    model.name = "o4-mini"
    desk.use_model(model, **model.fields | {"name": model.name})
    model.always("Hello.")

    assert [chat.ask("Hello"), chat.ask("Again")] == ["Hello.", "Hello."]
    assert "api versions" in model.unscripted.pop()
    assert {each.query["api-version"] for each in model.requests} == {"2024-12-01-preview"}
