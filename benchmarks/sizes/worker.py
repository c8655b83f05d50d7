"""Calls of the REST API whose result comes from the worker."""

import uuid
from contextlib import closing
from functools import partial

from aiohttp import web

from benchmarks.sizes.jobs import Job, Runs, repeating, sample, words
from benchmarks.sizes.sites import Site
from tests.knowledge.sources.samples import pdf
from tests.support.backend import Backend, Received
from tests.support.install import RemoteDesk
from tests.support.model import Reply
from tests.support.waiting import until


def _automate(site: Site) -> Runs:
    """There are as many SLA policies as rules, and only the last of each fits."""

    def until_raised() -> None:
        ticket_id = _open_ticket(desk)
        until(lambda: desk.api("GET", f"tickets/{ticket_id}/")["priority"] == "high")
        assert "Policy 0" in str(desk.api("GET", f"tickets/{ticket_id}/sla/"))

    desk = site.new_desk()
    for left in reversed(range(site.size("rules"))):
        conditions = [{"fact": "subject", "operator": "contains", "value": uuid.uuid4().hex}] if left else []
        rule = {"when": "opened", "all_of": conditions, "steps": [{"action": "priority", "value": "high"}]}
        desk.api("POST", "rules/", json={"name": f"Rule {left}", **rule})
        timed = {"when": "unanswered", "minutes": 600 + left}
        desk.api("POST", "rules/", json={"name": f"Timed rule {left}", **rule, **timed})
        policy = {"priorities": ["low"] if left else [], "first_reply_minutes": 60, "in_business_hours": False}
        desk.api("POST", "sla-policies/", json={"name": f"Policy {left}", **policy})
    while True:
        yield until_raised


def _deliver(site: Site) -> Runs:
    def until_delivered() -> None:
        receiver.received.clear()
        _open_ticket(desk)
        until(lambda: len(receiver.received) == site.size("webhooks"))

    desk = site.new_desk()
    with Backend() as receiver:
        for number in range(site.size("webhooks")):
            desk.api("POST", "webhooks/", json={"url": f"{receiver.url}/{number}", "types": ["ticket.created"]})
        while True:
            yield until_delivered


def _approve(site: Site) -> Runs:
    def until_done(action_id: str) -> None:
        site.desk.api("POST", f"actions/{action_id}/decision/", json={"decision": "approve"})
        chat.wait_for("action", id=action_id, state="done")

    name = f"refund_{uuid.uuid4().hex[:8]}"
    with Backend() as backend, closing(site.desk.chat("customer2")) as chat:
        parameters = {"type": "object", "properties": {"order": {"type": "string"}}}
        tool = {"name": name, "description": words(25), "parameters": parameters, "policy": "approve"}
        site.desk.api("POST", "tools/", json=tool | {"url": backend.url, "method": "POST", "quick_action": True})
        while True:
            chat.act(name, order=uuid.uuid4().hex)
            yield partial(until_done, chat.wait_for("action", state="pending")["id"])


def _review(site: Site) -> None:
    site.model.always(Reply(calls=[("answer", {"sentiment": "positive", "language": "en"})]))
    review = site.desk.api("POST", "reviews/", json={"author": words(2), "text": words(40)})
    until(lambda: site.desk.api("GET", f"reviews/{review['id']}/")["reply"], 60)


def _triage(site: Site) -> Runs:
    def until_done(ticket_ids: list[str]) -> None:
        path = f"jobs/{site.desk.api('POST', 'triage/', json={'tickets': ticket_ids})['id']}/"
        job = until(lambda: (found := site.desk.api("GET", path))["finished_at"] and found, 120)
        assert (job["done"], job["failed"]) == (len(ticket_ids), 0), job

    category = site.desk.api("GET", "triage/settings/")["categories"][0]["name"]
    found = {"summary": words(8), "category": category, "urgency": 3, "sentiment": "neutral", "language": "en"}
    site.model.always(Reply(calls=[("answer", found)]))
    for tickets in site.batches():
        yield partial(until_done, list(tickets))


def _replay_cases(site: Site) -> None:
    site.model.always(sample("answer", 30))
    path = f"bench/replays/{site.desk.api('POST', 'bench/replays/', json={'sides': ['live']})['id']}/"
    until(lambda: not site.desk.api("GET", path)["is_running"], 120)
    assert site.desk.api("GET", path)["scores"]["live"]["passed"] == site.size("cases")


def _upload(site: Site) -> Runs:
    def until_searchable(content: bytes, last_word: str) -> None:
        files = {"file": (f"{uuid.uuid4()}.pdf", content)}
        item = site.desk.api("POST", "sources/files/", files=files, data={"publish": "true"})
        article_id = until(lambda: _article_of(site.desk, item["id"]), 120)
        assert article_id in str(site.desk.api("GET", f"articles/search/?q={last_word}"))

    while True:
        pages = ([(16, words(4)), *((11, words(12)) for _ in range(25))] for _ in range(site.size("pages") - 1))
        last_word = uuid.uuid4().hex[:12]
        yield partial(until_searchable, pdf(*pages, [(11, last_word)]), last_word)


def _crawl(site: Site) -> Runs:
    def serve(request: Received) -> web.Response:
        if not request.target.endswith("/"):
            return web.Response(status=404)
        folder = request.target.split("/")[1]
        links = "".join(f'<a href="/{folder}/{number}/">More</a>' for number in range(1, site.size("web pages")))
        page = f"<nav>{links}</nav><main><h1>{words(6)}</h1><p>{words(250)}</p></main>"
        return web.Response(text=page, content_type="text/html")

    def until_read() -> None:
        address = f"{server.url}/{uuid.uuid4().hex}/"
        source = site.desk.api("POST", "sources/", json={"url": address, "method": "links", "publish": True})["id"]
        until(lambda: site.desk.api("GET", f"sources/{source}/")["finished_at"], 120)
        read = site.desk.listed(f"source-items/?source={source}&limit=200")
        assert sum(bool(item["article"]) for item in read) == site.size("web pages")

    with Backend() as server:
        server.answer = serve
        while True:
            yield until_read


def _open_ticket(desk: RemoteDesk) -> str:
    ticket = {"subject": words(5), "body": words(60), "contact": {"email": "sample@customer.example"}}
    return desk.api("POST", "tickets/", json=ticket)["id"]


def _article_of(desk: RemoteDesk, item_id: str) -> str | None:
    item = desk.api("GET", f"source-items/{item_id}/")
    assert not item["cause"], item["cause"]
    return item["article"]


JOBS = (
    Job("a new ticket, until rules and SLAs have run", "rules", _automate),
    Job("a new ticket, until webhooks have it", "webhooks", _deliver),
    Job("approving an action, until its receipt", "actions", _approve),
    Job("a review, until it has a reply", "entries", repeating(_review)),
    Job("triaging tickets", "tickets at once", _triage),
    Job("replaying the test cases", "cases", repeating(_replay_cases)),
    Job("a PDF, until words find it", "pages", _upload),
    Job("crawling a site", "web pages", _crawl),
)
