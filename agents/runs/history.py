"""A ticket's rows as the agent's messages: what its checkpoint has not seen, or all of it for a rebuild."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage

from accounts.compiled import compiled
from accounts.text import excerpt
from agents import prompts
from agents.actions import reports
from agents.help import citations
from agents.llm import tokens
from agents.masking.vault import Vault
from agents.models import Action, Memory
from tickets.events import Kind
from tickets.models import Author, Event, Handler, Ticket
from tickets.services import Cause

_DESK_TAG = re.compile(r"<(?=\s{0,8}/?\s{0,8}desk)", re.IGNORECASE)
_LEAD_IN = 20
_MOST_SUMMARIES = 4
# The fewest leave room for a question behind a handoff, its notice and the return.
_MOST_EVENTS, _FEWEST_EVENTS = 1000, 10
_ROW_ID = re.compile(r"row-(\d+)")


def events_after(ticket_id: UUID, seq: int) -> tuple[list[Event], bool]:
    """As many of the latest as one run can summarize and still answer, and whether that leaves any out."""
    latest = _latest_after(ticket_id, seq)
    spare = _MOST_SUMMARIES * settings.HISTORY_TOKENS
    for count, event in enumerate(latest):
        spare -= tokens.in_text(event.message.text[: settings.CHAT_MESSAGE_CHARACTERS]) if event.message else 0
        if count == _MOST_EVENTS or (count >= _FEWEST_EVENTS and spare < 0):
            return latest[:count][::-1], True
    return latest[::-1], False


@compiled
def _latest_after(ticket_id: UUID, seq: int) -> QuerySet[Event]:
    """What the agent may learn of. Private notes are left out here, and nowhere else lets them in."""
    found = Event.objects.filter(ticket=ticket_id, seq__gt=seq, kind__in=[Kind.MESSAGE, Kind.HANDLER, Kind.VERIFIED])
    return found.exclude(message__private=True).select_related("message").order_by("-seq")[: _MOST_EVENTS + 1]


def lead_in(ticket: Ticket) -> list[Event]:
    """The end of the closed ticket that this one follows. To the customer it is all one conversation."""
    earlier = Event.objects.filter(ticket=ticket.follows_id, kind=Kind.MESSAGE, message__private=False)
    return list(earlier.select_related("message").order_by("-seq")[:_LEAD_IN])[::-1] if ticket.follows_id else []


def contact_is_waiting(events: Sequence[Event], seen: int) -> bool:
    """Whether they have written since `seen`, with no member's reply or hand-off by the agent to meet it."""
    for event in reversed(events):
        author = event.message.author if event.message else None
        if event.seq <= seen or author == Author.MEMBER or event.data.get("cause") == Cause.AGENT:
            return False
        if author == Author.CONTACT or event.data.get("asked"):
            return True
    return False


def catching_up(events: Sequence[Event], outcomes: Sequence[Action], vault: Vault) -> list[AnyMessage]:
    """The checkpoint already holds the agent's own answers."""
    placed = [(event.seq, message) for event in events if event.actor != "agent" for message in _of_event(event, vault)]
    placed += [(action.seq, _outcome(action, vault)) for action in outcomes]
    return [message for _, message in sorted(placed, key=lambda pair: pair[0])]


def rebuilt(
    memory: Memory, events: Sequence[Event], actions: Sequence[Action], vault: Vault, *, has_gap: bool
) -> list[AnyMessage]:
    # An answer goes right after what it answered, ahead of messages that arrived while it was being written.
    placed: list[tuple[float, AnyMessage]] = [
        (event.data["answers"] + 0.5 if "answers" in event.data else event.seq, message)
        for event in events
        for message in _of_event(event, vault)
    ]
    answered = {event.data["run"]: event.data["answers"] for event in events if "answers" in event.data}
    for action in actions:
        if action.origin == Action.Origin.CONTACT:
            placed.append((action.seq, _outcome(action, vault)))
            continue
        place = min(action.seq, answered.get(str(action.run_id), action.seq) + 0.25)
        placed += [(place, message) for message in _as_call(action, vault)]
        if place < action.seq and not action.reported and action.state not in Action.OPEN:
            placed.append((action.seq, _outcome(action, vault)))
    opening = [summary_message(memory.summary)] if memory.summary else []
    opening += [from_desk(prompts.read("left_out"), "left-out")] if has_gap else []
    return opening + [message for _, message in sorted(placed, key=lambda pair: pair[0])]


