from django.core import mail
from django.utils import timezone

from accounts.models import OutgoingMail
from tests.support.waiting import until
from tickets.notifications import mailing
from tickets.notifications.models import Notification


def recipients(desk, **filters):
    return sorted(row.recipient for row in desk.rows(OutgoingMail, **filters))


def test_those_who_can_decide_get_our_own_words_and_a_link(desk, refund, ask_refund):
    desk.add_member("viewer")
    desk.change_tool(refund, approver="admin")
    ask_refund(reason="A private matter")
    (message,) = until(lambda: [sent for sent in mail.outbox if sent.to == [desk.owner.user.email]])

    assert recipients(desk) == [desk.owner.user.email]
    assert f"{desk.site}/console/{desk.slug}/approvals/" in message.body
    assert not [word for word in ("Ana", "A-1", "private", "Refund") if word in message.subject + message.body]


def test_later_requests_share_one_mail_which_an_empty_queue_withdraws(new_desk, backend):
    desk = new_desk()
    desk.add_tool("refund", backend.url, {"amount": "number"}, quick_action=True)
    chat, team = desk.chat("ana"), sorted([desk.owner.user.email, desk.teammate.user.email])

    def ask(amount):
        chat.act("refund", amount=amount)
        return chat.wait_for("action", state="pending")

    first = ask(1)
    until(lambda: recipients(desk, state="sent") == team)
    *others, last = first, ask(2), ask(3), ask(4)
    with desk.inside():
        assert mailing.free_to_hear_of_approvals() == []
        for member in (desk.owner, desk.teammate):
            mailing.mail_what_is_due(member.id)
    assert len(desk.rows(Notification, mail_at__gt=timezone.now() + mailing.QUIET / 2)) == 3 * len(team)
    for action in others:
        desk.decide(action, "reject")

    assert len(desk.rows(Notification, mail_at__isnull=False)) == len(team)
    desk.decide(last, "reject")
    assert desk.rows(Notification, mail_at__isnull=False) == desk.rows(Notification, is_read=False) == []
    assert recipients(desk) == team


def test_what_the_customer_confirms_mails_nobody(desk, refund, ask_refund):
    desk.change_tool(refund, policy="confirm")
    ask_refund()

    assert desk.rows(Notification) == []
