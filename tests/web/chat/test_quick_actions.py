import uuid

import pytest
from aiohttp import web
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agents.models import Action
from tickets.models import Ticket
from web.chat import frames


@pytest.fixture
def refund(other_desk, backend):
    arguments = {"order": {"type": "string", "title": "Order number"}, "amount": {"type": "number", "minimum": 1}}
    options = {"title": "Request a refund", "summary": "Refund {amount} on {order}", "quick_action": True}
    return other_desk.add_tool("refund", backend.url, arguments, **options)


def test_with_no_model_a_visitor_opens_a_ticket_and_lists_it(other_desk):
    chat = other_desk.chat()
    assert [button["tool"] for button in chat.ready["quick_actions"]] == ["find_my_tickets", "create_ticket"]
    chat.act("create_ticket", subject="Cannot sign in", description="It says no.")
    chat.wait_for("action", state="done")
    chat.act("find_my_tickets")

    assert chat.wait_for("action", state="done")["receipt"] == "#2 Cannot sign in · Open"
    other_desk.wait_until_idle()
    source, filed = other_desk.rows(Ticket)
    assert (source.handler, other_desk.transcript(filed.id)) == ("ai", [("contact", "It says no.")])


def test_a_button_has_a_form_and_goes_through_the_same_policy(other_desk, backend, refund):
    chat = other_desk.chat("ana")
    order, amount = chat.ready["quick_actions"][0]["fields"]
    assert order.items() >= {"name": "order", "title": "Order number", "required": False, "kind": "text"}.items()
    assert amount.items() >= {"name": "amount", "title": "Amount", "kind": "number", "minimum": 1}.items()
    chat.act("refund", order="A-1", amount=0)
    assert chat.wait_for("error")["field"] == "arguments.amount"
    assert not other_desk.rows(Ticket)

    chat.act("refund", order="A-1", amount=80)
    action = chat.wait_for("action", state="pending")
    assert (action["summary"], backend.received) == ("Refund 80 on A-1", [])
    other_desk.decide(action, "approve")
    assert chat.wait_for("action", state="done")["result"] == {"ok": True}


def test_an_amount_that_must_be_positive_says_so(other_desk, refund):
    other_desk.change_tool(
        refund, summary="", parameters={"properties": {"amount": {"type": "number", "exclusiveMinimum": 0}}}
    )
    chat = other_desk.chat("ana")
    chat.act("refund", amount=0)

    assert chat.wait_for("error")["detail"] == "Enter a number. It must be more than 0."


def test_sending_a_press_again_does_nothing_new(other_desk, backend, refund):
    other_desk.change_tool(refund, policy="auto")
    chat = other_desk.chat("ana")
    press = {"type": "act", "id": str(uuid.uuid4()), "tool": "refund", "arguments": {"amount": 5}}
    chat.push(**press)
    chat.wait_for("action", state="done")
    chat.push(**press)

    assert chat.wait_for("ack") == chat.wait_for("ack")
    assert len(other_desk.rows(Action)) == 1


def test_only_buttons_can_be_pressed_and_only_by_their_audience(other_desk, refund):
    chat = other_desk.chat()
    assert chat.ready["quick_actions"][0]["locked"]
    chat.act("refund", amount=5)
    assert chat.wait_for("error")["code"] == "unverified"
    for name in ("get_ticket", "nothing", ["refund"]):
        chat.act(name, number=1)
        assert chat.wait_for("error")["code"] == "not_found"

    other_desk.change_tool(refund, audience="attribute", attribute={"name": "plan", "value": "gold"})
    assert "refund" not in str([other_desk.chat().ready, other_desk.chat("ana").ready])


def test_the_agent_makes_no_comment_on_a_press_and_knows_of_it_when_asked(desk, chat, model):
    model.says("Hello.")
    chat.ask("Hello")
    chat.act("create_ticket", subject="Cannot sign in", description="It says no.")
    chat.wait_for("action", state="done")
    desk.wait_until_idle()
    model.says("Ticket 2.")
    chat.ask("Which number did I get?")

    assert "The customer used a button for create_ticket" in model.requests[1].text
    assert len(model.requests) == 2


def test_refusals_are_in_plain_words_of_the_chats_language(other_desk, backend):
    arguments = {"order": {"type": "string", "pattern": "^A"}, "days": {"type": "integer", "minimum": 1, "maximum": 9}}
    parameters = {"properties": arguments, "required": ["order"]}
    other_desk.add_tool("extend", backend.url, parameters=parameters, quick_action=True, audience="anyone")
    chat = other_desk.chat(language="es")
    for given, detail in [
        ({}, "Este dato es obligatorio."),
        ({"order": "B"}, "No podemos aceptar este dato. Revísalo e inténtalo de nuevo."),
        ({"order": "A", "days": "two"}, "Escribe un número entero. Debe estar entre 1 y 9."),
        ({"order": "A", "other": 1}, "No podemos aceptar estos datos. Revísalos e inténtalo de nuevo."),
    ]:
        chat.act("extend", **given)
        assert chat.wait_for("error")["detail"] == detail
    chat.push(type="send", id=str(uuid.uuid4()), text=" ")

    assert chat.wait_for("error")["detail"] == "El mensaje está vacío."


def test_an_approved_press_that_fails_goes_to_the_team(other_desk, backend, refund):
    backend.answer = lambda request: web.Response(status=422, text="Internal ledger is locked")
    chat = other_desk.chat("ana")
    chat.act("refund", order="A-1", amount=80)
    other_desk.decide(chat.wait_for("action", state="pending"), "approve")

    assert "now with our team" in chat.wait_for("message", author="system")["text"]
    assert "ledger" not in str(chat.frames)


def test_a_replay_takes_the_same_few_queries_however_many_actions_it_shows(other_desk):
    def queries_after_one_more():
        chat.act("find_my_tickets")
        chat.wait_for("action", state="done")
        with other_desk.inside(), CaptureQueriesContext(connection) as captured:
            frames.after(chat.token, 0, is_seen=False, is_replay=True)
        return len(captured)

    chat = other_desk.chat()
    assert queries_after_one_more() == queries_after_one_more()
