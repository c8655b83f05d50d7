"""What is asked of a desk. Each turn asks for something else of the same kind, where there is anything else."""

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial

import httpx2

from benchmarks.desk_install import Desk
from benchmarks.desk_words import HAN, NAMES, WORDS
from benchmarks.peers.helpdesk import Helpdesk

LIST, REPORT = "open tickets, whole page", "a year's report"

_VIEWS = ("mine", "unassigned", "at-risk", "agent", "approval", "snoozed", "done", "all")
_REPORTS = ("volume", "resolutions", "times", "sla", "ratings", "handoffs", "members", "cost")
_COMPARED_SEARCHES = {
    "the commonest words": lambda turn: WORDS[turn % 5],
    "a word in one ticket in 100": lambda turn: WORDS[1300 + turn],
    "a rare word": lambda turn: WORDS[-1 - turn],
}
_OTHER_SEARCHES = {
    "an absent word": lambda turn: f"zzz{turn}",
    "one letter": lambda turn: WORDS[turn % 65][0],
    "a common word and a rare one": lambda turn: f"{WORDS[0]} {WORDS[-1 - turn]}",
    "three words": lambda turn: f"{WORDS[turn]} {WORDS[100 + turn]} {WORDS[300 + turn]}",
    "common words that seldom meet": lambda turn: f"{HAN[turn % 5]} {WORDS[turn % 5]}",
    "two Chinese characters": lambda turn: HAN[turn] + HAN[turn + 1],
    "a contact's name": lambda turn: f"{NAMES[turn]} {NAMES[turn + 1]}",
}
_SUBJECT, _BODY = "A new ticket", " ".join(WORDS[::2500])
_strangers = (f"new{each}@customer.example" for each in itertools.count(int(datetime.now(UTC).timestamp()) * 1000))


@dataclass(frozen=True)
class Request:
    name: str
    ours: Callable[[Desk, int], httpx2.Response]
    theirs: Callable[[Helpdesk, int], httpx2.Response] | None = None
    # Whether the server must write each row of the list anew, as for the first member to see it.
    is_first_sight: bool = False


def compared(tickets: int) -> Iterator[Request]:
    """`tickets` is how many the peer has."""
    whole_list = Request(LIST, lambda desk, turn: desk.page(""), lambda peer, turn: peer.tickets())
    yield from (whole_list, _at_first_sight(whole_list))
    yield Request("open tickets, in the console", lambda desk, turn: desk.part("list/"), lambda peer, _: peer.tickets())
    for name, words in _COMPARED_SEARCHES.items():
        yield _search(name, words, lambda peer, turn, words=words: peer.tickets(q=words(turn)))
    yield _ticket("a ticket, whole page", Desk.page, tickets)
    yield _at_first_sight(_ticket("a ticket, whole page", Desk.page, tickets, seed="other"))
    yield _ticket("a ticket, in the console", Desk.part, tickets)
    yield Request(
        "REST: create a ticket",
        lambda desk, turn: desk.api(
            "POST", json={"subject": _SUBJECT, "body": _BODY, "contact": {"email": next(_strangers)}}
        ),
        lambda peer, turn: peer.create(_SUBJECT, _BODY, next(_strangers)),
    )


def others() -> Iterator[Request]:
    for view in _VIEWS:
        yield Request(f"list: {view}", lambda desk, turn, view=view: desk.part("list/", view=view))
    yield Request("counts", lambda desk, turn: desk.part("counts/"))
    for name, words in _OTHER_SEARCHES.items():
        yield _search(name, words)
    yield Request("contacts, whole page", lambda desk, turn: desk.page("contacts/"))
    yield Request("contacts: a name", lambda desk, turn: desk.part("contacts/", q=NAMES[10 * turn]))
    yield Request("contacts: a word that all have", lambda desk, turn: desk.part("contacts/", q="example"))
    yield Request("today, whole page", lambda desk, turn: desk.page("today/"))
    for report in _REPORTS:
        yield Request(f"{REPORT}: {report}", partial(_of_a_year, report))
    yield Request(f"{REPORT}: times, by day", partial(_of_a_year, "times", by="day"))
    yield Request(f"{REPORT}: times, of one channel", partial(_of_a_year, "times", by="week", channel="chat"))
    yield Request(f"{REPORT}: behind a median", partial(_of_a_year, "tickets", figure="resolution_team_median"))
    yield Request("REST: list", lambda desk, turn: desk.api("GET"))
    yield Request("REST: list the open", lambda desk, turn: desk.api("GET", params={"status": "open"}))
    for name, words in _COMPARED_SEARCHES.items():
        yield Request(f"REST: search {name}", lambda desk, turn, w=words: desk.api("GET", params={"q": w(turn)}))


def _at_first_sight(request: Request) -> Request:
    return replace(request, name=f"{request.name}, at first sight", is_first_sight=True)


def _ticket(name: str, how: Callable[[Desk, str], httpx2.Response], peers_tickets: int, seed: str = "") -> Request:
    def number(tickets: int, turn: int) -> int:
        return random.Random(f"{name}{seed}{turn}").randint(1, tickets)

    return Request(
        name,
        lambda desk, turn: how(desk, f"tickets/{number(desk.tickets, turn)}/"),
        lambda peer, turn: peer.ticket(number(peers_tickets, turn)),
    )


def _search(
    name: str, words: Callable[[int], str], theirs: Callable[[Helpdesk, int], httpx2.Response] | None = None
) -> Request:
    return Request(f"search: {name}", lambda desk, turn: desk.part("list/", q=words(turn)), theirs, is_first_sight=True)


def _of_a_year(report: str, desk: Desk, turn: int, **query: str) -> httpx2.Response:
    today = datetime.now(UTC).date()
    return desk.page(
        f"reports/{report}/", **{"from": str(today - timedelta(365 + turn % 30)), "to": str(today)}, **query
    )
