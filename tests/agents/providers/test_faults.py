"""A fault means the same whoever the provider is, and only we retry it."""

import httpx2
import pytest
from langchain_core.messages import AIMessage

from agents.llm import answers, calls, errors
from agents.llm.choices import ModelChoice
from agents.llm.exchange import Exchange
from tests.support.model import Reply
from tests.support.providers import wire

CHOICE = ModelChoice("openai", "sample", "", "")


def test_a_rate_limit_and_a_cut_stream_are_tried_again_after_the_pause_asked_for(chat, model, pauses):
    model.fails(429, "Slow down")
    model.says("It ships on Mon", finish=None)
    model.says("It ships on Tuesday.")

    assert chat.ask("When?") == "It ships on Tuesday."
    assert wire.RETRY_AFTER <= pauses[0] <= 1.25 * wire.RETRY_AFTER
    assert (len(pauses), len(chat.of_type("reset"))) == (2, 1)


def test_no_sdk_retries_or_follows_a_redirect(desk, model, failure):
    desk.use_model(model, **model.fields, retries=0)
    for tries, reply in enumerate([Reply(status=429), Reply(status=500), Reply(raw=b"", status=307)], 1):
        model.always(reply)

        assert f"answered {reply.status}" in failure(desk)
        assert len(model.headers) == tries


def test_a_token_limit_and_a_bad_key_are_final(desk, model, failure):
    model.says("It ships on", finish="length")
    assert "cut off at its token limit" in failure(desk)

    model.key = "another"
    error = failure(desk)
    assert model.unscripted.pop().replace(wire.KEY, "[key]") in error
    assert len(model.headers) == 2


@pytest.mark.parametrize("kind", ["azure", "responses", "anthropic", "gemini"])
def test_a_content_filter_is_named_and_final(desk, model, failure):
    model.then(wire.Filtered())

    assert "content filter" in failure(desk)


@pytest.mark.parametrize(
    "ending",
    [
        {"finish_reason": "CONTINUATION"},
        {"finish_reason": "ESCALATION"},
        {"stop_reason": "schema_enforcement_failed"},
        {"status": "incomplete", "incomplete_details": {"reason": "reasoning_deadline_exceeded"}},
        {"done_reason": "a_reason_yet_to_be_invented"},
    ],
)
def test_an_answer_is_whole_only_for_a_reason_that_says_so(ending):
    with pytest.raises(errors.RunFailed):
        answers.checked(AIMessage("Your refund is", response_metadata=ending), CHOICE)


@pytest.mark.parametrize(
    ("status", "said", "fault"),
    [
        (429, "Rate limit reached for gpt-4o on tokens per min (TPM): Limit 30000, Used 29000", errors.Throttled),
        (429, "Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 30601", errors.RunFailed),
        (429, "Quota exceeded for metric: generate_content_free_tier_requests, limit: 0", errors.RunFailed),
        (429, {"details": {"error_code": "enforced_spend_limit_reached"}}, errors.RunFailed),
        (429, {"code": "project_spend_limit_exceeded"}, errors.RunFailed),
        (429, {"code": "credit_balance_exhausted"}, errors.RunFailed),
        (429, "Your project has exceeded its monthly spending cap.", errors.RunFailed),
        (429, "Your prepayment credits are depleted.", errors.RunFailed),
        (400, "input length and `max_tokens` exceed context limit: 199759 + 8192 > 200000", errors.TooLong),
    ],
)
def test_only_a_limit_that_waiting_cures_is_waited_for(status, said, fault):
    refused = Exchange(print, refusal=httpx2.Response(status, json={"error": {"message": said}}))

    assert type(errors.judged(ValueError(), refused, CHOICE)) is fault


@pytest.mark.parametrize(
    ("status", "verdict", "fault"), [(429, "false", errors.RunFailed), (400, "true", errors.Passing)]
)
def test_a_providers_own_verdict_on_retrying_outranks_its_status(status, verdict, fault):
    refused = Exchange(print, refusal=httpx2.Response(status, headers={"x-should-retry": verdict}))

    assert type(errors.judged(ValueError(), refused, CHOICE)) is fault


@pytest.mark.parametrize(("period", "seconds"), [("Minute", 7), ("Day", 3600)])
def test_geminis_short_delay_is_not_believed_of_a_days_quota(period, seconds):
    details = [{"violations": [{"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel"}]}, {"retryDelay": "7s"}]
    refused = Exchange(print, refusal=httpx2.Response(429, json={"error": {"details": details}}))

    assert errors.judged(ValueError(), refused, CHOICE).retry_after == seconds


def test_a_chat_does_not_wait_for_ollamas_weekly_limit():
    refused = Exchange(print, refusal=httpx2.Response(429, json={"error": "you have reached your weekly usage limit"}))

    assert errors.judged(ValueError(), refused, CHOICE).retry_after > calls.LONGEST_PAUSE_SECONDS
