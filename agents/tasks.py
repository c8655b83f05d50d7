from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from celery import shared_task
from celery.signals import worker_shutting_down

from accounts import actors, background, tenancy
from accounts.errors import NotFound
from accounts.workspace_tasks import workspace_task
from agents import doors
from agents.actions import decisions
from agents.jobs import host as jobs
from agents.runs import queue, worker
from agents.tools import mcp_servers
from agents.tracing import feedback


@workspace_task
def work_ticket(ticket_id: UUID) -> None:
    worker.work(tenancy.current(), ticket_id)


@shared_task
def sweep_runs() -> None:
    """Queue the runs whose task was lost or whose host has died."""
    for workspace_id, ticket_id in doors.due_runs(timedelta()):
        with tenancy.scope(workspace_id):
            queue.send_to_worker(ticket_id)


@shared_task
def expire_actions() -> None:
    for workspace_id, action_id in doors.overdue_actions():
        with suppress(NotFound), tenancy.enter(workspace_id):
            decisions.expire_if_due(action_id)


@shared_task
def sweep_mcp_servers() -> None:
    for workspace_id, server_id in doors.unchecked_mcp_servers():
        with tenancy.scope(workspace_id):
            background.enqueue("agents.tasks.refresh_mcp_server", server_id, expires=60)


@workspace_task
def refresh_mcp_server(server_id: UUID) -> None:
    with suppress(NotFound):
        worker.run(mcp_servers.refresh(server_id, by=actors.SYSTEM))


@shared_task
def sweep_feedback() -> None:
    for (workspace_id,) in doors.workspaces_with_due_feedback():
        with tenancy.scope(workspace_id):
            background.enqueue("agents.tasks.send_feedback", expires=15)


@workspace_task
def send_feedback() -> None:
    feedback.send_due()


@worker_shutting_down.connect
def let_go_of_work(**details: object) -> None:
    # Items first: closing the connections under them would look like the model's fault.
    worker.run(jobs.stop())
    worker.stop()
