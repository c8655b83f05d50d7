"""Each feature at a usual size and at ten times that, from the request until the result is there.

Usage: .venv/bin/python -m benchmarks.sizes [--only NAME] [--cpu] [--by-meaning]

Two installs take turns, and the larger holds ten times as much of everything. A time is a median, after a first run
that warms up. It prints a table in Markdown, and needs Linux.
"""

import argparse
import re
import statistics
from collections.abc import Sequence
from contextlib import ExitStack, closing
from itertools import groupby

from benchmarks.sizes import chat, commands, console, help_centre, mail, rest, sites, widget, worker
from benchmarks.sizes.jobs import Job
from benchmarks.sizes.sites import Site
from tests.support.model import ModelServer

# Later jobs add to what the earlier ones read, and the last stops the install.
_INTERFACES = {
    "console": console.JOBS,
    "help centre": help_centre.JOBS,
    "REST": rest.JOBS,
    "widget": widget.JOBS,
    "socket": chat.JOBS,
    "REST and worker": worker.JOBS,
    "mail": mail.JOBS,
    "command line": commands.JOBS,
}
_MOST_RUNS, _FEWEST_RUNS, _SECONDS_FOR_A_JOB = 15, 3, 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", default="", metavar="NAME", help='A regular expression, sought in "interface: job".')
    parser.add_argument("--cpu", action="store_true", help="Give the CPU time of all an install's processes instead.")
    parser.add_argument("--by-meaning", action="store_true", help="Embed the articles with the default model.")
    options = parser.parse_args()
    named = {f"{interface}: {job.name}": (interface, job) for interface, jobs in _INTERFACES.items() for job in jobs}
    if not (chosen := [each for name, each in named.items() if re.search(options.only, name, re.IGNORECASE)]):
        parser.error("No job matches. They are:\n" + "\n".join(named))
    with ModelServer() as models, ExitStack() as stack:
        both = [stack.enter_context(sites.running(models, times, by_meaning=options.by_meaning)) for times in (1, 10)]
        print(_row("job", "interface", "usual", "ten times"), "|---" * 4 + "|", sep="\n")
        rows = groupby(chosen, lambda each: (each[0], each[1].name if options.only else each[1].group or each[1].name))
        for (interface, name), in_row in rows:
            jobs = [job for _, job in in_row]
            usual, large = zip(*(_costs(job, both, cpu=options.cpu) for job in jobs), strict=True)
            if len(jobs) > 1:
                print(_row(f"{len(jobs)} {name}", interface, _range(usual), _range(large)), flush=True)
            else:
                small, big = (f"{site.size(jobs[0].grows):,}" for site in both)
                cells = f"{small} {jobs[0].grows}: {_shown(*usual)}", f"{big}: {_shown(*large)}"
                print(_row(name, interface, *cells), flush=True)


def _costs(job: Job, both: Sequence[Site], *, cpu: bool) -> list[float]:
    rounds: list[list[float]] = []
    with closing(job.runs(both[0])) as on_usual, closing(job.runs(both[1])) as on_large:
        # A job may check a run when it is asked for the next, so both are always asked.
        while all(runs := (next(on_usual, None), next(on_large, None))):
            has_had_its_time = sum(map(sum, rounds)) > _SECONDS_FOR_A_JOB
            if len(rounds) > (_FEWEST_RUNS if has_had_its_time else _MOST_RUNS):
                break
            rounds.append([site.cost_of(run)[cpu] for site, run in zip(both, runs, strict=True)])
    return [statistics.median(column) for column in zip(*rounds[1:] or rounds, strict=True)]


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _range(times: Sequence[float]) -> str:
    return f"{_shown(min(times))} to {_shown(max(times))}"


def _shown(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.0f} ms"


if __name__ == "__main__":
    main()
