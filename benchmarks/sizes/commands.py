"""The command line. Most of a command's time can be its start, so each runs once."""

import uuid
from functools import partial
from pathlib import Path

from benchmarks.sizes.jobs import Job, Runs, sample, words
from benchmarks.sizes.sites import SLUG, Site


def _chat(site: Site) -> Runs:
    site.model.always(sample("answer", 30))
    yield partial(_run, site, "chat", SLUG, "--as", "regular0", input=f"{words(12)}\n", says="answersample")


def _evaluate(site: Site) -> Runs:
    site.model.always(sample("answer", 30))
    yield partial(_run, site, "eval", SLUG, "--against", "live", "--threshold", "100", says="casesample")


def _write(site: Site, *, command: tuple[str, ...]) -> Runs:
    yield partial(_run, site, *command, file := _new_file(site))
    assert file.stat().st_size > 100 * site.size("tickets")


def _delete(site: Site) -> Runs:
    _run(site, "workspace", "export", SLUG, _exported(site))
    yield partial(_run, site, "workspace", "delete", SLUG, "--now", "--confirm", SLUG, says="are gone")


def _import(site: Site) -> Runs:
    if not _exported(site).exists():
        next(_delete(site))()
    yield partial(_run, site, "workspace", "import", _exported(site))
    assert site.desk.api("GET", f"tickets/{site.made['long']}/")


def _restore(site: Site) -> Runs:
    _run(site, "backup", file := _new_file(site))
    site.install.stop()
    yield partial(_run, site, "restore", file, "--force", says="estored")


def _run(site: Site, *arguments: object, input: str | None = None, says: str = "") -> None:
    ended = site.install.command(*arguments, input=input)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    assert says in ended.stdout, ended.stdout


def _new_file(site: Site) -> Path:
    return site.install.folder / uuid.uuid4().hex


def _exported(site: Site) -> Path:
    return site.install.folder / "deleted-workspace"


JOBS = (
    Job("`chat`, for one answer", "tickets of one customer", _chat),
    Job("`eval`", "cases", _evaluate),
    Job("`backup`", "tickets", partial(_write, command=("backup",))),
    Job("`workspace export`", "tickets", partial(_write, command=("workspace", "export", SLUG))),
    Job("`workspace delete --now`", "tickets", _delete),
    Job("`workspace import`", "tickets", _import),
    Job("`restore`", "tickets", _restore),
)
