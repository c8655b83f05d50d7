"""The worker's part: giving chunks their vectors, and switching to a new space once it is whole."""

import logging
import time
from datetime import timedelta

from django.db.models import F, QuerySet
from django.utils import timezone

from accounts.database import in_database
from knowledge.embedding import encoding, spaces, weights
from knowledge.embedding.vectors import Unavailable, Vectors, sketch
from knowledge.index import corpus
from knowledge.models import Chunk, Embedding, Space

logger = logging.getLogger(__name__)

BATCH = 16
LEASE = timedelta(seconds=60)
# After this long a workspace goes to the back of the queue.
TURN_SECONDS = 20

State = Space.State


async def work() -> None:
    """In `tenancy.scope`."""
    until = time.monotonic() + TURN_SECONDS
    while space := await in_database(_claim):
        try:
            if not space.dimensions:
                await encoding.measure(space)
            while chunks := await in_database(_next_or_finish, space):
                await in_database(_store, space, chunks, await encoding.of_chunks(space, chunks))
                if time.monotonic() > until:
                    return await in_database(_step_aside, space)
        except Unavailable as cause:
            await in_database(_pause, space, cause)
    while await in_database(_clear_retired):
        pass


def _claim() -> Space | None:
    with corpus.writing():
        spaces.follow_the_install()
        last, now = corpus.current().last_number, timezone.now()
        # The serving space first: it is what customers search.
        for space in Space.objects.exclude(state=State.RETIRED).exclude(busy_until__gt=now).order_by("-state"):
            is_due = space.state == State.BUILDING or space.embedded_to < last
            if is_due and (space.base_url or weights.ensure(space.model)):
                _row(space).update(busy_until=now + LEASE)
                return space
    return None


def _next_or_finish(space: Space) -> list[Chunk]:
    """Under the writers' lock, so an article saved meanwhile is either seen here or finds the lease free."""
    with corpus.writing():
        measured = {name: getattr(space, name) for name in ("dimensions", "unrelated", "related")}
        if not _row(space).update(busy_until=timezone.now() + LEASE, **measured):
            return []
        if chunks := list(Chunk.objects.filter(number__gt=space.embedded_to).order_by("number")[:BATCH]):
            return chunks
        if _row(space).filter(state=State.BUILDING).exists():
            spaces.retire(State.SERVING)
        last = corpus.current().last_number
        _row(space).update(state=State.SERVING, embedded_to=last, busy_until=None, failures=0, error="")
        return []


def _store(space: Space, chunks: list[Chunk], vectors: Vectors) -> None:
    with corpus.writing():
        space.embedded_to = chunks[-1].number
        if not _row(space).update(embedded_to=space.embedded_to, failures=0, error=""):
            return
        # As they are now: one may have been deleted, or made internal, while its vector was made.
        public = dict(Chunk.objects.filter(pk__in=[chunk.id for chunk in chunks]).values_list("pk", "public"))
        rows = [
            Embedding(space=space, chunk=chunk, number=chunk.number, public=public[chunk.id], vector=full, sketch=small)
            for chunk, full, small in zip(chunks, vectors, sketch(vectors, space.id), strict=True)
            if chunk.id in public
        ]
        Embedding.objects.bulk_create(rows, ignore_conflicts=True)


def _step_aside(space: Space) -> None:
    _row(space).update(busy_until=None)
    spaces.wake()


def _pause(space: Space, error: Unavailable) -> None:
    logger.warning("Embedding is paused in workspace %s: %s", space.workspace_id, error)
    pause = timedelta(seconds=min(max(5 * 2 ** min(space.failures, 10), error.retry_after or 0), 600))
    _row(space).update(busy_until=timezone.now() + pause, failures=F("failures") + 1, error=str(error))


def _clear_retired() -> bool:
    """A little at a time, so that no transaction is long."""
    if not (space := Space.objects.select_for_update(skip_locked=True).filter(state=State.RETIRED).first()):
        return False
    if not Embedding.objects.filter(pk__in=space.embeddings.values("pk")[:2000]).delete()[0]:
        space.delete()
    return True


def _row(space: Space) -> QuerySet[Space]:
    """Empty once the workspace has chosen another model."""
    return Space.objects.filter(pk=space.id).exclude(state=State.RETIRED)
