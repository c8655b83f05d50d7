"""How a model call can fail, judged from the wire, so that it means the same for every provider."""

import re
from contextlib import suppress
from typing import Any

import httpx2
from langchain_core.exceptions import ContextOverflowError, ModelError

from accounts import retry_after
from accounts.outbound_transport import TooLarge
from accounts.phrases import phrase
from accounts.text import storable
from agents.llm.choices import ModelChoice
from agents.llm.entra import SignInFailed
from agents.llm.exchange import Exchange

_MOST_CHARACTERS = 600
_OVERFLOW = re.compile(
    r"context.{0,12}(length|size|window|limit)|prompt (is )?too long|exceeds the maximum number of tokens", re.I
)
# These also come as a 429, and no wait cures them: an empty account, a month's limit on spending, a request larger than
# a whole minute's allowance, and a model that the account's plan leaves out.
_NEVER_ALLOWED = re.compile(
    r"insufficient_quota|credit_balance_exhausted|credits are depleted"
    r"|(spend|usage)_limit_(reached|exceeded)|monthly spending cap|Request too large|limit: 0\b"
)
# Gemini's for a day, of which it asks for a pause of seconds, and those of Ollama's cloud for some hours or a week.
_LONG_QUOTA = re.compile(r'"quotaId":\s*"[^"]*PerDay|reached your (session|weekly) usage limit')
_SECONDS_AFTER_A_LONG_QUOTA = 3600


class RunFailed(Exception):
    """The agent cannot answer. The text is for members."""

    def __init__(self, text: str) -> None:
        super().__init__(storable(text)[:_MOST_CHARACTERS])


class Passing(RunFailed):
    """A fault that another try may not meet."""

    def __init__(self, text: str, *, retry_after: float | None = None) -> None:
        super().__init__(text)
        self.retry_after = retry_after


class Throttled(Passing):
    """The provider asks for fewer requests. Work that nobody is waiting for slows down, and does not fail."""


class TooLong(RunFailed):
    """The prompt does not fit the model's window."""


def judged(error: Exception, exchange: Exchange, choice: ModelChoice) -> RunFailed:
    if isinstance(error, RunFailed):
        return error
    if exchange.refusal is not None:
        return _of_refusal(exchange.refusal, error)
    for cause in _causes(error):
        if fault := _of_connection(cause):
            return fault
    said = str(error).replace(choice.api_key, "[key]") if choice.api_key else str(error)
    if not exchange.request:
        return RunFailed(phrase("The request could not be made: %(cause)s", cause=said))
    if isinstance(error, ContextOverflowError) or _OVERFLOW.search(said):
        return TooLong(said)
    if not exchange.heard and ("No generations found" in said or "html" in exchange.content_type):
        return RunFailed(phrase("The server's answer was not a stream from this provider. Check the base URL."))
    final = isinstance(error, ModelError) and not error.is_retryable
    return (RunFailed if final else Passing)(phrase("The model's answer broke off: %(cause)s", cause=said))


def was_sent(error: BaseException) -> bool:
    return not any(isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout) for cause in _causes(error))


def _of_refusal(response: httpx2.Response, error: Exception) -> RunFailed:
    status = response.status_code
    text = phrase("The model's server answered %(status)s: %(cause)s", status=status, cause=_message_in(response))
    if status in (400, 413, 422, 500) and (isinstance(error, ContextOverflowError) or _OVERFLOW.search(response.text)):
        return TooLong(text)
    pause = _retry_after(response)
    # Where OpenAI and Anthropic give their own verdict, their SDKs put it before the status.
    verdict = response.headers.get("x-should-retry")
    if _NEVER_ALLOWED.search(response.text) or (verdict == "false" and pause is None):
        return RunFailed(text)
    if verdict == "true" or status in (408, 409, 429) or status >= 500:
        return (Throttled if status in (429, 529) or pause is not None else Passing)(text, retry_after=pause)
    return RunFailed(text)


def _message_in(response: httpx2.Response) -> str:
    said: Any = response.text
    with suppress(ValueError, LookupError, AttributeError):
        said = response.json()
        said = said[0] if isinstance(said, list) else said
        said = said.get("error") or said.get("message") or said.get("detail") or said
        said = said.get("message", said)
    return " ".join(str(said).split()) or response.reason_phrase


def _retry_after(response: httpx2.Response) -> float | None:
    headers = response.headers
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    if (seconds := retry_after.seconds_in(headers)) is not None:
        return seconds
    if _LONG_QUOTA.search(response.text):
        return _SECONDS_AFTER_A_LONG_QUOTA
    # Gemini says it in the body.
    found = re.search(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"', response.text)
    return float(found[1]) if found else None


def _of_connection(error: BaseException) -> RunFailed | None:
    if isinstance(error, SignInFailed):
        return (Passing if error.may_pass else RunFailed)(str(error))
    if isinstance(error, TooLarge):
        return RunFailed(phrase("The model went on writing past the limit for one answer."))
    if isinstance(error, httpx2.TimeoutException):
        return Passing(phrase("The model's server did not answer in time."))
    if not isinstance(error, httpx2.TransportError):
        return None
    reason = str(getattr(error.__cause__, "strerror", None) or error)
    if "MOSTRADOR_OUTBOUND_ALLOW" in reason:
        return RunFailed(reason)
    return Passing(phrase("The connection to the model's server failed: %(cause)s", cause=reason))


def _causes(error: BaseException) -> list[BaseException]:
    return [error, *_causes(error.__cause__)] if error.__cause__ else [error]
