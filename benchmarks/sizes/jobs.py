"""What a job is, and the usual size of each thing that grows."""

import random
from collections.abc import Callable, Generator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from benchmarks.desk_words import WORDS, ZIPF

if TYPE_CHECKING:
    from benchmarks.sizes.sites import Site

USUAL = {
    "tickets": 1000,
    # Each has one of the tickets.
    "contacts": 1000,
    "tickets of one customer": 50,
    "tickets at once": 10,
    "messages": 500,
    "articles": 100,
    "actions": 500,
    "entries": 1000,
    "members": 5,
    "tools": 5,
    "macros": 50,
    "cases": 5,
    "rules": 5,
    "webhooks": 2,
    "operations": 100,
    "mails": 2,
    "pages": 50,
    "web pages": 10,
    "words": 10_000,
    "kB": 1000,
}

# It fails unless it got its result.
Run = Callable[[], object]
# What a job does between its yields is not timed.
Runs = Generator[Run, None, None]

_random = random.Random(0)


class Job(NamedTuple):
    name: str
    grows: str
    runs: Callable[["Site"], Runs]
    # Jobs that share a row of the table, unless they are asked for by name.
    group: str = ""


def repeating(run: Callable[["Site"], object]) -> Callable[["Site"], Runs]:
    def runs(site: "Site") -> Runs:
        while True:
            yield partial(run, site)

    return runs


def reading(at: str, *rows: tuple[str, str, str, str], group: str = "") -> list[Job]:
    """Each row has a name, what grows, a path under `at`, and the kind of `sample` that the answer must show."""
    return [
        Job(name, grows, repeating(partial(_read, f"{at}/{path}", f"{kind}sample")), group)
        for name, grows, path, kind in rows
    ]


def sample(kind: str, count: int) -> str:
    """Words by which a page can be seen to show something of this kind."""
    return f"{kind}sample {words(count)}"


def words(count: int) -> str:
    return " ".join(_random.choices(WORDS, cum_weights=ZIPF, k=count))


def _read(path: str, wanted: str, site: "Site") -> None:
    assert wanted in site.get(path.replace("{words}", words(4))).text.lower(), f"{path} does not show {wanted}"
