"""A reply as a mail."""

import mimetypes
import re
from email.utils import formataddr

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.html import linebreaks
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from accounts import workspaces
from accounts.markdown import new_parser
from integrations.mail import addresses, senders
from integrations.mail.connections import Failure
from integrations.mail.models import Delivery, Mailbox, Sending, Thread
from tickets import mentions
from tickets.attachments.models import OPAQUE, Attachment
from tickets.models import Author, Channel, Message

_parser = new_parser("gfm-like", breaks=True, linkify=False).disable(["image", "reference"])
_IS_A_REPLY = re.compile(r"re\s*:", re.IGNORECASE)


def compose(delivery: Delivery, thread: Thread, messages: list[Message]) -> EmailMultiAlternatives:
    ticket, workspace = delivery.ticket, workspaces.current()
    earlier = [f"<{each}>" for each in thread.references if each != delivery.header_id]
    own_id = f"<{delivery.header_id}>"
    headers = {
        # The same on each try, which lets a receiver drop a repeat.
        "Message-ID": own_id,
        # A first mail names itself, so that answers find it even if a provider replaces its id.
        "References": " ".join(earlier) or own_id,
        senders.OWN_HEADER: delivery.header_id,
        "X-Auto-Response-Suppress": "OOF, AutoReply",
        "Content-Language": ticket.language,
    }
    if earlier:
        headers["In-Reply-To"] = earlier[-1]
    if any(each.author != Author.MEMBER for each in messages):
        headers["Auto-Submitted"] = "auto-replied"
    with translation.override(ticket.language):
        footer = _footer(messages, workspace.name, ticket.number, is_chat=ticket.channel == Channel.CHAT)
    subject = " ".join(thread.subject.split())
    mail = EmailMultiAlternatives(
        f"Re: {subject}" if earlier and not _IS_A_REPLY.match(subject) else subject,
        "\n\n".join(each.text for each in messages) + "\n\n-- \n" + "\n".join(footer) + "\n",
        sender(thread.mailbox),
        [delivery.recipient],
        cc=delivery.copies,
        reply_to=[formataddr((_name(thread.mailbox), addresses.for_answers(thread)))],
        headers=headers,
    )
    context = {"parts": [_html(each.text) for each in messages], "footer": footer, "language": ticket.language}
    mail.attach_alternative(render_to_string("mail/reply.html", context), "text/html")
    return mail


def attach(mail: EmailMultiAlternatives, files: list[Attachment]) -> None:
    # Base64 spends four bytes on three, and a line break on each 57.
    if sum(each.size for each in files) * 1.37 > settings.EMAIL_BYTES:
        cause = _("With its files the mail would be over the limit of %(limit)s MB. Send them in several replies.")
        raise Failure(cause % {"limit": f"{settings.EMAIL_BYTES / 2**20:g}"}, final=True)
    for file in files:
        guessed = file.media_type if file.is_image else mimetypes.guess_type(file.name)[0] or OPAQUE
        # Django would decode these and write them out anew, which changes their bytes.
        media_type = OPAQUE if guessed.startswith(("text/", "message/")) else guessed
        with default_storage.open(file.path) as content:
            mail.attach(file.name, content.read(), media_type)


def sender(mailbox: Mailbox | None) -> str:
    """The install's server sends only as the install, or one workspace could write in another's name."""
    own = mailbox.address if mailbox and mailbox.sending != Sending.INSTALL else addresses.of_install()
    return formataddr((_name(mailbox), own))


def _name(mailbox: Mailbox | None) -> str:
    return " ".join((mailbox.name if mailbox and mailbox.name else workspaces.current().name).split())


def signature_of(message: Message, company: str) -> str:
    if message.author == Author.AGENT:
        return _("The AI agent of %(company)s") % {"company": company}
    name = message.member.user.name if message.member else ""
    return f"{name}, {company}" if name else company


def _footer(messages: list[Message], company: str, number: int, *, is_chat: bool) -> list[str]:
    signature = signature_of(messages[-1], company)
    if is_chat:
        return [
            signature,
            _("This is a reply to your chat (ticket #%(number)s). You can answer this mail.") % {"number": number},
        ]
    return [signature, _("Ticket #%(number)s. To add anything, answer this mail.") % {"number": number}]


def _html(text: str) -> str:
    return mark_safe(_parser.render(text) if len(text) <= mentions.MOST_MARKDOWN else linebreaks(text, autoescape=True))
