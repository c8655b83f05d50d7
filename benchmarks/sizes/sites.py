"""A running install that holds the corpus at one size."""

import contextlib
import json
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import httpx2
import psutil

from benchmarks.desk_words import OWNER
from benchmarks.peers import environments
from benchmarks.sizes.jobs import USUAL, Run
from tests.support.chat import new_token, signed
from tests.support.install import Install, RemoteDesk
from tests.support.model import ModelServer, Script
from tests.support.waiting import until

SLUG = "sample"


@dataclass(frozen=True)
class Site:
    install: Install
    desk: RemoteDesk
    models: ModelServer
    model: Script
    times: int
    # The owner's browser, which also has the key and a customer's session in the portal.
    http: httpx2.Client
    made: dict[str, Any]

    def size(self, of: str) -> int:
        return USUAL[of] * self.times

    def get(self, path: str, **options: Any) -> httpx2.Response:
        """The path may name what the corpus made, as in `{article}`."""
        return self.http.get(path.format(**self.made), **options).raise_for_status()

    def post(self, path: str, **options: Any) -> httpx2.Response:
        headers = {"HX-Request": "true", "X-CSRFToken": self.http.cookies["csrftoken"]} | options.pop("headers", {})
        return self.http.post(path.format(**self.made), headers=headers, **options).raise_for_status()

    def identity(self, customer: str) -> str:
        return signed(self.desk.printed["widget_secret"], customer)

    def token_of(self, long_chat: str) -> str:
        return new_token(self.install.url, SLUG, identity=self.identity("regular1"), conversation=long_chat)

    def batches(self) -> Iterator[dict[str, int]]:
        """Of open tickets that no job has had, with the number of each by its id."""
        while True:
            yield dict(self.made["spare"].pop() for _ in range(self.size("tickets at once")))

    def new_desk(self) -> RemoteDesk:
        """For a job whose settings would slow the others."""
        return self.install.create_workspace(f"sample-{uuid.uuid4().hex[:8]}")

    def cost_of(self, run: Run) -> tuple[float, float]:
        """Seconds, and seconds of CPU."""
        is_running = self.install.process.poll() is None
        processes = psutil.Process(self.install.process.pid).children(recursive=True) if is_running else []
        before, started = _cpu_of(processes), time.perf_counter()
        run()
        seconds, after = time.perf_counter() - started, _cpu_of(processes)
        return seconds, sum(after[pid] - before[pid] for pid in before.keys() & after.keys())


@contextlib.contextmanager
def running(models: ModelServer, times: int, *, by_meaning: bool) -> Iterator[Site]:
    with environments.our_install("--no-demo", MOSTRADOR_EMBEDDING_MODEL="" if by_meaning else "none") as install:
        desk = install.start().create_workspace(SLUG, "--owner", OWNER)
        fill = f"from benchmarks.sizes.corpus import fill; fill({SLUG!r}, {times})"
        filled = install.command("manage", "shell", "-v0", "-c", fill)
        assert filled.returncode == 0, filled.stderr
        if by_meaning:
            until(lambda: desk.api("GET", "embedding/")["state"] == "ready", 600)
        made, model = json.loads(filled.stdout), models.new_script()
        model.summarizer = "The customer keeps asking about their order."
        desk.use_model(model)
        key = {"Authorization": f"Bearer {desk.printed['api_key']}"}
        with httpx2.Client(base_url=install.url, headers=key, trust_env=False, timeout=120) as http:
            http.cookies.set("portal", made["portal"])
            http.get(install.sign_in_link(OWNER), follow_redirects=True)
            yield Site(install, desk, models, model, times, http, made)


def _cpu_of(processes: list[psutil.Process]) -> dict[int, float]:
    """Under 0 are the commands that have ended."""
    used = {0: sum(psutil.Process().cpu_times()[2:4])}
    for process in processes:
        with contextlib.suppress(OSError):
            # The number of a process's own clock. psutil counts in ticks of 10 ms, which is longer than many jobs.
            used[process.pid] = time.clock_gettime(~process.pid << 3 | 2)
    return used
