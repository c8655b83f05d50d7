"""Mail, posted to us or read from a mailbox."""

import logging
import uuid
from functools import partial

from benchmarks.sizes.jobs import Job, Runs, words
from benchmarks.sizes.sites import Site
from tests.support.mail import letter
from tests.support.mail_servers import ADDRESS, ImapServer, SmtpServer
from tests.support.waiting import until


def _post(site: Site) -> Runs:
    def post(mail: bytes) -> None:
        answer = site.desk.api("POST", "mail/inbound/", content=mail, headers={"Content-Type": "message/rfc822"})
        assert answer["outcome"] == "created"

    while True:
        yield partial(post, _mail(site.size("words")))


def _answer(site: Site) -> Runs:
    """The time runs from when the mailbox is looked at."""

    def until_answered() -> None:
        smtp.mails.clear()
        site.desk.api("POST", f"mail/mailboxes/{mailbox['id']}/check/")
        until(lambda: len(smtp.mails) >= site.size("mails"), 120)

    # The SMTP server's library warns of its own deprecated field at every sign-in.
    logging.getLogger("mail.log").setLevel(logging.ERROR)
    site.model.always(words(30))
    site.desk.api("PATCH", "agent/", json={"draft_channels": []})
    with ImapServer() as imap, SmtpServer() as smtp:
        mailbox = site.desk.api("POST", "mail/mailboxes/", json={"address": ADDRESS} | imap.settings | smtp.settings)
        try:
            until(lambda: site.desk.api("GET", f"mail/mailboxes/{mailbox['id']}/")["read_at"], 60)
            while True:
                for _ in range(site.size("mails")):
                    imap.deliver(_mail(100))
                yield until_answered
        finally:
            site.desk.api("DELETE", f"mail/mailboxes/{mailbox['id']}/")


def _mail(length: int) -> bytes:
    text = "\n".join(words(10) for _ in range(length // 10))
    return bytes(letter(text, sender=f"{uuid.uuid4().hex}@customer.example", Subject=words(5)))


JOBS = (
    Job("posted, until it is a ticket", "words", _post),
    Job("from a mailbox, until the agent's answers are sent", "mails", _answer),
)
