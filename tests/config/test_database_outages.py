"""While PostgreSQL is away, and once it is back. tests/drills/outages really stops it."""

import pytest
from django.db import OperationalError, connection

from accounts import workspaces
from tests.support.chat import http
from tests.support.waiting import until


@pytest.fixture
def apart(database):
    """A connection with a pool of its own."""
    copy = connection.copy("apart")
    copy.pool.open()
    yield copy
    copy.close()
    copy.close_pool()
    connection.close()


def test_the_first_query_after_a_restart_gets_past_a_pool_of_dead_connections(apart):
    held = [apart.pool.getconn() for _ in range(8)]
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_terminate_backend(pid, 9000) FROM unnest(%s::int[]) pid",
            [[each.info.backend_pid for each in held]],
        )
    for each in held:
        apart.pool.putconn(each)

    with apart.cursor() as cursor:
        assert cursor.execute("SELECT 1").fetchone() == (1,)


def test_the_pool_lends_the_connection_that_came_back_last(apart):
    held = [apart.pool.getconn() for _ in range(3)]
    until(lambda: apart.pool.get_stats()["pool_size"] == 3 + apart.pool.get_stats()["pool_available"])
    for each in held:
        apart.pool.putconn(each)

    with apart.pool.connection() as lent:
        assert lent is held[-1]


def test_the_pool_still_closes_spare_connections_and_replaces_old_ones(apart):
    pool = apart.pool
    held = [pool.getconn() for _ in range(3)]
    for each in held:
        pool.putconn(each)

    def has_shrunk():
        # What the pool does every ten minutes.
        pool._shrink_pool()
        return pool.get_stats()["pool_size"] == pool.min_size

    until(has_shrunk)
    with pool.connection() as old:
        old._expire_at = 0
    with pool.connection() as new:
        assert (old.closed, new.closed) == (True, False)


def test_the_pool_keeps_trying_at_short_intervals_however_long_the_outage(apart, monkeypatch):
    assert apart.pool.reconnect_timeout <= 3
    apart.pool.reconnect_timeout = 0.01
    apart.pool.wait()
    with monkeypatch.context() as outage:
        outage.setitem(apart.pool.kwargs, "dbname", "absent")
        apart.pool.drain()
        until(lambda: apart.pool.get_stats().get("connections_errors", 0) > 4)

    until(lambda: apart.pool.get_stats()["pool_available"])


@pytest.mark.parametrize(("error", "status"), [(OperationalError, 503), (ZeroDivisionError, 500)])
def test_an_absent_database_is_a_503_on_pages_and_for_the_chat(
    other_desk, monkeypatch, no_errors_logged, error, status
):
    def fail(slug):
        raise error

    monkeypatch.setattr(workspaces, "by_slug", fail)
    site = f"{other_desk.site}/w/{other_desk.slug}"
    answers = [http.post(f"{site}/chat/", json={}), http.get(f"{site}/"), http.get(f"{site}/help/")]
    no_errors_logged.clear()

    assert {(each.status_code, "Retry-After" in each.headers) for each in answers} == {(status, status == 503)}
    assert status == 500 or answers[0].json()["code"] == "unavailable"
