"""The usage page, and a run's."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agents.models import ModelCall
from agents.tracing import sender
from tests.support.langsmith import LangSmith
from tests.web.console.reading import HOSTILE, words


def answer(desk, chat, text="Hi"):
    chat.send(text)
    run = chat.answer()["run"]
    desk.wait_until_idle()
    return run


def test_an_unknown_price_is_said_and_pages_take_the_same_few_queries(desk, chat, model, owner):
    def read(path):
        with CaptureQueriesContext(connection) as queries:
            return words(owner.get(path)), len(queries)

    model.always("Hello.")
    paths = ["settings/usage/", f"runs/{answer(desk, chat)}/", "tickets/1/"]
    owner.get()
    texts, few = zip(*map(read, paths), strict=True)
    assert all("Price unknown" in text and "$0" not in text for text in texts)
    assert "Tokens today 120 Capped at 5,000,000" in texts[0]

    desk.use_model(model, input_price=1000, output_price=1000)
    for each in (chat, desk.chat()):
        answer(desk, each)
    texts, more = zip(*map(read, paths), strict=True)
    assert "$0.24 + unknown" in texts[0]
    assert "$0.12 + unknown" in texts[2]
    assert few[:2] == more[:2] == (19, 15)


@pytest.mark.parametrize(("cap", "price"), [("monthly_cap", 1000), ("monthly_token_cap", None)])
def test_a_banner_stands_from_a_caps_first_refusal_until_it_is_raised(desk, chat, model, owner, teammate, cap, price):
    desk.use_model(model, input_price=price, output_price=price)
    assert owner.post("settings/usage/caps/", **{cap: "-1"}).json()["field"] == cap
    owner.post("settings/usage/caps/", **{cap: "1"})
    chat.send("Hi")
    chat.wait_for("handler")

    assert "A limit has stopped the agent" in teammate.fetch("stopped/").text
    owner.post("settings/usage/caps/", **{cap: "100000"})
    assert words(teammate.fetch("stopped/")) == ""


def test_a_viewer_reads_what_was_sent_and_opens_the_trace_but_cannot_rate(
    desk, chat, model, console_of, owner, monkeypatch
):
    monkeypatch.setattr(sender, "GATHERING_SECONDS", 0)
    viewer = console_of(desk.add_member("viewer"))
    model.says("Hello.")
    with LangSmith() as langsmith:
        owner.post("settings/tracing/save/", mode="own", project="desk", endpoint=langsmith.url, api_key="lsv2-sample")
        langsmith.trace_of(run := answer(desk, chat, f"I am ana@customer.example {HOSTILE}"))
        assert "/r/" in viewer.post(f"runs/{run}/trace/").headers["HX-Redirect"]
    call = f"model-calls/{desk.rows(ModelCall)[0].id}/"

    assert "Open the trace" in viewer.get(f"runs/{run}/").text
    assert "I am [EMAIL_1] &lt;img" in viewer.fetch(call).text
    assert json.loads(viewer.get(f"{call}body/").text) == model.requests[0]
    assert viewer.post(f"runs/{run}/rating/", rating="up").status_code == 403
    assert "Good answer" not in viewer.get("tickets/1/").text
