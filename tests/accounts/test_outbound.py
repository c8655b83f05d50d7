"""Addresses are judged here as strings. The only connections are to the tests' own server."""

import ipaddress

import httpx2
import pytest
from aiohttp import web

from accounts import outbound
from accounts.errors import Invalid
from accounts.outbound_transport import Transport
from tests.support.loopback import LoopbackServer
from tests.support.waiting import run_async

NOT_PUBLIC = """
    0.0.0.0 127.0.0.1 127.255.0.9 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.8 198.18.0.1
    224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:a00:1
    ::127.0.0.1 2002:7f00:1:: 64:ff9b::a00:1 64:ff9b:1::1 2001::1
""".split()


class Server(LoopbackServer):
    def __init__(self):
        self.requests = []

    async def handle(self, request):
        self.requests.append(request)
        return web.Response(status=302, headers={"Location": "/next", "Set-Cookie": "session=sample"})


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def nothing_allowed(settings):
    settings.OUTBOUND_ALLOW = []


def get(*urls, guarded=True):
    async def each():
        try:
            transport = Transport(guarded=guarded)
            return [await transport.handle_async_request(httpx2.Request("GET", url)) for url in urls]
        finally:
            await outbound.close()

    return run_async(each())


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_an_address_that_is_not_public_is_not_permitted(nothing_allowed, address):
    assert not outbound.permits(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "172.32.0.1", "2606:2800::1", "64:ff9b::5db8:d822"])
def test_a_public_address_is_permitted(nothing_allowed, address):
    assert outbound.permits(address)


def test_the_operator_allows_networks_and_no_more(settings):
    settings.OUTBOUND_ALLOW = [ipaddress.ip_network("10.1.0.0/16"), ipaddress.ip_network("fd00::/64")]

    assert all(map(outbound.permits, ["10.1.2.3", "::ffff:10.1.2.3", "fd00::5"]))
    assert not any(map(outbound.permits, ["10.2.0.1", "127.0.0.1", "fd01::5"]))


@pytest.mark.parametrize(
    "url",
    [
        "models.example",
        "file:///x",
        "http://",
        "http://a b/",
        "http://u:p@a.example",
        "http://a.example:99999",
        "http://[",
    ],
)
def test_an_address_that_could_never_work_is_refused_as_it_is_typed(url):
    with pytest.raises(Invalid):
        outbound.checked_url(url, "url")


@pytest.mark.parametrize("host", ["127.0.0.1", "LOCALHOST", "[::1]"])
def test_a_private_address_is_refused_as_it_is_typed_with_the_way_to_allow_it(nothing_allowed, host):
    with pytest.raises(Invalid, match="MOSTRADOR_OUTBOUND_ALLOW"):
        outbound.checked_url(f"http://{host}/v1", "url")


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_the_guard_judges_the_address_that_a_name_leads_to(nothing_allowed, server, host):
    with pytest.raises(httpx2.ConnectError, match="private address"):
        get(f"http://{host}:{server.port}/")

    assert server.requests == []


def test_the_operators_own_address_needs_no_allowing(nothing_allowed, server):
    assert get(server.url, guarded=False)[0].status_code == 302


def test_an_allowed_server_is_reached_with_no_redirect_followed_and_no_cookie_kept(server):
    get(f"{server.url}/one", f"{server.url}/two")

    assert [(seen.path, seen.headers.get("Cookie")) for seen in server.requests] == [("/one", None), ("/two", None)]


def test_a_proxy_in_the_environment_does_not_carry_guarded_requests(server, monkeypatch):
    with Server() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        get(server.url)

    assert (len(server.requests), proxy.requests) == (1, [])


def test_an_answer_with_a_long_header_is_read(backend):
    backend.answer = lambda request: web.Response(headers={"Content-Security-Policy": "a" * 20_000})

    assert get(backend.url)[0].status_code == 200
