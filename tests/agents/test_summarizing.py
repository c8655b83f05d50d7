import re

import pytest

from agents import checkpoints
from agents.models import Run
from tests.support import storage
from tests.support.model import Reply
from tickets import services
from tickets.models import Ticket


def turns_in(text):
    return {int(number) for number in re.findall(r"Question (\d+)\.", text)}


def talk(chat, turns):
    for turn in turns:
        chat.ask(f"Question {turn}. " + "Some more words about it. " * 8)


def test_a_200_turn_conversation_stays_bounded_and_drops_nothing_unseen(desk, chat, model):
    model.always("An answer of a usual length. " * 8)
    model.summarizer = lambda request: f"Notes, version {len(model.summary_requests)}."
    stored = []
    for start in range(0, 200, 50):
        talk(chat, range(start, start + 50))
        stored.append(len(storage.contents(desk.workspace.id)))
    working_memory = len(storage.contents(desk.workspace.id, checkpoints.TABLES))

    assert max(len(request.text) for request in model.requests) < 40_000
    summarized = [turns_in(request.last) for request in model.summary_requests]
    assert sorted([*turns_in(model.requests[-1].text), *(turn for turns in summarized for turn in turns)]) == [
        *range(200)
    ]
    assert "Notes, version 1." in model.summary_requests[1].last
    assert f"Notes, version {len(summarized)}." in model.requests[-1]["messages"][1]["content"]
    assert "Notes" not in str(chat.frames)
    assert stored[3] < 4.2 * stored[0]
    assert working_memory < 100_000


def test_a_rebuild_starts_from_the_summary(desk, chat, model, settings):
    settings.HISTORY_TOKENS = 400
    model.always("Yes.")
    model.summarizer = "Notes."
    talk(chat, range(8))
    with desk.inside():
        checkpoints.forget([chat.ticket_id])
    talk(chat, [8])

    summarized = turns_in(" ".join(request.last for request in model.summary_requests))
    assert "Notes." in model.requests[-1]["messages"][1]["content"]
    assert sorted([*summarized, *turns_in(model.requests[-1].text)]) == [*range(9)]


def test_a_failed_summary_does_not_fail_the_turn_and_is_tried_again(desk, chat, model, settings):
    settings.HISTORY_TOKENS = 400
    model.always("Yes.")
    model.summarizer = Reply("Overloaded", status=500)
    talk(chat, range(7))
    assert turns_in(model.requests[-1].text) == set(range(7))

    model.summarizer = "Notes."
    talk(chat, [7])
    assert 0 in turns_in(model.summary_requests[-1].last)
    assert 0 not in turns_in(model.requests[-1].text)
    assert {run.state for run in desk.rows(Run)} == {"done"}


def test_a_model_with_a_smaller_window_gets_a_shorter_history(chat, model):
    too_long = Reply("This model's maximum context length is 4096 tokens.", status=400)
    model.always(lambda request: too_long if len(turns_in(request.text)) > 5 else "Yes.")
    model.summarizer = "Notes."
    talk(chat, range(6))

    assert turns_in(str(model.summary_requests)) | turns_in(model.requests[-1].text) == set(range(6))


def test_the_message_being_answered_is_never_summarized_away(chat, model):
    model.summarizer = "Notes."
    model.calls("find_my_tickets")
    model.says("好的。")
    chat.ask("好" * 15_000)

    assert "好" * 15_000 in model.requests[1].text


def test_summaries_count_against_the_runs_calls_and_are_not_paid_for_twice(desk, chat, model, settings):
    settings.HISTORY_TOKENS, settings.MODEL_CALLS_PER_RUN = 100, 4
    model.summarizer = "Notes."
    model.says("Here I am.")
    chat.push(type="hand_off")
    for turn in range(8):
        chat.send(f"Question {turn}. " + "Some more words about it. " * 12)
    for _ in range(2):
        desk.as_teammate(services.hand_back, chat.ticket_id)
        desk.wait_until_idle()

    summarized = [turn for request in model.summary_requests for turn in turns_in(request.last)]
    assert [len(run.steps) for run in desk.rows(Run)] == [4, 4]
    assert summarized == sorted(set(summarized))


@pytest.mark.parametrize("has_memory", [False, True])
def test_a_conversation_too_long_to_summarize_is_answered_from_its_end(desk, chat, model, settings, has_memory):
    settings.HISTORY_TOKENS = 400
    model.always("Yes.")
    model.summarizer = "Notes."
    talk(chat, range(has_memory))
    chat.push(type="hand_off")
    chat.wait_for("handler", handler="team")
    (ticket,) = desk.rows(Ticket)
    for turn in range(1, 41):
        desk.as_teammate(services.post_from_contact, ticket.id, f"Question {turn}. " + "Some more words. " * 30)
    desk.as_teammate(services.hand_back, ticket.id)

    assert chat.answer()["text"] == "Yes."
    read = turns_in(str(model.summary_requests)) | turns_in(model.requests[-1].text)
    assert read == set(range(min(read), 41))
    assert 20 < min(read) < 35
    assert "are left out" in model.summary_requests[0].last
