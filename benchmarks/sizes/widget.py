"""A chat's calls over HTTP."""

import os
from functools import partial
from typing import Any

from benchmarks.sizes.jobs import Job, Runs, repeating, sample, words
from benchmarks.sizes.sites import SLUG, Site
from tests.support.chat import new_token

_AT = f"/w/{SLUG}"


def _load(site: Site) -> None:
    assert site.get(f"{_AT}/widget.js").content
    assert "<script" in site.get(f"{_AT}/").text


def _as_a_regular(path: str, wanted: str, site: Site) -> None:
    assert site.post(f"{_AT}/{path}", json={"identity": site.identity("regular0")}).json()[wanted]


def _upload(site: Site) -> Runs:
    def there_and_back(content: bytes, headers: dict[str, str]) -> None:
        stored = site.post(f"{_AT}/chat/attachments/", files={"file": ("sample.bin", content)}, headers=headers).json()
        assert site.get(f"{_AT}/chat/attachments/{stored['id']}/", headers=headers).content == content

    while True:
        yield partial(there_and_back, os.urandom(1000 * site.size("kB")), _bearer(new_token(site.install.url, SLUG)))


def _sdk_history(site: Site) -> Runs:
    def read() -> None:
        assert site.get(f"{_AT}/chat/ai-sdk", headers=headers).text.count("messagesample") >= site.size("messages")

    headers = _bearer(site.token_of(site.made["chats"][0]))
    while True:
        yield read


def _sdk_turn(site: Site) -> Runs:
    def ask(message: dict[str, Any]) -> None:
        assert "answersample" in site.post(f"{_AT}/chat/ai-sdk", json={"messages": [message]}, headers=headers).text

    site.model.always(sample("answer", 30))
    while True:
        headers = _bearer(new_token(site.install.url, SLUG))
        yield partial(ask, {"role": "user", "parts": [{"type": "text", "text": words(12)}]})


def _bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


JOBS = (
    Job("its script and page", "articles", repeating(_load)),
    Job("starting a chat", "tickets of one customer", repeating(partial(_as_a_regular, "chat/", "token"))),
    Job(
        "earlier conversations",
        "tickets of one customer",
        repeating(partial(_as_a_regular, "chat/conversations/", "conversations")),
    ),
    Job("a file, up and down", "kB", _upload),
    Job("the AI SDK's history", "messages", _sdk_history),
    Job("a turn by the AI SDK", "tools", _sdk_turn),
)
