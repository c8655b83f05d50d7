"""One install under a crowd: many turns at once, many idle sockets, and what it takes to start and to idle.

Usage: .venv/bin/python -m benchmarks.chat_load [--turns 500] [--sockets 10000]
"""

import argparse
import asyncio
import itertools
import json
import os
import resource
import statistics
import time
import uuid
from collections.abc import Iterator

import aiohttp
import psutil
from rich.console import Console
from rich.table import Table

from benchmarks import chat_servers, usage
from benchmarks.chat_servers import QUESTION, WORDS, connect, turn_on
from benchmarks.peers import environments
from tests.support.install import Install, RemoteDesk
from tests.support.model import ModelServer, Script

SLOW_SECONDS = 5
_TOGETHER, _SECONDS_TO_SETTLE = 10, 20
Rows = list[tuple[str, str]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=500)
    parser.add_argument("--sockets", type=int, default=10_000)
    options = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with ModelServer() as models, environments.our_install() as install:
        slow, usual = chat_servers.scripted(models), chat_servers.scripted(models)
        chat_servers.pace(slow, SLOW_SECONDS / len(WORDS))
        crowded, other = install.start().create_workspace("crowded"), install.create_workspace("other")
        crowded.use_model(slow)
        other.use_model(usual)
        rows = [*_starting(install), *asyncio.run(_under_load(install, crowded, other, usual, options))]
    table = Table("measure", "figure")
    for row in rows:
        table.add_row(*row)
    Console().print(table)


def _starting(install: Install) -> Iterator[tuple[str, str]]:
    install.stop()
    started = time.perf_counter()
    install.start()
    yield "warm start to ready", f"{time.perf_counter() - started:.1f} s"
    time.sleep(6)
    yield "idle memory of all processes", f"{_megabytes(install):,.0f} MB"


async def _under_load(
    install: Install, crowded: RemoteDesk, other: RemoteDesk, model: Script, options: argparse.Namespace
) -> Rows:
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
        await turn_on(await connect(http, other))
        model.requests.clear()
        rows = [("alone: first word, whole turn", await _alone(http, other))]
        rows += [("of a request, the share that repeats the start of the one before", _repeated(model))]
        rows += await _at_once(http, install, crowded, other, options.turns)
        return rows + await _idle(http, install, other, options.sockets)


async def _alone(http: aiohttp.ClientSession, desk: RemoteDesk) -> str:
    async with await connect(http, desk) as socket:
        timings = [await turn_on(socket) for _ in range(10)]
    return ", ".join(f"{1000 * statistics.median(each):,.0f} ms" for each in zip(*timings, strict=True))


def _repeated(model: Script) -> str:
    """Providers cache by prefix, with the tools first."""
    sent = [json.dumps([request["tools"], request["messages"]]) for request in model.requests]
    repeated = sum(len(os.path.commonprefix(pair)) for pair in itertools.pairwise(sent))  # noqa: RUF071
    return f"{repeated / sum(map(len, sent[1:])):.0%}"


async def _at_once(
    http: aiohttp.ClientSession, install: Install, crowded: RemoteDesk, other: RemoteDesk, count: int
) -> Rows:
    sockets, bystander = await _crowd(http, crowded, count), await connect(http, other)
    started, probes, connections = time.perf_counter(), [], []
    turns = asyncio.gather(*map(turn_on, sockets), return_exceptions=True)
    beside = asyncio.create_task(turn_on(bystander))
    with install.connect() as owner:
        while not turns.done():
            asked = time.perf_counter()
            async with http.get(f"{install.url}/readyz", raise_for_status=True):
                probes.append(time.perf_counter() - asked)
            serving = "SELECT count(*) FROM pg_stat_activity WHERE usename = 'mostrador_app'"
            connections.append(owner.execute(serving).fetchone()[0])
            await asyncio.wait([turns], timeout=0.2)
    errors = [each for each in turns.result() if isinstance(each, BaseException)]
    rows = [
        (f"{count} turns at once: errors", f"{len(errors)} {errors[:1] or ''}"),
        ("  until the last answer", f"{time.perf_counter() - started:.1f} s"),
        ("  most database connections", str(max(connections))),
        ("  slowest /readyz", f"{1000 * max(probes):,.0f} ms"),
        ("  another workspace, asking just after", ", ".join(f"{1000 * each:,.0f} ms" for each in await beside)),
    ]
    await asyncio.gather(*(socket.close() for socket in [*sockets, bystander]))
    return rows


async def _idle(http: aiohttp.ClientSession, install: Install, other: RemoteDesk, count: int) -> Rows:
    """Each customer has a ticket and waits for the team, so the check of open sockets has as many rows to read."""
    with_no_model, listening = install.create_workspace("waiting"), []

    async def wait_for_the_team(socket: aiohttp.ClientWebSocketResponse) -> None:
        await socket.send_json({"type": "send", "id": str(uuid.uuid4()), "text": QUESTION})
        while (frame := await socket.receive_json())["type"] != "handler":
            assert frame["type"] != "error", frame
        listening.append(asyncio.create_task(_listen(socket)))

    before = _megabytes(install)
    for opened in range(0, count, _TOGETHER):
        await asyncio.gather(*map(wait_for_the_team, await _crowd(http, with_no_model, min(_TOGETHER, count - opened))))
    await asyncio.sleep(_SECONDS_TO_SETTLE)
    rows = [(f"{count:,} idle sockets: more memory", f"{_megabytes(install) - before:,.0f} MB")]
    rows += [("  a turn beside them", await _alone(http, other))]
    return [*rows, ("  still open", f"{sum(not task.done() for task in listening):,}")]


async def _listen(socket: aiohttp.ClientWebSocketResponse) -> None:
    """A socket answers the server's pings only while something reads from it."""
    async for _frame in socket:
        pass


async def _crowd(http: aiohttp.ClientSession, desk: RemoteDesk, count: int) -> list[aiohttp.ClientWebSocketResponse]:
    sockets = []
    while len(sockets) < count:
        sockets += await asyncio.gather(*(connect(http, desk) for _ in range(min(_TOGETHER, count - len(sockets)))))
    return sockets


def _megabytes(install: Install) -> float:
    supervisor = psutil.Process(install.process.pid)
    return usage.megabytes([supervisor, *supervisor.children(recursive=True)])


if __name__ == "__main__":
    main()
