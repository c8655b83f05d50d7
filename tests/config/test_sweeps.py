from celery.signals import task_revoked

from config import celery
from tests.support.waiting import until

SWEEP = "agents.jobs.tasks.prune_jobs"


def test_sweeps_that_piled_up_run_once_and_no_clock_decides_it(desk, monkeypatch):
    def note(request, **details):
        dropped.append(request.id)

    dropped = []
    monkeypatch.setattr(celery, "_received_at", {})
    task_revoked.connect(note)
    first, *others = [celery.app.send_task(SWEEP).id for _ in range(3)]

    until(lambda: others[-1] in dropped)
    assert [each for each in dropped if each in (first, *others)] == others
    assert "options" not in celery.app.conf.beat_schedule[SWEEP]
