import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import actors, contacts
from integrations.mail.models import Delivery
from tests.integrations.mail.conftest import send_now
from tests.support.mail import ANA, add_mailbox, answer, post, text_of
from tests.support.mail_servers import ADDRESS
from tickets import services
from tickets.models import Ticket
from web.chat import seen


@pytest.fixture
def ticket(shop, smtp):
    """A verified customer's chat, with two replies that they have not seen."""
    add_mailbox(shop, smtp)
    with shop.inside():
        by = actors.of_member(shop.teammate)
        ticket = services.start_ticket(contacts.for_address(ANA, by=by), "Your order", "It has shipped.", by=by)
        services.reply(ticket.id, "It comes on Monday.", by=by)
    return ticket


def test_unseen_replies_go_in_one_mail_and_the_answer_comes_back(shop, smtp, ticket):
    assert [each.attempts for each in shop.rows(Delivery)] == [0, 0]
    send_now(shop)
    (sent,) = smtp.mails
    assert text_of(sent).startswith("It has shipped.\n\nIt comes on Monday.")

    assert post(shop, answer(sent, "Tuesday, please.", To=ADDRESS), "appended") == str(ticket.id)
    shop.as_teammate(services.reply, ticket.id, "Done.")
    assert text_of(smtp.mail(2)).startswith("Done.")


def test_replies_that_were_seen_are_not_mailed(shop, ticket):
    with shop.inside(), CaptureQueriesContext(connection) as queries:
        seen.mark(Ticket.objects.filter(pk=ticket.id), shop.ticket(ticket.id).head)

    assert shop.rows(Delivery) == []
    assert [each["sql"] for each in queries if each["sql"].startswith("DELETE") and "JOIN" in each["sql"]] == []


def test_speaking_in_a_verified_conversation_takes_its_address_and_one_of_our_secrets(shop, smtp, ticket):
    send_now(shop)
    theirs = answer(smtp.mail(), Cc="stranger@elsewhere.example")
    post(shop, theirs, "appended")

    post(shop, answer(smtp.mail(), sender="stranger@elsewhere.example"), "created")
    post(shop, answer(theirs, References=""), "created")
    shop.as_teammate(services.reply, ticket.id, "Done.")
    assert smtp.mail(2).envelope.rcpt_tos == [ANA]
