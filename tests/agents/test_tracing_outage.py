"""LangSmith is away, and nobody else notices."""

import logging
import math
import threading

import pytest

from agents.runs.host import Host
from agents.tracing import clients, sender
from tests.support.langsmith import LangSmith
from tests.support.tracing import answered, trace_to
from tests.support.waiting import run_async, until


def test_chats_go_on_while_it_hangs_and_only_so_much_waits(desk, new_desk, chat, model, installs, own, monkeypatch):
    monkeypatch.setattr(clients, "SECONDS_PER_REQUEST", 3600)
    monkeypatch.setattr(sender, "MOST_WAITING", 3)
    own.fault = "hang"
    model.always("Hello.")
    answered(chat)
    until(lambda: own.requests)
    *_, last = [answered(chat) for _ in range(5)]

    assert (len(own.requests), sender.waiting()) == (1, 3)
    assert installs.trace_of(answered(new_desk(model).chat()))
    senders = [thread for thread in threading.enumerate() if thread.name == "traces"]
    assert len(senders) <= sender.THREADS
    own.fault = None
    assert own.trace_of(last)


@pytest.mark.parametrize("fault", [500, 429, 401, "hang", "refuse"])
def test_an_outage_is_logged_once_and_given_up_on(desk, chat, model, own, monkeypatch, caplog, fault):
    monkeypatch.setattr(clients, "SECONDS_PER_REQUEST", 0.02 if fault == "hang" else 5)
    monkeypatch.setattr(sender, "_warned_at", -math.inf)
    own.fault = fault
    if fault == "refuse":
        with LangSmith() as stopped:
            trace_to(desk, stopped)
    model.always("Hello.")
    answered(chat)
    until(lambda: sender.flush(0))

    (warning,) = [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]
    assert f"Traces of {desk.workspace.id} were not sent" in warning
    assert "lsv2" not in warning


def test_a_short_outage_loses_nothing(chat, model, own, monkeypatch):
    monkeypatch.setattr(sender, "SECONDS_BEFORE_RETRY", [0.02] * 1000)
    own.fault = 429
    model.says("Hello.")
    run = answered(chat)
    until(lambda: own.requests)
    own.fault = None

    assert own.trace_of(run)[0]["outputs"]["messages"]


def test_a_backlog_goes_in_requests_of_whole_traces_and_few_spans():
    line = sender._Line(0, [[{}] * spans for spans in (40, 60, 2, 120, 3)])

    assert [list(map(len, line.take_batch())) for _ in range(4)] == [[40, 60], [2], [120], [3]]


def test_a_trace_too_large_for_one_request_arrives_in_several(chat, model, own, monkeypatch):
    monkeypatch.setattr(sender, "BYTES_PER_REQUEST", 1)
    model.calls("find_my_tickets")
    model.says("Hello.")
    answered(chat)
    until(lambda: sender.flush(0))

    assert len(own.requests) == len(own.spans) == 4


def test_a_stopping_process_tries_its_last_traces_and_does_not_wait_for_them(chat, model, own, monkeypatch):
    async def stop():
        await Host("sample", seconds_per_run=1, most_per_workspace=1).stop(grace=0)

    monkeypatch.setattr(clients, "SECONDS_PER_REQUEST", 3600)
    monkeypatch.setattr(sender, "GATHERING_SECONDS", 3600)
    own.fault = "hang"
    model.says("Hello.")
    answered(chat)
    run_async(stop())

    until(lambda: own.requests)
    assert not own.spans
    assert {thread.daemon for thread in threading.enumerate() if thread.name == "traces"} == {True}
