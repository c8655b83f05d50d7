"""The guard on every request to an address that a workspace typed.

It judges the address that a socket is about to connect to, so a redirect, an odd spelling or a name that
resolves differently the second time gains nothing.
"""

import asyncio
import ipaddress
import socket
from typing import Any
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

import aiohttp
from django.conf import settings

from accounts import text
from accounts.errors import Invalid
from accounts.phrases import phrase

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
# Not public, though some versions of Python call them global.
_SPECIAL = [ipaddress.ip_network(network) for network in ("192.0.0.0/24", "64:ff9b:1::/48", "fec0::/10")]

_sessions: WeakKeyDictionary[asyncio.AbstractEventLoop, dict[object, aiohttp.ClientSession]] = WeakKeyDictionary()


class Blocked(OSError):
    def __init__(self, address: str) -> None:
        super().__init__(
            13,
            phrase(
                "%(address)s is a private address. The operator can allow it with MOSTRADOR_OUTBOUND_ALLOW.",
                address=address,
            ),
        )


def permits(address: str) -> bool:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    if any(ip in network for network in settings.OUTBOUND_ALLOW):
        return True
    return ip.is_global and not (ip.is_multicast or ip.is_reserved or any(ip in net for net in _SPECIAL))


def checked_url(value: object, field: str) -> str:
    """Refuse at once, beside its field, an address that could never work. Connecting checks again."""
    url = text.checked(value, field, most=2000).strip()
    try:
        parts = urlsplit(url)
        well_formed = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        well_formed = False
    if not well_formed or not url.isprintable() or " " in url:
        raise Invalid(phrase("This must be an address that starts with http:// or https://."), field=field)
    if "@" in parts.netloc:
        raise Invalid(phrase("An address cannot hold a user name or password."), field=field)
    host = "127.0.0.1" if parts.hostname == "localhost" else str(parts.hostname)
    try:
        permitted = permits(host)
    except ValueError:
        return url
    if not permitted:
        raise Invalid(str(Blocked(host).strerror), code="private_address", field=field)
    return url


def session(*, guarded: bool = True, reuse: bool = True) -> aiohttp.ClientSession:
    """This event loop's pool of connections. Only the operator's own addresses go unguarded."""
    sessions = _sessions.setdefault(asyncio.get_running_loop(), {})
    if (guarded, reuse) not in sessions:
        sessions[guarded, reuse] = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, force_close=not reuse, socket_factory=_guarded_socket if guarded else None
            ),
            # Workspaces share the pool, and must not share cookies.
            cookie_jar=aiohttp.DummyCookieJar(),
            # Behind a proxy the guard would see only the proxy's address.
            trust_env=not guarded,
            # Some sites' security policies and cookies pass aiohttp's 8 kB.
            max_field_size=65_536,
        )
    return sessions[guarded, reuse]


async def close() -> None:
    for open_session in _sessions.pop(asyncio.get_running_loop(), {}).values():
        await open_session.close()


def _guarded_socket(address_info: tuple[Any, ...]) -> socket.socket:
    family, kind, protocol, _, address = address_info
    if not permits(address[0]):
        raise Blocked(address[0])
    return socket.socket(family, kind, protocol)
