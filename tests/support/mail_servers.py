"""Real IMAP and SMTP servers on loopback, and a stand-in for an OAuth service."""

import asyncio
import base64
import email
import email.policy
import hashlib
import ipaddress
import re
import ssl
import tempfile
import threading
from argparse import Namespace
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

from aiohttp import web
from aiosmtpd.smtp import SMTP, AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from proxyprotocol.sock import SocketInfoLocal
from pymap.backend.dict import Config, DictBackend, Login
from pymap.backend.dict.filter import FilterSet
from pymap.backend.dict.mailbox import MailboxSet
from pymap.imap import IMAPServer
from pymap.parsing.message import AppendMessage
from pysasl import SASLAuth
from pysasl.creds.plain import PlainCredentials
from pysasl.hashing import Cleartext
from pysasl.mechanism import ServerChallenge, ServerMechanism

from tests.support.loopback import LoopbackServer
from tests.support.waiting import until

ADDRESS, PASSWORD = "help@shop.example", "sample-password"


@cache
def certificate():
    """For 127.0.0.1, signed by itself: a server's context, and a client's that trusts it."""
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=test"),
        datetime.now(UTC),
    )
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    public = builder.add_extension(names, False).sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    server, client = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context(cadata=public.decode())
    with tempfile.TemporaryDirectory() as folder:
        (both := Path(folder, "both.pem")).write_bytes(public + private)
        server.load_cert_chain(both)
    return server, client


class _Server:
    """`tokens` are the access tokens that it takes."""

    def __init__(self, security="none"):
        self.security, self.port, self.tokens = security, 0, set()
        self.tls = certificate()[0] if security == "tls" else None

    def __enter__(self):
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        self.call(self.prepare())
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        self.call(self._cancel_all())
        self.loop.call_soon_threadsafe(self.loop.stop)

    async def prepare(self):
        pass

    def start(self):
        self._listener = self.call(self.listen())
        self.port = self._listener.sockets[0].getsockname()[1]

    def stop(self):
        async def close():
            self._listener.close()

        self.call(close())

    def call(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result()

    def takes(self, xoauth2):
        found = re.fullmatch(f"user={ADDRESS}\1auth=Bearer (.*)\1\1", xoauth2.decode())
        return bool(found) and found[1] in self.tokens

    async def _cancel_all(self):
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)


class _XOAuth2(ServerMechanism):
    def __init__(self, server):
        super().__init__(b"XOAUTH2")
        self.server = server

    def server_attempt(self, responses):
        if not responses:
            raise ServerChallenge(b"")
        if not (taken := self.server.takes(responses[0].response)) and len(responses) == 1:
            raise ServerChallenge(b'{"status":"401"}')
        return PlainCredentials(ADDRESS, PASSWORD if taken else "wrong"), None


class ImapServer(_Server):
    """pymap, with one user."""

    async def prepare(self):
        mechanisms = SASLAuth([*SASLAuth.defaults().server_mechanisms, _XOAuth2(self)])
        greeted = type("Greeted", (Config,), {"tls_auth": mechanisms, "greeting": b"Ready"})
        self._config = greeted(
            Namespace(proxy_protocol=None),
            host=None,
            port=0,
            demo_data=False,
            demo_user=ADDRESS,
            demo_password=PASSWORD,
            tls_enabled=self.security == "starttls",
            ssl_context=certificate()[0],
            hash_context=Cleartext(),
            invalid_user_sleep=0,
        )
        self._login = Login(self._config)
        await DictBackend._add_demo_user(self._config, self._login)
        self.renumber([])

    async def listen(self):
        server = IMAPServer(self._login, self._config)

        async def serve(reader, writer):
            try:
                await server(reader, writer, SocketInfoLocal(writer))
            except (OSError, asyncio.CancelledError):
                writer.close()

        return await asyncio.start_server(serve, "127.0.0.1", self.port, ssl=self.tls)

    def deliver(self, raw, arrived=None):
        self.held.append((raw, arrived or datetime.now(UTC)))
        self.call(self._inbox.append(AppendMessage(*self.held[-1], frozenset())))

    def renumber(self, messages):
        """As after a restore: another UIDVALIDITY, and other numbers."""
        before, folders = getattr(self, "_inbox", None), MailboxSet()
        self._config.set_cache[ADDRESS], self._inbox, self.held = (folders, FilterSet()), folders._inbox, []
        self._inbox._uid_validity = before.uid_validity + 1 if before else 1
        for raw, arrived in messages:
            self.deliver(raw, arrived)

    @property
    def settings(self):
        server = {"imap_host": "127.0.0.1", "imap_port": self.port, "imap_security": self.security}
        return {"reading": "password", "imap_password": PASSWORD} | server


class SmtpServer(_Server):
    """aiosmtpd. `refusals` has its answer to a recipient, or with "DATA" to any mail that it has read."""

    async def prepare(self):
        self.mails, self.attempts, self.refusals, self.signed_in = [], [], {}, []

    async def listen(self):
        options = {"tls_context": certificate()[0], "require_starttls": True} if self.security == "starttls" else {}
        options |= {"hostname": "sample", "authenticator": self._check, "auth_require_tls": False, "data_size_limit": 0}
        return await self.loop.create_server(lambda: SMTP(self, **options), "127.0.0.1", self.port, ssl=self.tls)

    def _check(self, server, session, envelope, mechanism, given):
        self.signed_in.append(given.login.decode())
        return AuthResult(success=given.password.decode() == PASSWORD, handled=False)

    async def auth_XOAUTH2(self, server, arguments):
        return AuthResult(success=self.takes(base64.b64decode(arguments[1])), handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        mail.envelope = envelope
        self.attempts.append(mail)
        if "DATA" not in self.refusals:
            self.mails.append(mail)
        return self.refusals.get("DATA", "250 OK")

    def mail(self, number=1):
        until(lambda: len(self.mails) >= number)
        return self.mails[number - 1]

    @property
    def settings(self):
        server = {"smtp_host": "127.0.0.1", "smtp_port": self.port, "smtp_security": self.security}
        return {"sending": "smtp", "smtp_password": PASSWORD} | server


class Authority(LoopbackServer):
    """An OAuth service that consents at once, checks PKCE, and replaces the refresh token each time."""

    def __init__(self, *servers):
        self.servers, self.asked, self.grants, self.refresh_token = servers, {}, [], None
        self.is_down = False

    async def handle(self, request):
        if request.method == "GET":
            self.asked = dict(request.query)
            raise web.HTTPFound(f"{self.asked['redirect_uri']}?code=sample-code&state={self.asked['state']}")
        if self.is_down:
            return web.json_response({"error": "temporarily_unavailable"}, status=503)
        form = await request.post()
        self.grants.append(form["grant_type"])
        if form["client_secret"] != "sample-secret" or not self._is_good(form):
            return web.json_response({"error": "invalid_grant", "error_description": "It was revoked."}, status=400)
        token, self.refresh_token = f"access-{len(self.grants)}", f"refresh-{len(self.grants)}"
        for server in self.servers:
            server.tokens = {token}
        return web.json_response({"access_token": token, "refresh_token": self.refresh_token, "expires_in": 3600})

    def _is_good(self, form):
        if form["grant_type"] == "refresh_token":
            return form["refresh_token"] == self.refresh_token
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).decode().rstrip("=")
        wanted = ("sample-code", self.asked["code_challenge"], self.asked["redirect_uri"])
        return (form["code"], proof, form["redirect_uri"]) == wanted
