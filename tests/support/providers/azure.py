"""Azure OpenAI: OpenAI's protocol at its own paths, with its content filter's chunks."""

from aiohttp import web

from tests.support.providers import openai, wire
from tests.support.providers.wire import require

_SAFE = {"hate": {"filtered": False, "severity": "safe"}}
_BLANK = {"id": "", "object": "", "created": 0, "model": ""}


def read(http, body, script):
    sent = [http.headers[name] for name in ("api-key", "Authorization") if name in http.headers]
    accepted = http.headers.get("api-key") == script.key or sent == [f"Bearer {script.token}"]
    require(len(sent) == 1 and accepted, "Access denied due to invalid subscription key.", 401)
    if http.path == "/openai/v1/chat/completions":
        require("api-version" not in http.query, "API version not supported")
    else:
        require(http.path == f"/openai/deployments/{script.name}/chat/completions", "DeploymentNotFound", 404)
        require(http.query.get("api-version", "") >= "2024-09-01", "Resource not found", 404)
        is_too_early = script.name == "o4-mini" and http.query["api-version"] < "2024-12-01"
        require(not is_too_early, "Model o4-mini is enabled only for api versions 2024-12-01-preview and later")
    return openai.read_body(body)


def events(reply, request):
    chunks = list(openai.events(reply, request))
    yield wire.sse(_BLANK | {"choices": [], "prompt_filter_results": [{"content_filter_results": _SAFE}]})
    yield from chunks[:3]
    yield wire.sse(_BLANK | {"choices": [{"index": 0, "finish_reason": None, "content_filter_results": _SAFE}]})
    yield from chunks[3:]


def refusal(status, message):
    headers = {"retry-after-ms": str(1000 * wire.RETRY_AFTER)} if status == 429 else {}
    return web.json_response({"error": {"code": str(status), "message": message}}, status=status, headers=headers)
