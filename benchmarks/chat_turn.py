"""What one chat turn costs, beside Aegra: a tool call and a 120-chunk answer, 10 ms apart, read by a real client.

Usage: .venv/bin/python -m benchmarks.chat_turn [--rounds 3] [--alone]
"""

import argparse
import asyncio
import contextlib
import statistics
from collections import defaultdict

import aiohttp
from rich.console import Console
from rich.table import Table

from benchmarks import chat_servers, databases, usage
from benchmarks.chat_servers import Server
from benchmarks.peers import aegra, environments
from tests.support.install import Install
from tests.support.langsmith import LangSmith
from tests.support.model import ModelServer

TURNS, LONG_TURNS, LONG_CHATS = 6, 50, 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="the servers take turns, and each figure is the median")
    parser.add_argument("--alone", action="store_true", help="leave the peer out")
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        model = chat_servers.scripted(stack.enter_context(ModelServer()))
        tracing = stack.enter_context(LangSmith())
        install = stack.enter_context(environments.our_install(LANGSMITH_TRACING="false")).start()
        traced = stack.enter_context(environments.our_install(**tracing.variables())).start()
        servers = [
            (chat_servers.mostrador(install, model, "plain"), install),
            (chat_servers.mostrador(traced, model, "traced", "traced"), traced),
            *([] if options.alone else [(stack.enter_context(aegra.running(install, model)), install)]),
        ]
        figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for server, _ in servers:
            asyncio.run(_converse(server, at_once=8, turns=2))
        for _ in range(options.rounds):
            for server, host in servers:
                for measure, value in _timed(server, host).items():
                    figures[measure][server.name].append(value)
        assert tracing.traces, "No trace has arrived."
        chat_servers.pace(model, 0)
        for server, host in servers:
            figures[f"stored per turn over {LONG_TURNS} turns, kB"][server.name].append(_stored(server, host))
    Console().print(_table(figures, [server.name for server, _ in servers]))


def _timed(server: Server, host: Install) -> dict[str, float]:
    figures = {}
    for at_once in (8, 1):
        groups = [server.processes, databases.processes(host)]
        before = list(map(usage.cpu_seconds, groups))
        first_words, wholes = zip(*asyncio.run(_converse(server, at_once, TURNS)), strict=True)
        after = [usage.cpu_seconds(server.processes), usage.cpu_seconds(databases.processes(host))]
        used = [(end - start) / len(wholes) for start, end in zip(before, after, strict=True)]
        seconds = [*used, statistics.median(first_words), statistics.median(wholes)]
        names = ["CPU per turn", "PostgreSQL's CPU per turn", "first word", "whole turn"]
        figures |= {f"{name}, {at_once} at once, ms": 1000 * each for name, each in zip(names, seconds, strict=True)}
    return figures


def _stored(server: Server, host: Install) -> float:
    before = databases.stored_bytes(host, server.database)
    asyncio.run(_converse(server, LONG_CHATS, LONG_TURNS))
    return (databases.stored_bytes(host, server.database) - before) / (LONG_CHATS * LONG_TURNS) / 1000


async def _converse(server: Server, at_once: int, turns: int) -> list[tuple[float, float]]:
    """New conversations, which start each turn together."""
    async with aiohttp.ClientSession() as http:
        conversations = [await server.new_conversation(http) for _ in range(at_once)]
        return [timing for _ in range(turns) for timing in await asyncio.gather(*(turn() for turn in conversations))]


def _table(figures: dict[str, dict[str, list[float]]], names: list[str]) -> Table:
    table = Table("measure", *names, *(["peer / ours"] if len(names) > 2 else []))
    for measure, by_server in figures.items():
        values = [statistics.median(by_server[name]) for name in names]
        ratio = [f"{values[2] / values[0]:.1f}"] if len(values) > 2 else []
        table.add_row(measure, *(f"{value:,.1f}" for value in values), *ratio)
    return table


if __name__ == "__main__":
    main()
