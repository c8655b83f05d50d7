"""Not every server that speaks OpenAI's protocol takes OpenAI's requests. Its first refusal says how to ask it."""

import json
import re
from collections.abc import Iterator
from typing import Any

import httpx2

from agents.llm import exchange

_NO_SUCH_FIELD = re.compile("extra_forbidden|Unrecognized request argument")
# Azure keeps some models from its stable API version, and names the first that has them.
_LATER_VERSION = re.compile(r"enabled only for api versions (\d{4}-\d\d-\d\d(?:-preview)?)")
_VERSION = "api-version="
# A server could name another version each time.
_MOST_DISPUTES = 6


class CompatibleTransport(exchange.ModelTransport):
    _disputed: frozenset[str] = frozenset()

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        known = self._disputed
        response = await super().handle_async_request(await _mended(request, known) if known else request)
        may_mend = response.status_code in (400, 422) and len(known) < _MOST_DISPUTES
        if not (may_mend and (new := {*_disputed_in(response.text)} - known)):
            return response
        self._disputed |= new
        exchange.current().refusal = None
        return await self.handle_async_request(request)


def _disputed_in(refusal: str) -> Iterator[str]:
    if _NO_SUCH_FIELD.search(refusal):
        yield from (field for field in ("max_completion_tokens", "stream_options") if field in refusal)
    if "reasoning_content" in refusal:
        yield "reasoning_content"
    if later := _LATER_VERSION.search(refusal):
        yield _VERSION + later[1]


async def _mended(request: httpx2.Request, disputed: frozenset[str]) -> httpx2.Request:
    given: dict[str, Any] = json.loads(await request.aread())
    body = {field: value for field, value in given.items() if field not in disputed}
    if "max_completion_tokens" in disputed:
        body["max_tokens"] = given.get("max_completion_tokens")
    if "reasoning_content" in disputed:
        # DeepSeek wants its reasoning back, which we do not keep. It takes a space, though not an empty text.
        for message in body.get("messages", []):
            message |= {"reasoning_content": " "} if message["role"] == "assistant" else {}
    headers = {name: value for name, value in request.headers.items() if name != "content-length"}
    url = request.url
    if versions := [each.removeprefix(_VERSION) for each in disputed if each.startswith(_VERSION)]:
        url = url.copy_set_param("api-version", max(versions))
    return httpx2.Request(request.method, url, headers=headers, json=body)
