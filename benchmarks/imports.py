"""How fast tickets import through the API, and whether the worker's memory stays flat.

Usage: .venv/bin/python -m benchmarks.imports [--tickets 100000] [--kill]

With --kill the worker gets kill -9 halfway. That checks the counts, and the speed then means nothing.
"""

import argparse
import csv
import itertools
import random
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import psutil
from rich.console import Console
from rich.table import Table

from benchmarks import usage
from tests.support.install import Install, RemoteDesk

TARGET = 1000
MOST_GROWTH = 30 * 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tickets", type=int, default=100_000)
    parser.add_argument("--kill", action="store_true")
    options = parser.parse_args()
    table = Table("", "took", "a second", "CPU each: worker", "PostgreSQL", "worker's memory at a tenth", "at most")
    with tempfile.TemporaryDirectory() as folder, Install("--no-demo") as install:
        write_sample(file := Path(folder, "tickets.csv"), options.tickets)
        desk = install.start().create_workspace("benchmark")
        first, rate, growth = _measure(install, desk, file, table, "first import", kill=options.kill)
        again, *_ = _measure(install, desk, file, table, "the same file again", kill=False)
        stored = _stored(install)
    Console(width=140).print(table)
    print(f"Created {first['created']:,}, then {again['created']:,}. Stored tickets and messages: {stored}.")
    is_right = (first["created"], again["created"], *stored) == (options.tickets, 0, options.tickets, options.tickets)
    sys.exit(not is_right or (not options.kill and (rate < TARGET or growth > MOST_GROWTH)))


def write_sample(file: Path, tickets: int) -> None:
    """With no id column. Each has a tag and 40 words out of 20,000, by Zipf's law. A customer has about five."""
    chance = random.Random(1)
    words = ["".join(chance.choices("aeioubcdfglmnprst", k=chance.randint(3, 9))) for _ in range(20_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    with file.open("w", newline="") as text:
        writer = csv.writer(text)
        writer.writerow(["Subject", "Description", "Email", "Name", "Status", "Priority", "Tags", "Created at"])
        for number in range(tickets):
            said, customer = chance.choices(words, cum_weights=weights, k=40), chance.randrange(tickets // 5 + 1)
            person = [f"customer{customer}@customer.example", f"Sample Customer {customer}"]
            states = [chance.choice(["open", "solved", "closed", "closed"]), chance.choice(["low", "normal", "high"])]
            created = datetime.fromisoformat("2020-01-01T00:00Z") + timedelta(minutes=17 * number)
            writer.writerow(
                [" ".join(said[:5]), " ".join(said[5:]), *person, *states, chance.choice(words[:30]), created]
            )


def _measure(
    install: Install, desk: RemoteDesk, file: Path, table: Table, label: str, *, kill: bool
) -> tuple[dict[str, Any], float, int]:
    worker, postgres = install.child("worker"), install.child("postgres")
    before, began, memory = [_cpu(worker), _cpu(postgres)], time.monotonic(), []
    with file.open("rb") as content:
        run = desk.api("POST", "imports/", files={"file": content}, data={"kind": "tickets"})
    while (run := desk.api("GET", f"imports/{run['id']}/"))["state"] == "running":
        share = run["done"] / run["rows"] if run["stage"] == "importing" else 0
        if kill and share >= 0.5 and worker.is_running():
            worker.kill()
        if share >= 0.1 and not kill:
            memory.append(worker.memory_info().rss)
        time.sleep(0.25)
    took, rows, memory = time.monotonic() - began, run["rows"], memory or [0]
    assert (run["state"], run["errors"]) == ("done", []), run
    used = [0.0, 0.0] if kill else [_cpu(worker) - before[0], _cpu(postgres) - before[1]]
    costs = [f"{seconds / rows * 1000:.2f} ms" for seconds in used]
    table.add_row(
        label,
        f"{took:.1f} s",
        f"{rows / took:,.0f}",
        *costs,
        *(f"{each >> 20} MB" for each in (memory[0], max(memory))),
    )
    return run, rows / took, max(memory) - memory[0]


def _cpu(process: psutil.Process) -> float:
    return usage.cpu_seconds([process, *process.children()])


def _stored(install: Install) -> tuple[int, ...]:
    with install.connect() as db:
        counted = db.execute("SELECT (SELECT count(*) FROM tickets_ticket), (SELECT count(*) FROM tickets_message)")
        return tuple(counted.fetchall()[0])


if __name__ == "__main__":
    main()
