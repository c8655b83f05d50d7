"""A team at one desk: what a very long ticket costs, and what many members cost who all watch one inbox.

Usage: .venv/bin/python -m benchmarks.desk_team

Each watcher has a real socket and the same ticket open, and on each wake-up fetches what the console's page does. Two
new tickets arrive each second. CPU is that of the web process and of PostgreSQL.
"""

import asyncio
import contextlib
import json
import re
import statistics
import time
from collections.abc import Callable

import aiohttp
from rich.console import Console
from rich.table import Table

from benchmarks import databases, usage
from benchmarks.peers import environments
from tests.support.install import Install, RemoteDesk

LENGTHS, WATCHERS = (50, 500, 5000), (5, 50)
_REPEATS, _ARRIVALS, _SECONDS_BETWEEN_ARRIVALS = 30, 24, 0.5
_FILL = f"from benchmarks.desk_team_corpus import fill; fill('team', {LENGTHS}, {max(WATCHERS)})"


def main() -> None:
    with environments.our_install("--no-demo") as install:
        desk = install.start().create_workspace("team")
        filled = install.command("manage", "shell", "-v0", "-c", _FILL)
        assert filled.returncode == 0, filled.stderr
        sessions, table = json.loads(filled.stdout), Table("measure", "figure")
        for number, length in enumerate(LENGTHS, 1):
            table.add_row(f"a ticket of {length:,} messages", asyncio.run(_opening(install, sessions[0], number)))
        for count in WATCHERS:
            table.add_row(f"{count} members watching", asyncio.run(_watching(install, desk, sessions[:count])))
    Console(width=130).print(table)


class _Page(contextlib.AsyncExitStack):
    def __init__(self, install: Install, session: str) -> None:
        super().__init__()
        self._url = install.url
        self._http = aiohttp.ClientSession(headers={"Cookie": f"sessionid={session}", "HX-Request": "true"})
        self.push_async_callback(self._http.close)
        # When each ticket was first in the list.
        self.listed_at: dict[int, float] = {}

    async def open(self, number: int) -> None:
        pane = await self._get(f"tickets/{number}/")
        self._latest = f"tickets/{number}/latest/?seen=" + re.search(r'id="seen" name="seen" value="([^"]+)', pane)[1]
        self._ticket_id = re.search(r'data-ticket="([^"]+)', pane)[1]

    async def ask_for_news(self) -> None:
        await self._get(self._latest)

    async def watch(self) -> None:
        async with self._http.ws_connect(f"{self._url}/ws/console/team/", origin=self._url) as socket:
            await socket.send_json({"ticket": self._ticket_id, "typing": ""})
            async for frame in socket:
                if frame.json()["type"] == "changed":
                    listed, *_ = await asyncio.gather(self._get("list/"), self._get("counts/"), self.ask_for_news())
                    for number in re.findall(r'id="row-(\d+)"', listed):
                        self.listed_at.setdefault(int(number), time.perf_counter())

    async def _get(self, path: str) -> str:
        async with self._http.get(f"{self._url}/console/team/{path}", raise_for_status=True) as response:
            return await response.text()


async def _opening(install: Install, session: str, number: int) -> str:
    async with _Page(install, session) as page:
        costs = []
        for request in (lambda: page.open(number), page.ask_for_news):
            for _ in range(5):
                await request()
            used = _meter(install)
            for _ in range(_REPEATS):
                await request()
            costs.append(1000 * used() / _REPEATS)
    return "{:.1f} ms of CPU to open, and {:.1f} ms to learn that nothing is new".format(*costs)


async def _watching(install: Install, desk: RemoteDesk, sessions: list[str]) -> str:
    async with contextlib.AsyncExitStack() as stack:
        pages = [await stack.enter_async_context(_Page(install, session)) for session in sessions]
        for page in pages:
            await page.open(1)
            stack.callback(asyncio.create_task(page.watch()).cancel)
        await asyncio.sleep(4)
        used, started, arrived_at = _meter(install), time.perf_counter(), {}
        for _ in range(_ARRIVALS):
            ticket = {"subject": "Help", "body": "Please", "contact": {"email": "someone@customer.example"}}
            number = (await asyncio.to_thread(desk.api, "POST", "tickets/", json=ticket))["number"]
            arrived_at[number] = time.perf_counter()
            await asyncio.sleep(_SECONDS_BETWEEN_ARRIVALS)
        share = used() / (time.perf_counter() - started)
        async with asyncio.timeout(60):
            while not all(number in page.listed_at for page in pages):
                await asyncio.sleep(0.1)
    delays = [page.listed_at[number] - at for page in pages for number, at in arrived_at.items()]
    shown = f"{statistics.median(delays):.2f} s, at most {max(delays):.2f} s"
    return f"{share:.0%} of a core; a new ticket is listed after {shown}"


def _meter(install: Install) -> Callable[[], float]:
    """It gives the seconds of CPU used since now."""

    def total() -> float:
        return usage.cpu_seconds([install.child("web"), *databases.processes(install)])

    before = total()
    return lambda: total() - before


if __name__ == "__main__":
    main()
