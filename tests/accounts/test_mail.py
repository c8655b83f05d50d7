import email
import email.policy
import secrets
import socket
from datetime import timedelta

import pytest
from aiosmtpd.controller import Controller
from django.utils import timezone

from accounts import mail, tasks
from accounts.models import OutgoingMail, Workspace
from config.ports import free_port
from tests.support.waiting import until


class Inbox:
    """A real SMTP server's side of the talk. `refusals` are its next answers to a recipient."""

    def __init__(self):
        self.address = f"{secrets.token_hex(4)}@customer.example"
        self.refusals, self.received = [], []

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address == self.address and self.refusals:
            return self.refusals.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        # Mail that other tests left waiting may come here too.
        if self.address in envelope.rcpt_tos:
            assert envelope.rcpt_tos == [self.address]
            self.received.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture
def inbox(settings):
    port = free_port()
    server = Controller(Inbox(), hostname="127.0.0.1", port=port, server_hostname="mail.example")
    server.start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", port
    settings.DEFAULT_FROM_EMAIL = "desk@support.example"
    yield server.handler
    server.stop()


def queue(desk, inbox, subject="A reply", body="Hello", **options):
    with desk.inside():
        mail.queue(inbox.address, subject, body, **options)


def settled(desk, **filters):
    return until(lambda: desk.rows(OutgoingMail, **filters))[0]


def make_due(desk, **fields):
    with desk.inside():
        OutgoingMail.objects.update(send_after=timezone.now(), **fields)
    tasks.sweep_mail()


def test_a_mail_arrives_in_the_workspaces_name_and_its_body_is_then_forgotten(desk, inbox):
    queue(desk, inbox, "Su petición", "¡Hola!\n.\n" + "ñ" * 2000)

    assert settled(desk, state="sent").body == ""
    (message,) = inbox.received
    assert (message["From"], message["Subject"]) == ("Sample Shop <desk@support.example>", "Su petición")
    assert message["Auto-Submitted"] == "auto-generated"
    assert message.get_content().splitlines() == ["¡Hola!", ".", "ñ" * 2000]


def test_a_change_that_is_undone_sends_no_mail(desk, inbox):
    with pytest.raises(KeyError), desk.inside():  # noqa: PT012
        mail.queue(inbox.address, "Undone", "Hello")
        raise KeyError
    queue(desk, inbox, "Kept")

    settled(desk, state="sent")
    assert [message["Subject"] for message in inbox.received] == ["Kept"]


@pytest.mark.parametrize("name", ['Shop, "Inc." <x@other.example>', "Shop\r\nBcc: x@other.example", "Ñandú, " * 14])
def test_no_name_or_subject_adds_a_header_or_a_recipient(desk, inbox, name):
    Workspace.objects.filter(pk=desk.workspace.id).update(name=name)
    queue(desk, inbox, "Hello\r\nBcc: x@other.example\u2028X-Added: 1")

    assert settled(desk, state__in=["sent", "failed"]).error == ""
    (message,) = inbox.received
    assert message["Subject"] == "Hello Bcc: x@other.example X-Added: 1"
    assert [sender.addr_spec for sender in message["From"].addresses] == ["desk@support.example"]
    assert (message["Bcc"], message["X-Added"]) == (None, None)


def test_a_passing_refusal_is_tried_again_later_and_arrives_once(desk, inbox):
    inbox.refusals.append("451 Try later")
    queue(desk, inbox)
    waiting = settled(desk, error__contains="Try later")
    assert (waiting.state, inbox.received) == ("waiting", [])
    assert waiting.send_after > timezone.now() + timedelta(seconds=30)

    make_due(desk)
    tasks.sweep_mail()
    assert settled(desk, state="sent").attempts == 2
    assert [message["Message-ID"] for message in inbox.received] == [f"<{waiting.id}@support.example>"]


@pytest.mark.parametrize("refusal", ["550 5.4.5 Daily user sending limit exceeded", "554 5.2.252 SendAsDenied"])
def test_a_refusal_of_the_account_is_tried_again(desk, inbox, refusal):
    inbox.refusals.append(refusal)
    queue(desk, inbox)

    assert settled(desk, error__contains=refusal[4:]).state == "waiting"


def test_an_unknown_recipient_is_not_tried_again(desk, inbox):
    inbox.refusals.append("550 No such user")
    queue(desk, inbox)

    failed = settled(desk, state="failed")
    assert (failed.attempts, failed.body) == (1, "")


def test_mail_waits_for_a_server_that_is_down_but_not_for_ever(desk, inbox, settings):
    with socket.socket() as absent:
        absent.bind(("127.0.0.1", 0))
        settings.EMAIL_PORT = absent.getsockname()[1]
        queue(desk, inbox)
        assert settled(desk, error__contains="refused").state == "waiting"
        make_due(desk, attempts=7)
        settled(desk, state="failed")


def test_a_delayed_mail_can_be_withdrawn(desk, inbox):
    queue(desk, inbox, "Withdrawn", topic="first", delay=timedelta(minutes=5))
    queue(desk, inbox, "Kept", topic="second", delay=timedelta(minutes=5))
    with desk.inside():
        mail.withdraw("first")
        assert (mail.is_waiting("first"), mail.is_waiting("second")) == (False, True)
    make_due(desk)

    settled(desk, state="sent")
    assert [message["Subject"] for message in inbox.received] == ["Kept"]


def test_an_address_has_room_for_only_so_many_mails_a_day(desk, inbox, settings):
    settings.RATE_LIMIT_FACTOR, settings.MAILS_PER_RECIPIENT_PER_DAY = 1, 1
    queue(desk, inbox, delay=timedelta(days=1))

    with desk.inside():
        assert not mail.has_room_for(inbox.address)
        assert mail.has_room_for("ben@customer.example")
        OutgoingMail.objects.update(created_at=timezone.now() - timedelta(days=1))
        assert mail.has_room_for(inbox.address)
