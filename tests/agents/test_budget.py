from accounts.models import Workspace
from agents.llm import calls
from agents.models import DailyUsage
from tests.support.model import Reply


def limit_to(desk, tokens):
    Workspace.objects.filter(pk=desk.workspace.id).update(tokens_per_day=tokens)


def used(desk):
    desk.wait_until_idle()
    (day,) = desk.rows(DailyUsage)
    return day.tokens, day.unverified_tokens


def test_what_the_provider_reports_is_what_is_counted(desk, chat, model):
    model.calls("find_my_tickets")
    model.always("Hello.")
    chat.ask("Hello")
    desk.chat("ana").ask("Hello")

    assert used(desk) == (360, 240)


def test_a_provider_that_reports_nothing_is_estimated(desk, chat, model):
    model.says("word " * 400, usage=None)
    chat.ask("Hello")

    assert 1000 < used(desk)[0] < 2500


def test_visitors_can_spend_half_and_signed_in_customers_the_rest_and_no_call_passes_either(desk, chat, model):
    limit_to(desk, 402_000)
    model.always(Reply("Hello.", usage={"prompt_tokens": 99_000, "completion_tokens": 1000, "total_tokens": 100_000}))
    chat.ask("One")
    chat.ask("Two")
    chat.send("Three")
    assert "reached its limit" in chat.wait_for("message", author="system")["text"]

    customer = desk.chat("ana")
    customer.ask("One")
    customer.ask("Two")
    customer.send("Three")
    customer.wait_for("handler", handler="team")
    assert (used(desk), len(model.requests)) == ((400_000, 200_000), 4)


def test_chats_at_once_cannot_all_slip_under_the_limit(desk, model, monkeypatch):
    monkeypatch.setattr(calls, "LONGEST_PAUSE_SECONDS", 0)
    held = Reply("Hello.", held=True)
    model.always(held)
    first, *others = [desk.chat() for _ in range(5)]
    first.send("Hello")
    held.wait_until_reached()
    (reserved,) = desk.rows(DailyUsage)
    limit_to(desk, 3 * reserved.tokens)
    for chat in others:
        chat.send("Hello")
        chat.wait_for("handler", handler="team")
    held.release()

    assert (used(desk), len(model.requests)) == ((120, 120), 1)


def test_a_chat_waits_for_what_another_has_only_reserved(desk, model, monkeypatch):
    async def let_the_first_end(seconds):
        held.release()

    monkeypatch.setattr(calls, "sleep", let_the_first_end)
    held = model.holds("Hello.")
    model.says("Hello again.")
    desk.chat().send("Hello")
    held.wait_until_reached()
    (reserved,) = desk.rows(DailyUsage)
    limit_to(desk, 3 * reserved.tokens)
    second = desk.chat()
    second.send("Hello")

    assert second.wait_for("message", author="agent")["text"] == "Hello again."
    assert used(desk) == (240, 240)


def test_a_limit_of_nothing_allows_no_call(desk, chat, model):
    limit_to(desk, 0)
    chat.send("Hello")
    chat.wait_for("handler", handler="team")

    assert not model.requests


def test_a_prompt_with_a_token_for_each_byte_cannot_pass_the_limit(desk, chat, model):
    limit_to(desk, 2 * 24_000)
    chat.send("鑫龘" * 4000)
    chat.wait_for("handler", handler="team")

    assert not model.requests
