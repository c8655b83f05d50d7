"""A workspace with some of everything, written from inside its install."""

import json
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import connections
from django.utils import timezone

from accounts import credentials, members, tenancy, workspaces, writes
from accounts.actors import SYSTEM
from accounts.audit.models import AuditEntry
from accounts.models import Contact, Member
from agents.bench.models import Case
from agents.copilot.models import Preferences
from agents.models import Action, DailyUsage, ModelCall, Run
from agents.reviews.models import Review
from agents.tools import editing
from benchmarks.desk_words import OWNER, WORDS
from benchmarks.sizes.jobs import USUAL, sample, words
from integrations.webhooks.models import Delivery, Webhook
from knowledge import articles, collections
from knowledge.models import Gap, Question
from tickets import numbering
from tickets.macros.models import Macro
from tickets.models import Event, Message, Ticket
from tickets.notifications.models import Notification
from tickets.search import indexing
from tickets.triage.models import TriageSettings
from web.chat.models import PortalSession

_COLLECTIONS, _LONG_CHATS, _TO_ERASE = 4, 3, 3


def fill(slug: str, times: int) -> None:
    """Prints what the jobs need to name."""
    size = {name: usual * times for name, usual in USUAL.items()}
    with tenancy.enter(workspaces.by_slug(slug).id):
        writes.run(*map(writes.insert, [TriageSettings(automatic=False), Preferences(handoff_summaries=False)]))
        regular, talker, *leavers = _contacts("regular", 2 + _TO_ERASE)
        others = _tickets(_contacts("customer", size["tickets"]), 2)
        _tickets([regular, *leavers] * size["tickets of one customer"], 4)
        chats = _tickets([talker] * _LONG_CHATS, size["messages"], handler="ai")
        (long,) = _tickets([regular], size["messages"])
        _actions([long, *others[: size["actions"] - 1]])
        made = _settings(size) | _knowledge(size["articles"], _COLLECTIONS * times)
        made |= _logs(others[: size["entries"]])
        made |= {"regular": regular.id, "leavers": [each.id for each in leavers], "portal": _portal_session(regular)}
        made |= {"long": long.id, "long_number": long.number, "chats": [each.conversation for each in chats]}
        made |= {"spare": [(each.id, each.number) for each in others]}
    with connections["owner"].cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    print(json.dumps(made, default=str))


def _settings(size: dict[str, int]) -> dict[str, Any]:
    for number in range(size["members"]):
        members.add(f"membersample{number}@team.example", role="responder", by=SYSTEM)
    for number in range(size["tools"]):
        parameters = {"properties": {word: {"type": "string"} for word in WORDS[100:104]}}
        tool = {"name": f"toolsample_{number}", "description": sample("tool", 25), "parameters": parameters}
        editing.create_http(tool | {"url": "http://127.0.0.1/never-called", "method": "POST"}, by=SYSTEM)
    for _ in range(size["cases"]):
        said = [{"author": "contact", "text": words(12)}]
        Case.objects.create(name=sample("case", 3), conversation=said, expect={"phrases": ["answersample"]})
    macros = (Macro(name=sample("macro", 3), body=words(60), priority="high") for _ in range(size["macros"]))
    return {"macro": Macro.objects.bulk_create(macros)[0].id}


def _contacts(kind: str, count: int) -> list[Contact]:
    names = (f"{kind}{number}" for number in range(count))
    made = [
        Contact(name=sample("contact", 1), email=f"{name}@customer.example", external_id=name, verified=True)
        for name in names
    ]
    indexing.rebuild_contacts(Contact.objects.bulk_create(made))
    return made


