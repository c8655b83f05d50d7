"""Answering a WebSocket frame that cannot be read, and so never reaches a consumer."""

import json

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import CloseCode, Frame, Opcode

from web.chat import wire

# Well above the limit on a message, so that the socket outlives all but an absurd one.
MOST_FRAME_BYTES = 16 * 2**20


class Protocol(WebSocketsSansIOProtocol):
    def handle_parser_exception(self) -> None:
        """uvicorn would hang up on unread data, which resets the connection before the client has read why."""
        if self.close_sent:
            return
        if not self.handshake_complete or not (close := self.conn.close_sent):
            return super().handle_parser_exception()
        too_long = close.code == CloseCode.MESSAGE_TOO_BIG
        refusal = wire.too_long() if too_long else wire.unreadable(close.reason or "it is not UTF-8")
        error = Frame(Opcode.TEXT, json.dumps(wire.error(refusal, {})).encode())
        self.transport.writelines([error.serialize(mask=False), *self.conn.data_to_send()])
        self.transport.write_eof()
        self.stop_keepalive()
        self.close_sent = self.disconnected = True
        self.close_timer = self.loop.call_later(self.close_timeout, self.transport.close)
        self.queue.put_nowait({"type": "websocket.disconnect", "code": close.code, "reason": close.reason})
