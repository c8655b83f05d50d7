"""A member's pages, beside the inbox and the ticket that `benchmarks.desk` times."""

from functools import partial

from benchmarks.sizes.jobs import Job, Runs, reading, sample, words
from benchmarks.sizes.sites import SLUG, Site
from tests.support.waiting import until

_AT = f"/console/{SLUG}"
_PAGES = reading(
    _AT,
    ("the log of actions", "actions", "actions/", "action"),
    ("contacts", "contacts", "contacts/", "contact"),
    ("a contact", "tickets of one customer", "contacts/{regular}/", "ticket"),
    ("articles", "articles", "knowledge/", "article"),
    ("an article's editor", "articles", "knowledge/articles/{article_id}/", "article"),
    ("collections", "articles", "knowledge/collections/", "collection"),
    ("gaps", "entries", "knowledge/gaps/", "question"),
    ("the composer's macros", "macros", "composer/macros/", "macro"),
    ("macros", "macros", "settings/macros/", "macro"),
    ("members", "members", "settings/members/", "member"),
    ("tools", "tools", "settings/tools/", "tool"),
    ("test cases", "cases", "bench/", "case"),
    ("notifications", "entries", "notifications/", "ticket"),
    ("reviews", "entries", "reviews/", "review"),
    ("a run", "entries", "runs/{run}/", "ticket"),
    ("a webhook's log", "entries", "settings/webhooks/{webhook}/", "webhook"),
    ("model use", "entries", "settings/usage/", "model"),
    group="other lists and pages",
)


def _decide(site: Site) -> Runs:
    while True:
        (action,) = site.desk.api("GET", "actions/?state=pending&limit=1")["results"]
        yield partial(site.post, f"{_AT}/actions/{action['id']}/decision/", data={"decision": "reject"})
        assert site.desk.api("GET", f"actions/{action['id']}/")["state"] == "rejected"


def _tag(site: Site) -> Runs:
    for tickets in site.batches():
        named = " ".join(map(str, tickets.values()))
        yield partial(site.post, f"{_AT}/bulk/act/", data={"action": "tag", "value": "sample", "tickets": named})
        assert site.desk.api("GET", f"tickets/{max(tickets)}/")["tags"]


def _ask_the_copilot(site: Site) -> Runs:
    def ask(answer: str) -> None:
        site.model.always(answer)
        site.post(_AT + "/tickets/{long_number}/copilot/ask/", data={"kind": "chat", "question": words(8)})
        until(lambda: answer in site.get(_AT + "/tickets/{long_number}/copilot/").text, 60)

    while True:
        yield partial(ask, words(20))


def _play(site: Site) -> Runs:
    def say() -> None:
        assert "answersample" in site.post(f"{_AT}/playground/say/", data={"message": words(12)}).text

    site.model.always(sample("answer", 30))
    while True:
        site.post(f"{_AT}/playground/restart/")
        yield say


JOBS = (
    *reading(
        _AT,
        ("approvals", "actions", "approvals/", "action"),
        ("the audit log", "entries", "settings/audit/", "entry"),
        ("the audit log as CSV", "entries", "settings/audit/export/", "entry"),
    ),
    *_PAGES,
    Job("rejecting an action", "actions", _decide),
    Job("tagging tickets", "tickets at once", _tag),
    Job("the copilot's answer", "messages", _ask_the_copilot),
    Job("an answer in the playground", "tools", _play),
)
