"""Calls of the REST API that have their result when they return."""

import io
import zipfile
from functools import partial
from typing import Any

from benchmarks.sizes.jobs import Job, Runs, reading, repeating, sample, words
from benchmarks.sizes.sites import Site
from tests.support.model import Reply

_READS = reading(
    "/api/v1",
    ("listing messages", "messages", "tickets/{long}/messages/", "message"),
    ("listing actions", "actions", "actions/", "action"),
    ("listing articles", "articles", "articles/", "article"),
    ("searching articles", "articles", "articles/search/?q={words} ba", "article"),
    ("listing contacts", "contacts", "contacts/", "contact"),
    ("listing runs", "entries", "runs/", "model"),
    ("listing reviews", "entries", "reviews/", "review"),
    ("listing the audit log", "entries", "audit/", "entry"),
    group="lists and searches",
)
_FILES = reading(
    "/api/v1",
    ("all tickets as CSV", "tickets", "tickets/csv/", "ticket"),
    ("all contacts as CSV", "contacts", "contacts/csv/", "contact"),
)


def _copy(site: Site) -> Runs:
    def copy() -> None:
        assert len(site.desk.listed("tickets/?limit=200&updated_since=1970-01-01T00:00:00Z")) > site.size("tickets")

    yield from (copy, copy)


def _export(site: Site) -> None:
    with zipfile.ZipFile(io.BytesIO(site.get("/api/v1/contacts/{regular}/export/").content)) as file:
        assert any(b"messagesample" in file.read(name) for name in file.namelist())


def _reply(site: Site) -> None:
    assert site.desk.api("POST", f"tickets/{site.made['long']}/messages/", json={"author": "member", "text": words(30)})


def _use_a_macro(site: Site) -> None:
    ticket = site.desk.api("POST", f"tickets/{site.made['long']}/macro/", json={"macro": site.made["macro"]})
    assert ticket["priority"] == "high"


def _publish(site: Site) -> None:
    article = {"title": sample("article", 6), "body": words(250), "published": True}
    assert site.desk.api("POST", "articles/", json=article)["published"]


def _ask(site: Site) -> None:
    site.model.always(Reply(calls=[("final_answer", {"word": "sample"})]))
    schema = {"type": "object", "properties": {"word": {"type": "string"}}}
    asked = {"question": words(12), "schema": schema, "contact": site.made["regular"]}
    assert site.desk.api("POST", "agent/ask/", json=asked)["answer"] == {"word": "sample"}


def _read_openapi(site: Site) -> Runs:
    def read() -> None:
        assert len(site.desk.api("POST", "tools/import/", json={"document": document})["operations"]) == len(paths)

    body = {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Order"}}}}
    paths = {
        f"/things{number}": {"post": {"summary": words(8), "requestBody": body, "responses": {}}}
        for number in range(site.size("operations"))
    }
    order = {"type": "object", "properties": {word: {"type": "string"} for word in words(8).split()}}
    document = {"openapi": "3.1.0", "info": {"title": "Sample"}, "paths": paths}
    document |= {"components": {"schemas": {"Order": order}}}
    while True:
        yield read


def _in_bulk(site: Site, *, merging: bool) -> Runs:
    def change(given: dict[str, Any]) -> None:
        assert len(site.desk.api("POST", "tickets/bulk/", json=given)["done"]) == site.size("tickets at once")

    for tickets in site.batches():
        what = {"merge_into": min(tickets)} if merging else {"reply": words(30), "changes": {"status": "resolved"}}
        yield partial(change, {"tickets": list(tickets), **what})


def _erase(site: Site) -> Runs:
    for contact_id in site.made["leavers"]:
        yield partial(site.desk.api, "DELETE", f"contacts/{contact_id}/")
        assert site.http.get(f"/api/v1/contacts/{contact_id}/").status_code == 404


JOBS = (
    *_READS,
    *_FILES,
    Job("every page of changed tickets", "tickets", _copy),
    Job("exporting a contact", "tickets of one customer", repeating(_export)),
    Job("erasing a contact", "tickets of one customer", _erase),
    Job("a reply", "messages", repeating(_reply)),
    Job("using a macro", "macros", repeating(_use_a_macro)),
    Job("publishing an article", "articles", repeating(_publish)),
    Job("a typed answer", "tickets of one customer", repeating(_ask)),
    Job("reading an OpenAPI file", "operations", _read_openapi),
    Job("answering and resolving tickets", "tickets at once", partial(_in_bulk, merging=False)),
    Job("merging tickets", "tickets at once", partial(_in_bulk, merging=True)),
)
