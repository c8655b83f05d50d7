"""A conversation's events as the frames that its customer may see."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import translation

from accounts.compiled import compiled
from accounts.errors import Unauthenticated
from agents.masking.vault import Vault
from agents.models import Action, Memory
from agents.tracing import ratings
from tickets.events import Kind
from tickets.models import Author, Event, Message, Ticket
from web import markdown
from web.chat import results, seen, tokens
from web.chat.surveys import frames as survey_frames

Frame = dict[str, Any]
_Actions = dict[UUID, tuple[Action, Vault]]

_PAGE = 200
_FROM_THE_EVENT = ("run", "usage", "citations", "search_result", "attachments")


@dataclass(frozen=True)
class Page:
    frames: list[Frame]
    # The last event read, whether or not the customer may see it.
    cursor: int
    has_more: bool = False
    # The conversation's latest, if there was anything to read.
    ticket: str | None = None


def after(secret: str, cursor: int, *, is_seen: bool, is_replay: bool) -> Page:
    """The next events. The token is checked each time, so a signed-out socket learns nothing more."""
    token = tokens.find(secret)
    with translation.override(token.language):
        return _page(token.conversation, cursor, is_seen, is_replay)


def of_message(event: Event) -> Page:
    """The page of one public message."""
    return Page([_placed(_frame(event, {}) or {}, event)], event.seq, ticket=str(event.ticket_id))


def _page(conversation: UUID, cursor: int, is_seen: bool, is_replay: bool) -> Page:
    chain = _chain(conversation)
    if cursor and not chain:
        # Retention took it. A new ticket's events would be numbered below the client's cursor, and never shown.
        raise Unauthenticated("This conversation has been deleted.")
    if not chain or chain[-1][1] <= cursor:
        return Page([], cursor)
    # A closed ticket's later notes can share numbers with its follower's events, so only the latest ticket
    # and what the customer may see move the cursor.
    head = chain[-1][1]
    # A page is a stretch of numbers. With a limit on rows, PostgreSQL would sort all that is left for each page.
    end = min(head, cursor + _PAGE)
    events = _shown(conversation, cursor, end)
    acted = {event.data["action"] for event in events if event.kind == Kind.ACTION}
    actions = _with_vaults(acted) if acted else {}
    surveys = survey_frames.by_event(events)
    if is_seen and (surveys or any(event.message and event.message.author == Author.MEMBER for event in events)):
        seen.mark(Ticket.objects.filter(conversation=conversation), events[-1].seq)
    frames = [_placed(frame, event) for event in events if (frame := _frame(event, actions) or surveys.get(event))]
    # An answer that has only just been written has no rating to look up.
    answers = {UUID(frame["run"]): frame for frame in frames if is_replay and "run" in frame}
    for run_id, rating in ratings.of_contact(answers).items() if answers else ():
        answers[run_id]["rating"] = rating
    return Page(frames, end, end < head, ticket=str(chain[-1][0]))


@compiled
def _chain(conversation: UUID) -> QuerySet[Ticket, tuple[UUID, int]]:
    return Ticket.objects.filter(conversation=conversation).order_by("number").values_list("pk", "head")


@compiled
def _shown(conversation: UUID, cursor: int, end: int) -> QuerySet[Event]:
    kinds = [Kind.OPENED, Kind.MESSAGE, Kind.HANDLER, Kind.ACTION, Kind.VERIFY_ASKED, Kind.STATUS]
    found = Event.objects.filter(ticket__conversation=conversation, seq__gt=cursor, seq__lte=end, kind__in=kinds)
    return found.exclude(message__private=True).select_related("message__member__user")


def _with_vaults(action_ids: set[str]) -> _Actions:
    actions = Action.objects.filter(pk__in=action_ids)
    tickets = {action.ticket_id for action in actions}
    stored = dict(Memory.objects.filter(ticket__in=tickets).values_list("ticket", "vault"))
    vaults = {ticket_id: Vault.load(stored.get(ticket_id) or "") for ticket_id in tickets}
    return {action.id: (action, vaults[action.ticket_id]) for action in actions}


def _placed(frame: Frame, event: Event) -> Frame:
    return {**frame, "seq": event.seq, "at": event.created_at.isoformat()}


def _frame(event: Event, actions: _Actions) -> Frame | None:
    if event.message:
        return _message(event.message) | {key: event.data[key] for key in _FROM_THE_EVENT if key in event.data}
    if event.kind in (Kind.OPENED, Kind.HANDLER):
        return {"type": "handler", "handler": event.data["to"]} if "to" in event.data else None
    if event.kind == Kind.STATUS:
        return {"type": "blocked"} if "blocked" in event.data else None
    if event.kind == Kind.VERIFY_ASKED:
        return {"type": "verify_asked"}
    action, vault = actions[UUID(event.data["action"])]
    return None if action.is_hidden else _action(action, event.data["state"], vault)


def _message(message: Message) -> Frame:
    frame = {"type": "message", "author": message.author, "text": message.text}
    if message.author != Author.CONTACT:
        frame["html"] = markdown.of_message(message)
    elif message.client_id:
        frame["id"] = str(message.client_id)
    if message.member and message.member.user.name:
        frame["name"] = message.member.user.name
    return frame


def _action(action: Action, state: str, vault: Vault) -> Frame:
    without_secrets = vault.without_secrets
    shown = {"arguments": action.arguments, "summary": action.summary, "receipt": "", "note": ""}
    if state == action.state:
        shown |= {"receipt": action.receipt, "note": action.note, "edited": action.original_arguments is not None}
    if state == Action.State.DONE and action.origin == Action.Origin.CONTACT and not action.receipt:
        # With no agent to put it into words, the customer gets the result itself.
        shown |= {"result": action.result, "details": results.readable(without_secrets(action.result))}
    frame = {"type": "action", "id": str(action.id), "tool": action.tool, "policy": action.policy, "state": state}
    return {**frame, "origin": action.origin, **without_secrets(shown)}
