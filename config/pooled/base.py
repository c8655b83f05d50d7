"""Django's PostgreSQL backend, with a pool that lends its warmest connection and outlasts a restart."""

import select
import time
from collections import deque
from datetime import UTC, datetime
from typing import Any

from django.db.backends.postgresql import base
from psycopg import OperationalError, pq
from psycopg.abc import Buffer
from psycopg.adapt import Loader

# A connection that has been idle for longer may have been dropped on the way, with no word from the server.
_SECONDS_TRUSTED = 5


class _LatestFirst(deque[Any]):
    """The pool takes from the left. Connections that took turns would each have to make every query's plan."""

    append = deque.appendleft


class _Moments(Loader):
    """Django's own parses in Python. It leaves ours in place, since ours names the connection's zone."""

    timezone = UTC

    def load(self, data: Buffer) -> datetime:
        return datetime.fromisoformat(str(data, "ascii"))


class DatabaseWrapper(base.DatabaseWrapper):
    def get_connection_params(self) -> dict[str, Any]:
        parameters = super().get_connection_params()
        parameters["context"].register_loader("timestamptz", _Moments)
        return parameters

    @property
    def pool(self) -> Any:
        pool: Any = super().pool
        if pool and not isinstance(pool._pool, _LatestFirst):
            # psycopg has no option for the order.
            with pool._lock:
                pool._pool = _LatestFirst(pool._pool)
        return pool

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """The pool's own check sleeps longer after each dead connection, and a restart leaves it full of them."""
        pool = self.pool
        for _ in range(pool.max_size if pool else 0):
            connection = super().get_new_connection(conn_params)
            try:
                if not _seems_alive(connection):
                    pool.check_connection(connection)
            except BaseException as error:
                pool.putconn(connection)
                if not isinstance(error, OperationalError):
                    raise
            else:
                connection.trusted_until = time.monotonic() + _SECONDS_TRUSTED
                return connection
        return super().get_new_connection(conn_params)

    def _savepoint_rollback(self, sid: str) -> None:
        """Past psycopg, which would drop all its prepared statements in case a table's change had been undone."""
        with self.wrap_database_errors:
            result = self.connection.pgconn.exec_(self.ops.savepoint_rollback_sql(sid).encode())
            if result.status != pq.ExecStatus.COMMAND_OK:
                raise OperationalError(result.get_error_message())


def _seems_alive(connection: Any) -> bool:
    """With no round trip: a server that ends a session says so or closes its socket, and otherwise sends nothing."""
    if time.monotonic() > getattr(connection, "trusted_until", 0):
        return False
    socket = select.poll()
    socket.register(connection.fileno(), select.POLLIN)
    return not socket.poll(0)
