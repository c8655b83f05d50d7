"""Asking a job's model: with retries and its fallback, each try paid for from the budget and put in the ledger.

LangChain's retry and fallback middleware fix their models and counts when they are built, ignore Retry-After, and
do not cover summaries.
"""

import random
import time
from asyncio import sleep
from collections.abc import Awaitable, Callable
from typing import cast

from django.conf import settings
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage

from accounts import metrics
from accounts.database import in_database
from accounts.phrases import phrase
from agents.budget import Spend
from agents.jobs import services as jobs
from agents.llm import answers, clients, errors, exchange, prices, thinking, tokens
from agents.llm.caller import Caller
from agents.llm.choices import ModelChoice
from agents.llm.errors import Passing, RunFailed, Throttled, TooLong
from agents.models import Job, ModelCall
from agents.runs import steps
from agents.tab import OnlyReserved

Invoke = Callable[[ModelChoice, BaseChatModel], Awaitable[AIMessage]]

FIRST_PAUSE_SECONDS = 0.5
# A customer is waiting. Asked to wait longer than this, we go to the fallback or to a person.
LONGEST_PAUSE_SECONDS = 20
# LangChain reports them under the first name, or by their lifetime under the others.
_CACHE_WRITES = ("cache_creation", "ephemeral_5m_input_tokens", "ephemeral_1h_input_tokens")


async def ask(caller: Caller, job: Job, prompt_tokens: int, invoke: Invoke) -> AIMessage:
    *earlier, last = caller.models.for_job(job)
    faults = []
    for choice in earlier:
        # One that has failed is not waited on again in this run.
        if choice not in caller.failed_models:
            try:
                return await _with_retries(caller, job, choice, prompt_tokens, invoke)
            except TooLong:
                raise
            except RunFailed as fault:
                caller.failed_models.add(choice)
                faults.append(fault)
    try:
        return await _with_retries(caller, job, last, prompt_tokens, invoke)
    except RunFailed as fault:
        if not faults:
            raise
        both = phrase("%(first)s The fallback failed too. %(cause)s", first=faults[0], cause=fault)
        if throttled := [each for each in (*faults, fault) if isinstance(each, Throttled)]:
            raise Throttled(both, retry_after=throttled[0].retry_after) from None
        raise type(fault)(both) from None


async def _with_retries(caller: Caller, job: Job, choice: ModelChoice, prompt_tokens: int, invoke: Invoke) -> AIMessage:
    for retry in range(choice.retries):
        try:
            return await _once(caller, job, choice, prompt_tokens, invoke)
        except Passing as fault:
            pause = max(FIRST_PAUSE_SECONDS * 2**retry, fault.retry_after or 0)
            if pause > LONGEST_PAUSE_SECONDS:
                raise
            await sleep(pause * random.uniform(1, 1.25))
    return await _once(caller, job, choice, prompt_tokens, invoke)


async def _once(caller: Caller, job: Job, choice: ModelChoice, prompt_tokens: int, invoke: Invoke) -> AIMessage:
    is_answer = job != Job.SUMMARY
    if sum(step["kind"] != "tool" for step in caller.steps) >= settings.MODEL_CALLS_PER_RUN:
        raise RunFailed(
            phrase("The model was called %(most)s times without reaching an answer.", most=settings.MODEL_CALLS_PER_RUN)
        )
    model = await clients.chat_model(choice)
    read = tokens.at_most(prompt_tokens)
    most = caller.tab.spend_of(read + choice.max_tokens, prices.cost(choice, read, choice.max_tokens))
    await _wait_for_room(caller, most)
    call = caller.new_call()
    call.job, call.model, call.failed = job, str(choice), True
    message, billed = None, True
    with (
        steps.timed(caller.steps, "model" if is_answer else "summary", choice.name) as step,
        exchange.watching(thinking.skipped(caller.hear) if is_answer else lambda piece: None) as wire,
    ):
        try:
            message = await invoke(choice, model)
            answer = answers.checked(message, choice)
            call.failed = False
            return answer
        except Exception as error:
            fault = errors.judged(error, wire, choice)
            step["error"], billed = str(fault), errors.was_sent(error)
            if is_answer:
                caller.take_back()
            if isinstance(fault, Throttled) and not caller.tab.gives_way:
                await in_database(jobs.give_way)
            raise fault from None
        finally:
            _count(call, choice, message, wire, prompt_tokens if billed and wire.request and not wire.refusal else None)
            step.update({"call": str(call.id), "input_tokens": call.input_tokens, "output_tokens": call.output_tokens})
            if wire.request:
                caller.requests.add(call, wire.request)
            used = caller.tab.spend_of(call.input_tokens + call.output_tokens, call.cost)
            caller.tab.unused = caller.tab.unused.plus(most).plus(used, -1)
            caller.tab.calls.append(call)
            _measure(call, choice.provider)


def _measure(call: ModelCall, provider: str) -> None:
    metrics.model_calls.labels(provider, call.job, "failed" if call.failed else "answered").inc()
    metrics.model_tokens.labels(provider, "in").inc(call.input_tokens)
    metrics.model_tokens.labels(provider, "out").inc(call.output_tokens)


async def _wait_for_room(caller: Caller, most: Spend) -> None:
    until = time.monotonic() + LONGEST_PAUSE_SECONDS
    while True:
        try:
            return await in_database(_reserve, caller, most)
        except OnlyReserved:
            if time.monotonic() > until:
                raise
        # Or runs between two calls would wait on each other.
        await in_database(_settle, caller)
        await sleep(FIRST_PAUSE_SECONDS * random.uniform(1, 2))


def _settle(caller: Caller) -> None:
    caller.fence()
    caller.tab.settle()


def _reserve(caller: Caller, most: Spend) -> None:
    caller.fence()
    caller.tab.reserve(most)


def _count(
    call: ModelCall, choice: ModelChoice, message: AIMessage | None, wire: exchange.Exchange, billed_prompt: int | None
) -> None:
    """A stream that was cut off reports no usage, and is billed all the same."""
    caching = 0
    if message and (usage := message.usage_metadata) and usage["input_tokens"]:
        details = usage.get("input_token_details", {})
        reported = (
            usage["input_tokens"],
            usage["output_tokens"],
            details.get("cache_read"),
            sum(cast(int, details.get(name) or 0) for name in _CACHE_WRITES),
        )
        call.input_tokens, call.output_tokens, call.cached_tokens, caching = (
            min(max(each or 0, 0), 10**8) for each in reported
        )
    elif billed_prompt is not None:
        written = tokens.estimate([message]) if message else tokens.in_text("".join(wire.heard))
        call.input_tokens, call.output_tokens, call.estimated = billed_prompt, written, True
    call.cost = prices.cost(choice, call.input_tokens, call.output_tokens, cached=call.cached_tokens, caching=caching)
