import imaplib
from datetime import timedelta

from django.utils import timezone

from integrations.mail import imap as client
from integrations.mail import pacing
from integrations.mail.models import Mailbox, Received
from tests.integrations.mail.conftest import read_now
from tests.integrations.mail.test_fetching import ago, deliver, subjects
from tests.support.mail import add_mailbox


def test_a_throttled_account_waits_and_only_a_message_that_is_itself_refused_is_set_aside(shop, imap, monkeypatch):
    mailbox, fetch = add_mailbox(shop, imap), client._Client.fetch
    refusals = [
        "Request is throttled. Suggested Backoff Time: 299910 milliseconds",
        "[OVERQUOTA] Account exceeded command or bandwidth limits.",
        "[LIMIT] FETCH Rate limit hit.",
        "Server Unavailable. 15",
        "The requested message could not be converted.",
    ]

    def refusing(*arguments):
        if refusals:
            raise imaplib.IMAP4.error(f"fetch failed: {refusals.pop(0)}")
        return fetch(*arguments)

    monkeypatch.setattr(client._Client, "fetch", refusing)
    deliver(imap, "Damaged", "Whole")
    for refusal in refusals[:-1]:
        assert (refusal in read_now(shop, mailbox).read_error, shop.rows(Received)) == (True, [])

    assert (read_now(shop, mailbox).read_error, subjects(shop), len(shop.rows(Received))) == ("", ["Whole"], 2)


def test_exchange_is_left_alone_for_as_long_as_it_asks(shop, imap, monkeypatch):
    def refusing(*arguments, **options):
        raise imaplib.IMAP4.error("Request is throttled. Suggested Backoff Time: 2999100 milliseconds")

    mailbox = add_mailbox(shop, imap)
    monkeypatch.setattr(client._Client, "select_folder", refusing)

    assert read_now(shop, mailbox).due_at > timezone.now() + timedelta(minutes=45)


def test_messages_that_come_empty_are_each_set_aside_to_be_fetched_again(shop, imap, monkeypatch):
    mailbox = add_mailbox(shop, imap)
    monkeypatch.setattr(client._Client, "fetch", lambda self, uids, items: {uids[0]: {b"BODY[]<0>": None}})
    deliver(imap, "One", "Two")
    read_now(shop, mailbox)

    assert [each.has_file for each in shop.rows(Received, outcome="set_aside")] == [False, False]


def test_an_import_from_gmail_leaves_the_days_last_bytes_to_new_mail(shop, imap, monkeypatch):
    monkeypatch.setattr(pacing, "_GMAIL_HOSTS", ["127.0.0.1"])
    deliver(imap, "Old", arrived=ago(10))
    mailbox = add_mailbox(shop, imap)
    read_now(shop, mailbox)
    deliver(imap, "New")
    with shop.inside():
        Received.objects.create(mailbox_id=mailbox["id"], size=pacing.GMAIL_BYTES_PER_DAY)
        Mailbox.objects.update(import_since=ago(30), import_until=1000)
    assert (read_now(shop, mailbox).is_importing, subjects(shop)) == (True, ["New"])

    with shop.inside():
        Received.objects.update(created_at=ago(1))
    assert (read_now(shop, mailbox).is_importing, sorted(subjects(shop))) == (False, ["New", "Old"])