def _tickets(contacts: Sequence[Contact], length: int, handler: str = "team") -> list[Ticket]:
    """One for each, in which they and the agent take turns."""
    alike = {"channel": "chat", "handler": handler, "verified": True, "reached_team": True, "head": length}
    tickets = [
        Ticket(
            number=number, contact=contact, subject=sample("ticket", 5), preview=words(20), last_author="agent", **alike
        )
        for number, contact in zip(numbering.take(len(contacts)), contacts, strict=True)
    ]
    messages = [
        Message(ticket=ticket, seq=seq, author="contact" if seq % 2 else "agent", text=sample("message", 30))
        for ticket in tickets
        for seq in range(1, length + 1)
    ]
    events = [Event(ticket=one.ticket, seq=one.seq, kind="message", actor=one.author, message=one) for one in messages]
    for model, rows in ((Ticket, tickets), (Message, messages), (Event, events)):
        model.objects.bulk_create(rows, batch_size=1000)
    indexing.rebuild(ticket.id for ticket in tickets)
    return tickets


def _actions(tickets: Sequence[Ticket]) -> None:
    """The first waits for a member, and so does every tenth."""
    alike = {
        "tool": "toolsample_0",
        "arguments": {},
        "policy": "approve",
        "expires_at": timezone.now() + timedelta(days=1),
    }
    Action.objects.bulk_create(
        Action(ticket=ticket, summary=sample("action", 6), state="done" if place % 10 else "pending", **alike)
        for place, ticket in enumerate(tickets)
    )


def _knowledge(count: int, shelves: int) -> dict[str, Any]:
    held_in = [
        collections.create({"name": f"{sample('collection', 1)} {number}"}, by=SYSTEM) for number in range(shelves)
    ]
    for number in range(count):
        body = "\n\n".join(f"## {words(3)}\n\n{words(80)}" for _ in range(3))
        fields = {
            "title": sample("article", 6),
            "body": body,
            "language": "en",
            "collection": held_in[number % shelves].id,
        }
        article = articles.create(fields | {"published": True}, by=SYSTEM)
    return {"article": article.slug, "article_id": article.id, "title": article.title, "collection": held_in[0].slug}


def _logs(tickets: Sequence[Ticket]) -> dict[str, Any]:
    """An entry for each ticket, in each list that only grows."""
    owner = Member.objects.get(user__email=OWNER)
    hook = Webhook.objects.create(
        url="http://127.0.0.1/never-called", description="webhooksample", types=[], enabled=False
    )
    gaps = Gap.objects.bulk_create(Gap() for _ in tickets[::10])
    entries = {
        AuditEntry: lambda _: {
            "action": "tag.saved",
            "summary": "Saved a tag",
            "subject": sample("entry", 1),
            "changes": {},
        },
        Notification: lambda ticket: {"ticket": ticket, "member": owner, "kind": "assignment"},
        Delivery: lambda ticket: {"ticket": ticket, "webhook": hook, "type": "ticket.created", "state": "delivered"},
        Review: lambda _: {"author": words(2), "text": sample("review", 30), "reply": words(30), "state": "published"},
        Run: lambda ticket: {"ticket": ticket, "state": "done", "outcome": "answered", "model": "modelsample"},
        Question: lambda ticket: {
            "gap": gaps[ticket.number % len(gaps)],
            "text": sample("question", 8),
            "terms": words(5),
        },
        ModelCall: lambda ticket: {
            "ticket": ticket,
            "job": "chat",
            "model": "modelsample",
            "input_tokens": 1,
            "cost": 0.001,
        },
    }
    for model, fields in entries.items():
        model.objects.bulk_create((model(**fields(ticket)) for ticket in tickets), batch_size=1000)
    DailyUsage.objects.create(day=timezone.now().date(), tokens=len(tickets))
    return {"webhook": hook.id, "run": Run.objects.latest("id").id}


def _portal_session(contact: Contact) -> str:
    secret, tomorrow = credentials.issue("portal"), timezone.now() + timedelta(days=1)
    PortalSession.objects.create(
        contact=contact, email=contact.email, digest=credentials.digest(secret), expires_at=tomorrow
    )
    return secret
