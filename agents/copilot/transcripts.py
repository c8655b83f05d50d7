"""As much of a ticket as a prompt has room for: its first message, and then its latest."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models.functions import Left

from accounts.text import start_of
from agents.llm import tokens
from agents.masking.vault import Vault
from agents.models import Action, Memory
from tickets.models import Author, Ticket

_MOST_MESSAGES = 150
_MOST_ACTIONS = 10
_TOKENS_AROUND_A_MESSAGE = 15
_OUR_TAGS = re.compile(r"<(?=\s{0,8}/?\s{0,8}(?:ticket|message|action|earlier|desk|guidance|articles))", re.IGNORECASE)
_AUTHORS: dict[str, str] = {Author.CONTACT: "customer", Author.AGENT: "AI agent", Author.MEMBER: "team"}


@dataclass(frozen=True)
class Line:
    author: str
    at: datetime
    text: str


@dataclass(frozen=True)
class Transcript:
    ticket: Ticket
    lines: list[Line]
    # These would come after the first line.
    left_out: int
    # What the agent noted of a long conversation's earlier part.
    notes: str
    # Each one's state and summary.
    actions: list[tuple[str, str]]

    @property
    def asked(self) -> list[str]:
        return [line.text for line in self.lines if line.author == _AUTHORS[Author.CONTACT]]

    def masked(self, vault: Vault, facts: dict[str, Any]) -> str:
        said = [tagged("message", vault.mask(line.text), by=line.author, at=_minute(line.at)) for line in self.lines]
        if self.left_out:
            said.insert(1, tagged("earlier", vault.mask(self.notes), messages_not_shown=self.left_out))
        done = [tagged("action", vault.mask(summary), state=state) for state, summary in self.actions]
        return "\n".join(["<ticket>", _untagged(vault.mask_as_text(facts)), *said, *done, "</ticket>"])

    def as_data(self) -> dict[str, Any]:
        said = [{"from": line.author, "at": _minute(line.at), "text": line.text} for line in self.lines]
        return {"messages": said} | ({"messages_not_shown": self.left_out} if self.left_out else {})


def read(ticket: Ticket, *, room: int, private: bool) -> Transcript:
    """`room` is in tokens. Unless `private`, it holds no note and no call of a members' tool."""
    messages = ticket.messages.filter(author__in=_AUTHORS, private__in={False, private})
    events = ticket.events.filter(message__author__in=_AUTHORS, message__private__in={False, private})
    # A message gets as many characters as there are tokens, which leaves room for others in any script.
    rows = events.values_list(
        "message__author", "message__private", "created_at", Left("message__text", room + 1), "data__attachments"
    )
    latest = list(rows.order_by("-seq")[:_MOST_MESSAGES])
    lines: list[Line] = []
    spare = room
    for row in latest:
        line = _line(*row, most=room)
        spare -= tokens.in_text(line.text) + _TOKENS_AROUND_A_MESSAGE
        if lines and spare < 0:
            break
        lines.insert(0, line)
    if left_out := (messages.count() if len(latest) == _MOST_MESSAGES else len(latest)) - len(lines):
        lines.insert(0, _line(*rows.order_by("seq")[0], most=room // 4))
        left_out -= 1
    notes = _agents_notes(ticket, room // 2) if left_out else ""
    return Transcript(ticket, lines, left_out, notes, _actions(ticket, private))


def tagged(tag: str, masked: str, **attributes: object) -> str:
    """Nobody's text can open or close one of our tags, and so pass for someone else's."""
    named = "".join(f' {name}="{value}"' for name, value in attributes.items())
    return f"<{tag}{named}>\n{_untagged(masked)}\n</{tag}>"


def _untagged(text: str) -> str:
    return _OUR_TAGS.sub("‹", text)


def _line(author: str, private: bool, at: datetime, text: str, files: list[object] | None, *, most: int) -> Line:
    shown = text if len(text) <= most else f"{start_of(text, most)}\n[the rest is not shown]"
    shown = f"(Files attached: {len(files)}. You cannot open them.)\n{shown}" if files else shown
    return Line("team, in a private note" if private else _AUTHORS[author], at, shown)


def _minute(at: datetime) -> str:
    return f"{at:%Y-%m-%d %H:%M}"


def _agents_notes(ticket: Ticket, most: int) -> str:
    """They hold the customer-side placeholders, which would mean other values in ours."""
    notes, stored = Memory.objects.filter(ticket=ticket).values_list("summary", "vault").first() or ("", "")
    return start_of(Vault.load(stored).for_contact(notes), most)


def _actions(ticket: Ticket, private: bool) -> list[tuple[str, str]]:
    actions = ticket.actions.all() if private else ticket.actions.exclude(origin=Action.Origin.MEMBER)
    latest = actions.order_by("-seq").values_list("state", "summary")[:_MOST_ACTIONS]
    return [(state, start_of(summary, 300)) for state, summary in reversed(latest)]