def unanswered(messages: Sequence[AnyMessage], vault: Vault) -> list[dict[str, str]]:
    """A trace's input. A rebuilt memory is the whole conversation, and LangSmith's thread shows the earlier turns."""
    latest = list(takewhile(lambda message: message.type != "ai", reversed(messages)))
    return [{"role": "user", "content": vault.guard(message.text)} for message in reversed(latest)]


def summary_message(summary: str) -> AnyMessage:
    return from_desk(f"Summary of the conversation so far:\n{summary}", "summary")


def row_of(message: AnyMessage) -> int:
    """The number of the event that a customer's or member's message came from, or 0."""
    return int(found[1]) if (found := _ROW_ID.fullmatch(message.id or "")) else 0


def text_of(event: Event) -> str:
    """A message as the agent reads it. Of a file it learns only the kind, since a file's name often names a person."""
    assert event.message
    said = citations.without_sources(event.message.text) if "citations" in event.data else event.message.text
    if (subject := event.data.get("subject")) and subject != said:
        said = f"Subject: {subject}\n\n{said}"
    if "sender" in event.data and event.message.author == Author.CONTACT:
        said = f"(Written by someone else on this email thread, not by the customer.)\n{said}"
    kinds = ["an image" if each["image"] else "a file" for each in event.data.get("attachments", [])]
    return f"(Attached: {', '.join(kinds)}. You cannot open attachments.)\n{said}".strip() if kinds else said


def as_message(author: str, said: str, seq: int, vault: Vault) -> AnyMessage:
    text = vault.mask(excerpt(said, settings.CHAT_MESSAGE_CHARACTERS))
    if author == Author.CONTACT:
        return HumanMessage(without_desk_tags(text), id=f"row-{seq}")
    if author == Author.MEMBER:
        return from_desk(f"A member of the team wrote to the customer:\n{text}", f"row-{seq}")
    return AIMessage(text, id=f"answer-{seq}")


def _of_event(event: Event, vault: Vault) -> Iterator[AnyMessage]:
    row_id = f"row-{event.seq}"
    if event.kind == Kind.VERIFIED:
        yield from_desk(prompts.read("verified"), row_id)
    elif not event.message:
        if event.data["to"] == Handler.AI:
            yield from_desk(prompts.read("handed_back"), row_id)
    elif event.message.author != Author.SYSTEM:
        yield as_message(event.message.author, text_of(event), event.seq, vault)


def _outcome(action: Action, vault: Vault) -> AnyMessage:
    call = f"{action.tool} {vault.mask_as_text(action.arguments)}"
    report = vault.mask_as_text(reports.for_agent(action))
    if action.origin == Action.Origin.CONTACT:
        return from_desk(f"The customer used a button for {call}, and has seen this: {report}", f"outcome-{action.seq}")
    return from_desk(f"News of the earlier call {call}: {report}\nTell the customer.", f"outcome-{action.seq}")


def _as_call(action: Action, vault: Vault) -> list[AnyMessage]:
    """An action as the call and result that the agent would remember, so that it does not ask again."""
    call_id = f"call_{action.id.hex[-24:]}"
    call = {"id": call_id, "name": action.tool, "args": vault.mask_data(action.original_arguments or action.arguments)}
    result = without_desk_tags(vault.mask_as_text(reports.for_agent(action)))
    return [AIMessage("", tool_calls=[call]), ToolMessage(result, tool_call_id=call_id, name=action.tool)]


def without_desk_tags(text: str) -> str:
    return _DESK_TAG.sub("‹", text)


def from_desk(text: str, message_id: str) -> AnyMessage:
    """Our own word to the agent. Nobody else's text can open or close these tags."""
    return HumanMessage(f"<desk>{without_desk_tags(text)}</desk>", id=message_id)
