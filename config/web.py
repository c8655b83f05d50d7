"""uvicorn, as we run it."""

import math
import socket
import time
from types import FrameType

import uvicorn
from django.conf import settings

from config import stopping
from config.asgi import application
from config.sockets import MOST_FRAME_BYTES, Protocol


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Only a signal sets the deadline: a server that is stopped on a thread must leave its process alive."""
        stopping.set_deadline(self.config.timeout_lame_duck)
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """uvicorn serves out the notice, then closes WebSockets with 1012, "service restart", and ends the lifespan."""
        self.lifespan.state["stops_at"] = time.monotonic() + self.config.timeout_lame_duck + settings.DRAIN_SECONDS
        await super().shutdown(sockets)


def server(notice: int = 0) -> uvicorn.Server:
    """Told to stop, it first goes on serving for `notice` seconds while /readyz fails."""
    return _Server(
        uvicorn.Config(
            application,
            lifespan="on",
            log_config=None,
            # Sign-in links are URLs.
            access_log=False,
            server_header=False,
            proxy_headers=bool(settings.TRUSTED_PROXIES),
            forwarded_allow_ips=settings.TRUSTED_PROXIES,
            ws=Protocol,
            ws_max_size=MOST_FRAME_BYTES,
            ws_per_message_deflate=False,
            # Longer than Caddy, nginx or AWS's balancer keeps one, or a request sent as we close it would get a 502.
            timeout_keep_alive=130,
            timeout_lame_duck=notice,
            timeout_graceful_shutdown=max(1, math.ceil(settings.DRAIN_SECONDS)),
        )
    )
