"""An MCP server's tools, over streamable HTTP. Each use is a session of its own."""

import asyncio
import importlib
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from uuid import UUID

import httpx2
from django.conf import settings

from accounts.outbound_transport import TooLarge, Transport
from accounts.phrases import phrase
from accounts.text import storable, storable_data
from agents.remote import calls
from agents.remote.calls import Call, Failed, Unanswered
from agents.results import brief

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import CallToolResult, ContentBlock

_SECONDS_TO_LIST = 15
_MOST_TOOLS = 500
# JSON-RPC's codes for a request that was turned away before any work.
_TURNED_AWAY = (-32601, -32602)


@dataclass(frozen=True)
class Listed:
    title: str
    # `description` and `parameters`: all that the model is told, so a change to either holds the tool.
    definition: dict[str, Any]


class Changed(Failed):
    def __init__(self, tool_id: UUID, definition: dict[str, Any]) -> None:
        super().__init__(phrase("This tool has changed on its server, and is held until an admin has looked at it."))
        self.tool_id, self.definition = tool_id, definition


@dataclass(frozen=True)
class McpRemote:
    url: str
    headers: dict[str, str] = field(repr=False)
    seconds: float
    name: str
    definition: dict[str, Any]
    tool_id: UUID

    @property
    def target(self) -> tuple[str, ...]:
        return self.url, self.name, json.dumps(self.definition, sort_keys=True)

    def check(self, arguments: dict[str, Any]) -> None:
        """They travel as JSON, so there is nothing more to refuse."""

    async def send(self, call: Call) -> Any:
        sent, result = False, None
        try:
            async with _session(self.url, self.headers | call.headers, self.seconds) as client:
                now = (await _listed(client)).get(self.name)
                if not now or now.definition != self.definition:
                    raise Changed(self.tool_id, now.definition if now else {})
                sent = True
                result = await client.call_tool(self.name, call.arguments)
        except Exception as error:
            # Once there is a result, a fault in closing the session changes nothing.
            if result is None:
                raise _failure(error, self.seconds, sent=sent) from None
        return _content(result)


async def list_tools(url: str, headers: dict[str, str]) -> dict[str, Listed]:
    try:
        async with _session(url, headers, _SECONDS_TO_LIST) as client:
            return await _listed(client)
    except Exception as error:
        raise _failure(error, _SECONDS_TO_LIST, sent=False) from None


@asynccontextmanager
async def _session(url: str, headers: dict[str, str], seconds: float) -> AsyncIterator["Client"]:
    # The SDK takes half a second to import, which an install with no MCP server never spends.
    sdk = await asyncio.to_thread(importlib.import_module, "mcp")
    from mcp.client.streamable_http import streamable_http_client

    async def name_a_refusal(response: httpx2.Response) -> None:
        if response.status_code in (401, 403):
            raise Failed(phrase("The MCP server answered %(status)s. Check its headers.", status=response.status_code))

    transport = Transport(most_bytes=settings.TOOL_RESPONSE_BYTES)
    http = httpx2.AsyncClient(
        transport=transport, headers=headers, timeout=None, event_hooks={"response": [name_a_refusal]}
    )
    # The SDK's own bound on an event would override the operator's, which the transport keeps.
    streams = streamable_http_client(url, http_client=http, max_sse_event_size=None)
    async with asyncio.timeout(seconds), sdk.Client(streams, cache=None, validate_tool_results=False) as client:
        yield client


async def _listed(client: "Client") -> dict[str, Listed]:
    from mcp import MCPError

    found: dict[str, Listed] = {}
    cursors: list[str | None] = [None]
    while len(found) < _MOST_TOOLS:
        try:
            page = await client.list_tools(cursor=cursors[-1])
        except MCPError as error:
            if cursors[-1] == "" and error.code in _TURNED_AWAY:
                break
            raise
        for tool in page.tools[:_MOST_TOOLS]:
            parameters = {"type": "object", "properties": {}} | tool.input_schema
            definition = {"description": (tool.description or tool.name)[:4000], "parameters": parameters}
            found[storable(tool.name)[:200]] = Listed(storable(tool.title or "")[:100], storable_data(definition))
        # An empty cursor is a cursor. A server that means the end by it refuses it, or gives its first page again.
        if page.next_cursor in cursors:
            break
        cursors.append(page.next_cursor)
    return found


def _content(result: "CallToolResult") -> Any:
    text = "\n".join(map(_text_of, result.content))
    if result.is_error:
        raise calls.Broke(brief(text) or phrase("The tool reported an error."))
    # SDKs wrap a plain text as {"result": text}, and the text is often JSON.
    if result.structured_content not in (None, {"result": text}):
        return result.structured_content
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return text


def _text_of(block: "ContentBlock") -> str:
    if block.type == "text":
        return block.text
    if block.type == "resource_link":
        return f"{block.title or block.name}: {block.uri}"
    if block.type == "resource" and hasattr(block.resource, "text"):
        return block.resource.text
    return f"[{block.type}, not shown]"


def _failure(error: BaseException, seconds: float, *, sent: bool) -> Failed | Unanswered:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, Failed):
        return error
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout) and not sent:
        return calls.unreachable(error)
    if isinstance(error, TimeoutError):
        why = phrase("The MCP server did not answer within %(seconds)s seconds.", seconds=f"{seconds:g}")
    elif isinstance(error, TooLarge):
        why = phrase(
            "The MCP server's answer was over %(most)s bytes, and was not read.",
            most=f"{settings.TOOL_RESPONSE_BYTES:,}",
        )
    else:
        why = phrase("The MCP server failed: %(cause)s", cause=storable(str(error))[:300] or type(error).__name__)
    return Unanswered(why) if sent and getattr(error, "code", None) not in _TURNED_AWAY else Failed(why)
