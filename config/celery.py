"""The Celery application, and what beat asks of it."""

import math
import os
import time
import warnings
from datetime import UTC, datetime
from typing import Any

from celery import Celery
from celery.signals import task_received
from kombu import Queue

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "true")
# The operator chose whom to run as, and tasks are JSON, never pickles.
warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")

# Only the worker imports these; everyone else sends tasks by name, and so starts without LangChain.
TASK_MODULES = [
    "accounts.tasks",
    "accounts.archives.tasks",
    "tickets.tasks",
    "tickets.attachments.tasks",
    "tickets.notifications.tasks",
    "tickets.sla.tasks",
    "tickets.rules.tasks",
    "knowledge.tasks",
    "knowledge.sources.tasks",
    "agents.tasks",
    "agents.jobs.tasks",
    "integrations.mail.tasks",
    "tickets.reports.tasks",
    "integrations.webhooks.tasks",
    "integrations.imports.tasks",
    "web.api.tasks",
    "accounts.deletion.tasks",
    "web.keeping.tasks",
]

_SECONDS_BETWEEN = {
    "agents.tasks.sweep_runs": 3,
    "agents.jobs.tasks.sweep_jobs": 3,
    "knowledge.tasks.sweep_embeddings": 5,
    "knowledge.sources.tasks.sweep_sources": 5,
    "integrations.mail.tasks.sweep": 5,
    "accounts.tasks.sweep_mail": 15,
    "accounts.tasks.prune_sessions": 3600,
    "accounts.archives.tasks.sweep_exports": 15,
    "agents.tasks.sweep_feedback": 15,
    "tickets.notifications.tasks.sweep_notifications": 15,
    "tickets.tasks.wake_snoozed": 20,
    "agents.tasks.expire_actions": 30,
    "agents.tasks.sweep_mcp_servers": 60,
    "tickets.tasks.resolve_idle_chats": 600,
    "tickets.attachments.tasks.sweep_uploads": 600,
    "integrations.mail.tasks.delete_expired": 600,
    "tickets.sla.tasks.sweep_clocks": 10,
    "tickets.reports.tasks.sweep": 60,
    "integrations.webhooks.tasks.sweep": 5,
    "integrations.webhooks.tasks.prune": 3600,
    "tickets.rules.tasks.sweep_rules": 5,
    "integrations.imports.tasks.sweep_imports": 5,
    "agents.jobs.tasks.prune_jobs": 3600,
    "web.api.tasks.prune_answers": 600,
    "accounts.deletion.tasks.sweep": 60,
    "web.keeping.tasks.sweep": 30,
}

app = Celery("mostrador")
app.config_from_object("django.conf:settings", namespace="CELERY")
# A worker takes both in turn, unless it is started with --queue.
app.conf.task_queues = [Queue("celery", routing_key="celery"), Queue("jobs", routing_key="jobs")]
app.conf.task_routes = {"agents.jobs.tasks.*": {"queue": "jobs"}}
app.conf.beat_schedule = {task: {"task": task, "schedule": seconds} for task, seconds in _SECONDS_BETWEEN.items()}
app.set_default()

_received_at: dict[str, float] = {}


@task_received.connect
def _drop_piled_up_sweeps(request: Any, **details: object) -> None:
    """Beat cannot set `expires`: a worker whose clock was a few seconds ahead of its own would drop every sweep."""
    if seconds := _SECONDS_BETWEEN.get(request.name):
        if time.monotonic() - _received_at.get(request.name, -math.inf) < seconds / 2:
            request.expires = datetime.fromtimestamp(0, UTC)
        else:
            _received_at[request.name] = time.monotonic()
