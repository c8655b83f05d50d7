"""A provider's model, through OpenAI's `/embeddings` protocol."""

import asyncio
import json
from contextlib import aclosing
from typing import Any
from uuid import UUID

import httpx2
import numpy as np

from accounts import retry_after, text
from accounts.database import in_database
from accounts.outbound_transport import Transport
from accounts.phrases import phrase
from knowledge.embedding import masking
from knowledge.embedding.vectors import Unavailable, Vectors
from knowledge.models import Space

# A customer is waiting for a query, and words alone will do.
QUERY_SECONDS, BATCH_SECONDS = 4.0, 40.0
_MOST_DIMENSIONS = 8192
_PERHAPS_TOO_MUCH = (400, 413, 422)
# In characters.
_ALWAYS_FITS = 200


async def embed(space: Space, texts: list[str], *, is_query: bool, contact_id: UUID | None) -> Vectors:
    masked = await in_database(masking.masked, texts, contact_id)
    try:
        async with asyncio.timeout(QUERY_SECONDS if is_query else BATCH_SECONDS):
            return await _as_much_as_fits(space, masked, is_query=is_query)
    except TimeoutError:
        raise Unavailable(phrase("The embedding provider did not answer in time.")) from None
    except httpx2.HTTPError as error:
        raise Unavailable(phrase("The embedding provider could not be reached: %(cause)s", cause=error)) from None


async def _as_much_as_fits(space: Space, texts: list[str], *, is_query: bool) -> Vectors:
    """Providers limit a request's texts and a text's tokens, each at a size and in words of its own."""
    response = await _post(space, texts)
    if response.is_success:
        return _vectors_in(response.content, len(texts))
    # llama.cpp says it with a 500.
    if response.status_code in _PERHAPS_TOO_MUCH or b"too large to process" in response.content:
        if half := len(texts) // 2:
            halves = (texts[:half], texts[half:])
            return np.vstack([await _as_much_as_fits(space, some, is_query=is_query) for some in halves])
        if len(texts[0]) > _ALWAYS_FITS:
            # The local model also reads only a text's start. Its words are still indexed whole.
            return await _as_much_as_fits(space, [texts[0][: len(texts[0]) * 2 // 3]], is_query=is_query)
    raise Unavailable(_cause(response, space, is_query=is_query), retry_after=retry_after.seconds_in(response.headers))


async def _post(space: Space, texts: list[str]) -> httpx2.Response:
    headers = {"Authorization": f"Bearer {space.api_key}"} if space.api_key else {}
    body = {"model": space.model, "input": texts}
    request = httpx2.Request("POST", f"{space.base_url}/embeddings", json=body, headers=headers)
    async with aclosing(await Transport().handle_async_request(request)) as response:
        await response.aread()
        return response


def _cause(response: httpx2.Response, space: Space, *, is_query: bool) -> str:
    # An error can quote its input, and a customer's words must not outlive their erasure.
    if is_query:
        return phrase("The embedding provider answered %(status)s.", status=response.status_code)
    said = response.content.decode(errors="replace")
    # Some servers repeat the key that they refused.
    said = said.replace(space.api_key, "[key]") if space.api_key else said
    return phrase(
        "The embedding provider answered %(status)s: %(cause)s",
        status=response.status_code,
        cause=text.storable(said[:300]),
    )


def _vectors_in(answer: bytes, count: int) -> Vectors:
    try:
        rows: list[dict[str, Any]] = sorted(json.loads(answer)["data"], key=lambda row: row.get("index", 0))
        vectors = np.array([row["embedding"] for row in rows], np.float32)
        if vectors.ndim == 2 and len(vectors) == count and 0 < vectors.shape[1] <= _MOST_DIMENSIONS:
            return vectors
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        pass
    raise Unavailable(phrase("The embedding provider's answer is not one vector for each text."))
