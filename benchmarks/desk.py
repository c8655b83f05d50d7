"""The desk beside django-helpdesk at 100,000 tickets, and beside itself at 1,000,000 with 1,000 other workspaces.

Usage: .venv/bin/python -m benchmarks.desk [--keep FOLDER] [--large 0] [--no-peer] [--only WORD]

All the servers run at once, on the same Python, and one client asks each in turn, one request at a time. A time is
the median, until the last byte of what the browser waits for. Styles and scripts are taken to be in its cache.

The peer holds the same tickets and messages on the same PostgreSQL. About one ticket in 40 is open.

- Open tickets: our inbox with 40 rows, against its page and the request that brings its 25 rows.
- Search: ours reads all messages and marks the matches. It reads the first message, again in two requests.
- A ticket: four messages. Our whole page has the list beside it too.
- "In the console" is a click in our open inbox, which fetches only that part. The peer always loads a page.
- We keep the rows of the list that we wrote lately. "At first sight", and in each search, none is kept.
- Create: by token, for a new address. The peer words its mail but sends none; we index the ticket for search.
"""

import argparse
import contextlib
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import httpx2
from rich.console import Console
from rich.table import Table

from benchmarks import desk_install, desk_requests
from benchmarks.peers import helpdesk

_USUAL, _LARGE, _PEER = "usual", "large", "peer"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tickets", type=int, default=100_000)
    parser.add_argument("--large", type=int, default=1_000_000, help="tickets in the large desk, or 0 for none")
    parser.add_argument("--neighbours", type=int, default=1000, help="workspaces of 100 tickets beside the large desk")
    parser.add_argument("--repeats", type=int, default=21)
    parser.add_argument("--no-peer", action="store_true")
    parser.add_argument("--only", default="", help="a pattern for the requests' names")
    parser.add_argument("--keep", type=Path, help="a folder, so that the desks are filled only once")
    options = parser.parse_args()
    sizes = {_USUAL: (options.tickets, 0)} | ({_LARGE: (options.large, options.neighbours)} if options.large else {})
    table = Table("request", "rows", helpdesk.NAME, f"ours, {options.tickets:,}", "÷ peer", "ours, large", "÷ ours")
    large = {}
    with contextlib.ExitStack() as stack:
        parent = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
        folders = {side: desk_install.filled(parent, *size) for side, size in sizes.items()}
        desks = {side: stack.enter_context(desk_install.running(folders[side], sizes[side][0])) for side in sizes}
        peer = None if options.no_peer else stack.enter_context(helpdesk.running(desks[_USUAL].install))
        for request in (*desk_requests.compared(options.tickets), *desk_requests.others()):
            if re.search(options.only, request.name):
                calls = {side: partial(request.ours, desk) for side, desk in desks.items()}
                calls |= {_PEER: partial(request.theirs, peer)} if peer and request.theirs else {}
                seconds, rows = _timed(calls, options.repeats, desks if request.is_first_sight else {})
                table.add_row(request.name, f"{rows or ''}", *_cells(seconds))
                large[request.name] = seconds.get(_LARGE)
    reports = [seconds for name, seconds in large.items() if name.startswith(desk_requests.REPORT)]
    if reports and (listing := large.get(desk_requests.LIST)):
        table.caption = f"In the large desk, the slowest report takes {max(reports) / listing:.1f} times the list."
    Console(width=130).print(table)


def _timed(
    calls: dict[str, Callable[[int], httpx2.Response]], repeats: int, forgetful: dict[str, desk_install.Desk]
) -> tuple[dict[str, float], int]:
    """Each side's median, and how many rows we usually showed. The first two turns warm up."""
    seconds, rows = {side: [] for side in calls}, []
    for turn in range(repeats + 2):
        for side, call in calls.items():
            if side in forgetful:
                forgetful[side].forget_rows()
            started = time.perf_counter()
            response = call(turn).raise_for_status()
            seconds[side].append(time.perf_counter() - started)
            if side == _USUAL:
                rows.append(len(re.findall(r'id="row-\d+"|contact-row"|"number":', response.text)))
    return {side: statistics.median(times[2:]) for side, times in seconds.items()}, statistics.median_low(rows)


def _cells(seconds: dict[str, float]) -> list[str]:
    def taken(side: str) -> str:
        return f"{1000 * seconds[side]:,.1f} ms" if side in seconds else ""

    def ratio(side: str, other: str) -> str:
        return f"{seconds[side] / seconds[other]:.2f}" if {side, other} <= seconds.keys() else ""

    return [taken(_PEER), taken(_USUAL), ratio(_USUAL, _PEER), taken(_LARGE), ratio(_LARGE, _USUAL)]


if __name__ == "__main__":
    main()
