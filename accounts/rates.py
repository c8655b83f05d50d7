"""Rate limits, counted in Redis. While it is away each process counts for itself."""

import math
import threading
import time
from collections.abc import Callable
from functools import cache

import redis
from django.conf import settings
from limits import RateLimitItemPerSecond
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import MovingWindowRateLimiter

from accounts.errors import RateLimited

MINUTE, HOUR, DAY = 60, 3600, 86_400

_RETRY_REDIS_AFTER = 5

# Given the limit, the uses that are left, and the seconds until the oldest use stops counting.
Report = Callable[[int, int, int], None]

_alone = MovingWindowRateLimiter(MemoryStorage())
# Two threads can both start its timer, which raises.
_counting_alone = threading.Lock()
_redis_failed_at = -math.inf


def allowance(limit: int) -> int:
    return max(1, round(limit * settings.RATE_LIMIT_FACTOR))


def spend(key: str, *, limit: int, seconds: int, refusal: str, report: Report | None = None) -> None:
    """Count one use, or refuse it. `refusal` names the limit, with `%(limit)s` for its number."""
    global _redis_failed_at
    window = RateLimitItemPerSecond(allowance(limit), seconds, namespace="rate")
    if time.monotonic() - _redis_failed_at > _RETRY_REDIS_AFTER:
        try:
            return _spend(_shared(settings.REDIS_URL), window, key, refusal, report)
        except redis.RedisError:
            _redis_failed_at = time.monotonic()
    with _counting_alone:
        return _spend(_alone, window, key, refusal, report)


def _spend(
    limiter: MovingWindowRateLimiter, window: RateLimitItemPerSecond, key: str, refusal: str, report: Report | None
) -> None:
    if (is_allowed := limiter.hit(window, key)) and not report:
        return
    stats = limiter.get_window_stats(window, key)
    wait = max(1, math.ceil(stats.reset_time - time.time()))
    if report:
        report(window.amount, stats.remaining, wait)
    if not is_allowed:
        raise RateLimited(refusal % {"limit": f"{window.amount:,}"}, retry_after=wait)


@cache
def _shared(url: str) -> MovingWindowRateLimiter:
    pool = redis.ConnectionPool.from_url(url, socket_timeout=0.25, socket_connect_timeout=0.25)
    return MovingWindowRateLimiter(RedisStorage("redis://", connection_pool=pool))
