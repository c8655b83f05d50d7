"""A running install that holds a made-up desk, with a member signed in."""

import contextlib
import itertools
import os
import shutil
import subprocess
import sys
import zoneinfo
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import httpx2

from benchmarks import retrieval_install
from benchmarks.desk_words import OWNER
from benchmarks.peers import environments
from config.environment import ROOT
from tests.support.install import Install

SLUG = "large"

_zones = itertools.cycle(sorted(zoneinfo.available_timezones()))


@dataclass(frozen=True)
class Desk:
    install: Install
    http: httpx2.Client
    key: str
    tickets: int

    def page(self, path: str, **query: str) -> httpx2.Response:
        return self.http.get(f"/console/{SLUG}/{path}", params=query)

    def part(self, path: str, **query: str) -> httpx2.Response:
        """As the open console asks for it."""
        return self.http.get(f"/console/{SLUG}/{path}", params=query, headers={"HX-Request": "true"})

    def forget_rows(self) -> None:
        """The server keeps rows for each time zone, so the member moves to another."""
        if "csrftoken" not in self.http.cookies:
            self.page("")
        moved = {"time_zone": next(_zones), "csrfmiddlewaretoken": self.http.cookies["csrftoken"]}
        self.http.post("/accounts/browser/", data=moved).raise_for_status()

    def api(self, method: str, path: str = "", **options: object) -> httpx2.Response:
        headers = {"Authorization": f"Bearer {self.key}"}
        return self.http.request(method, f"/api/v1/tickets/{path}", headers=headers, **options)


def filled(parent: Path, tickets: int, neighbours: int) -> Path:
    """A data folder, which is filled unless an earlier run did so."""
    folder = parent.resolve() / f"{tickets}-{neighbours}"
    if not (folder / "api.key").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        # A process has one data folder, fixed by its first imports.
        command = [sys.executable, "-m", __name__, str(tickets), str(neighbours)]
        own = {"MOSTRADOR_DATA_DIR": str(folder), "MOSTRADOR_ENV_FILE": os.devnull}
        subprocess.run(command, env=os.environ | own, cwd=ROOT, check=True)
    return folder


@contextlib.contextmanager
def running(folder: Path, tickets: int) -> Iterator[Desk]:
    with environments.our_install("--no-demo", MOSTRADOR_DATA_DIR=str(folder)) as install:
        scratch, install.folder = install.folder, folder
        try:
            install.start()
            with httpx2.Client(base_url=install.url, trust_env=False, timeout=60) as http:
                http.get(install.sign_in_link(OWNER))
                yield Desk(install, http, (folder / "api.key").read_text(), tickets)
        finally:
            # An install deletes its folder.
            install.folder = scratch


def _fill(folder: Path, tickets: int, neighbours: int) -> None:
    with retrieval_install.database(str(folder)):
        from accounts import actors, api_keys, tenancy, workspaces
        from benchmarks import desk_archive

        desk_archive.fill(SLUG, tickets, neighbours)
        with tenancy.enter(workspaces.by_slug(SLUG).id):
            key = api_keys.create("Benchmark", by=actors.SYSTEM)
    (folder / "api.key").write_text(key)


if __name__ == "__main__":
    _fill(Path(os.environ["MOSTRADOR_DATA_DIR"]), *map(int, sys.argv[1:]))
