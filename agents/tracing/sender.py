"""Sends finished traces from a few threads. Handing one over never waits: what does not fit is dropped."""

import json
import logging
import math
import threading
import time
from dataclasses import dataclass, field
from datetime import datetime
from itertools import accumulate
from typing import Any
from uuid import UUID

from agents.tracing import clients
from agents.tracing.destinations import Destination

logger = logging.getLogger(__name__)

Span = dict[str, Any]

THREADS = 4
MOST_WAITING = 500
GATHERING_SECONDS = 1.0
SECONDS_BEFORE_RETRY = [2, 10, 30, 60]
# As the SDK's own batches.
_SPANS_PER_REQUEST = 100
# Each span holds a whole prompt. LangSmith takes 20 MB, but a request must also be uploaded in the few seconds allowed.
BYTES_PER_REQUEST = 2_000_000
_SECONDS_BETWEEN_WARNINGS = 300


@dataclass
class _Line:
    """One destination's traces. One thread at a time serves it, so one that hangs leaves the others free."""

    due: float
    traces: list[list[Span]] = field(default_factory=list)
    busy: bool = False
    failures: int = 0

    def take_batch(self) -> list[list[Span]]:
        """Whole traces, and at least one."""
        count = max(1, sum(spans <= _SPANS_PER_REQUEST for spans in accumulate(map(len, self.traces))))
        batch, self.traces = self.traces[:count], self.traces[count:]
        return batch


_lines: dict[Destination, _Line] = {}
_changed = threading.Condition()
_threads: list[threading.Thread] = []
_warned_at = -math.inf


def dotted_order(start: datetime, id: UUID) -> str:
    """A span's place among its siblings, as LangSmith sorts them."""
    return f"{start:%Y%m%dT%H%M%S%fZ}{id}"


def send(destination: Destination, spans: list[Span]) -> None:
    with _changed:
        _lines.setdefault(destination, _Line(time.monotonic() + GATHERING_SECONDS)).traces.append(spans)
        _drop_excess()
        if len(_threads) < min(THREADS, len(_lines)):
            _threads.append(threading.Thread(target=_work, name="traces", daemon=True))
            _threads[-1].start()
        _changed.notify_all()


def flush(seconds: float) -> bool:
    """Send now what is waiting, and say whether all of it went in time. A failing destination is not waited for."""
    with _changed:
        for line in _lines.values():
            line.due = line.due if line.failures else 0
        _changed.notify_all()
        _changed.wait_for(lambda: all(line.failures for line in _lines.values()), seconds)
        return not _lines


def waiting() -> int:
    with _changed:
        return sum(len(line.traces) for line in _lines.values())


def _drop_excess() -> None:
    """From the longest line, so that one workspace's outage costs no other its traces."""
    for _ in range(waiting() - MOST_WAITING):
        del max(_lines.values(), key=lambda line: len(line.traces)).traces[0]
        _warn("Traces are being dropped: %s are waiting to be sent.", MOST_WAITING)


def _work() -> None:
    while True:
        _deliver(*_next())


def _next() -> tuple[Destination, _Line, list[list[Span]]]:
    with _changed:
        while True:
            free = [pair for pair in _lines.items() if not pair[1].busy]
            if sum(line.busy and line.failures > 0 for line in _lines.values()) >= THREADS // 2:
                free = [pair for pair in free if not pair[1].failures]
            if not free:
                _changed.wait()
                continue
            destination, line = min(free, key=lambda pair: pair[1].due)
            if (early := line.due - time.monotonic()) <= 0:
                line.busy = True
                return destination, line, line.take_batch()
            _changed.wait(early)


def _deliver(destination: Destination, line: _Line, batch: list[list[Span]]) -> None:
    fault = None
    rest: list[list[Span]] = []
    try:
        with clients.connected(destination) as client:
            batch, rest = _cut_to_size(batch)
            # Copies, since the SDK takes them apart.
            client.multipart_ingest([dict(span) for trace in batch for span in trace])
    except clients.Unavailable as error:
        fault = error.detail
    with _changed:
        line.busy, line.due = False, time.monotonic()
        line.traces[:0] = rest
        if fault:
            _warn("Traces of %s were not sent. %s", destination.workspace_id or "the install", fault)
            line.due += SECONDS_BEFORE_RETRY[min(line.failures, len(SECONDS_BEFORE_RETRY) - 1)]
            if line.failures < len(SECONDS_BEFORE_RETRY):
                line.traces[:0] = batch
        _drop_excess()
        line.failures = line.failures + 1 if fault else 0
        if not line.traces:
            del _lines[destination]
        _changed.notify_all()


def _cut_to_size(batch: list[list[Span]]) -> tuple[list[list[Span]], list[list[Span]]]:
    """What fits one request, which is at least a span, and the rest. Measuring is too slow to do under the lock."""
    size = 0
    for index, trace in enumerate(batch):
        for place, span in enumerate(trace):
            size += len(json.dumps(span, default=str))
            if size > BYTES_PER_REQUEST and (index or place):
                return batch[:index] + ([trace[:place]] if place else []), [trace[place:], *batch[index + 1 :]]
    return batch, []


def _warn(message: str, *values: object) -> None:
    global _warned_at
    if time.monotonic() - _warned_at > _SECONDS_BETWEEN_WARNINGS:
        _warned_at = time.monotonic()
        logger.warning(message, *values)
