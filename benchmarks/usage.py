"""What some processes use. Any of PostgreSQL's may end between being listed and being read."""

import contextlib
from collections.abc import Callable, Iterable

import psutil


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    """With that of children that have ended."""
    return _summed(processes, lambda process: sum(process.cpu_times()[:4]))


def megabytes(processes: Iterable[psutil.Process]) -> float:
    """Shared pages count once."""
    return _summed(processes, lambda process: process.memory_full_info().pss) / 1e6


def _summed(processes: Iterable[psutil.Process], read: Callable[[psutil.Process], float]) -> float:
    total = 0.0
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            total += read(process)
    return total
