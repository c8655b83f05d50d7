"""Reading, in one transaction, all that a run needs before it calls the model."""

from dataclasses import dataclass
from typing import Any, cast
from uuid import UUID

from django.db.models import QuerySet
from langchain_core.messages import AnyMessage
from langgraph.checkpoint.base import CheckpointTuple

from accounts import writes
from accounts.compiled import compiled, first, with_id
from accounts.models import Contact
from agents import budget, checkpoints, privacy, prompts, saver
from agents.actions import reports
from agents.drafting import proposals
from agents.drafting.turn import Proposing
from agents.help import citations, without_a_model
from agents.llm.requests import Chain
from agents.models import Action, Job, Memory, Run
from agents.runs import history, leases, setting_rows
from agents.runs.draft import Draft
from agents.runs.leases import Lease
from agents.runs.setting_rows import SettingRows
from agents.runs.turn import TicketTurn
from agents.tab import Tab
from agents.tools import catalog
from agents.tracing import destinations, recorder
from tickets.events import Kind
from tickets.models import Author, Event, Handler, Status, Ticket
from tickets.services import basics


class NothingToSay(Exception):
    """The team has the ticket, or nothing new calls for an answer."""


class NoModel(Exception):
    pass


class OnlySearch(Exception):
    """The team has the chat for want of a model, and help articles go on working."""


class OnlyProposing(Exception):
    """The agent has the ticket and may not answer on its channel, so it goes to the team first."""


@dataclass(frozen=True)
class Briefing:
    turn: TicketTurn
    messages: list[AnyMessage]
    # A decision for each interrupt, if the graph is paused.
    resume: dict[str, Any]


@dataclass(frozen=True)
class _News:
    """What the checkpoint lacks or, if there is none to go on from, all that follows the summary."""

    checkpoint: CheckpointTuple | None
    events: list[Event]
    actions: list[Action]
    # The action that each of the graph's interrupts waits on.
    paused: dict[str, Action]
    # Whether some events were too many to read, between the summary and these.
    has_gap: bool = False

    @property
    def outcomes(self) -> list[Action]:
        return [action for action in self.actions if not action.reported and action.state not in Action.OPEN]


def prepare(lease: Lease) -> Briefing | NothingToSay | NoModel | OnlySearch | OnlyProposing:
    """The reasons not to go on are returned and not raised, so that the transaction commits."""
    with leases.holding(lease, to_speak=True) as ticket:
        ticket.contact = cast(Contact, with_id(Contact, ticket.contact_id))
        if basics.follower_of(ticket) or ticket.contact.blocked_at:
            return NothingToSay()
        chosen = setting_rows.current()
        has_model = bool(chosen.models.for_job(Job.CHAT))
        proposes = has_model and ticket.channel in chosen.agent.draft_channels
        if ticket.handler != Handler.AI and not proposes:
            return OnlySearch() if without_a_model.serves(ticket) else NothingToSay()
        memory = first(_memory_of(ticket.id)) or Memory(ticket=ticket)
        if leases.pending_runs(ticket.id) and not leases.due_actions(ticket.id):
            # This run reads everything that a waiting one was asked for.
            ticket.runs.filter(state=Run.State.PENDING).delete()
        if ticket.handler != Handler.AI:
            return _for_a_proposal(lease, ticket, memory, chosen)
        news = _news(ticket, memory)
        asked = history.contact_is_waiting(news.events, memory.seen)
        if not asked and not _has_an_outcome_to_tell(news):
            return NothingToSay()
        if not has_model:
            # An outcome has its receipt, so only a question needs a person.
            return NoModel() if asked else NothingToSay()
        if proposes:
            return OnlyProposing()
        turn = TicketTurn(**_known(lease, ticket, memory, chosen, watched=True))
        briefing = _continued(turn, news) if news.checkpoint else _rebuilt(turn, news, ticket)
        turn.reported = {action.seq for action in news.outcomes}
        memory.seen = ticket.head
        return briefing


def _for_a_proposal(lease: Lease, ticket: Ticket, memory: Memory, chosen: SettingRows) -> Briefing | NothingToSay:
    """It keeps no checkpoint, since what the customer is told in the end is the member's to decide."""
    news = _since_the_summary(ticket, memory)
    replies = [event.seq for event in news.events if event.message and event.message.author == Author.MEMBER]
    seen = max(memory.seen, proposals.proposed_through(ticket), *replies)
    has_outcome = any(action.seq > seen and action.origin in Action.THE_AGENTS for action in news.outcomes)
    if ticket.status == Status.CLOSED or not (has_outcome or history.contact_is_waiting(news.events, seen)):
        return NothingToSay()
    turn = Proposing(ticket=ticket, **_known(lease, ticket, memory, chosen, watched=False))
    turn.prompt += f"\n\n{prompts.read('proposing')}"
    # Asking a visitor to verify would show them a form.
    turn.offer = catalog.Offer(turn.offer.usable, locked={})
    return _rebuilt(turn, news, ticket)


def _news(ticket: Ticket, memory: Memory) -> _News:
    checkpoint = memory.checkpoint and citations.are_current(memory) and saver.read(ticket.id, memory.checkpoint)
    if not checkpoint:
        return _since_the_summary(ticket, memory)
    events, has_gap = history.events_after(ticket.id, memory.seen)
    if has_gap:
        return _since_the_summary(ticket, memory)
    waited_on = Action.objects.in_bulk([pause["action"] for pause in memory.paused.values()]) if memory.paused else {}
    paused = {interrupt: waited_on[UUID(pause["action"])] for interrupt, pause in memory.paused.items()}
    return _News(checkpoint, events, _unreported(ticket.id), paused)


@compiled
def _memory_of(ticket_id: UUID) -> QuerySet[Memory]:
    return Memory.objects.filter(ticket=ticket_id)


@compiled
def _unreported(ticket_id: UUID) -> QuerySet[Action]:
    return Action.objects.filter(ticket=ticket_id, reported=False).exclude(origin=Action.Origin.MEMBER)


def _since_the_summary(ticket: Ticket, memory: Memory) -> _News:
    events, has_gap = history.events_after(ticket.id, memory.summary_through)
    through = events[0].seq - 1 if has_gap else memory.summary_through
    return _News(None, events, _unsummarized(ticket.id, through), {}, has_gap)


@compiled
def _unsummarized(ticket_id: UUID, through: int) -> QuerySet[Action]:
    not_by_members = Action.objects.filter(ticket=ticket_id).exclude(origin=Action.Origin.MEMBER)
    return not_by_members.exclude(reported=True, seq__lte=through)


def _has_an_outcome_to_tell(news: _News) -> bool:
    """A paused graph waits for all of its step's decisions. A quick action's receipt needs no comment."""
    # What ended while the team had the ticket was theirs to tell.
    handed_back = max((event.seq for event in news.events if event.kind == Kind.HANDLER), default=0)
    step = list(news.paused.values())
    is_decided = not any(action.state in Action.OPEN for action in step)
    fresh = [action for action in news.outcomes if action.seq > handed_back]
    return any(is_decided if action in step else action.origin in Action.THE_AGENTS for action in fresh)


def _continued(turn: TicketTurn, news: _News) -> Briefing:
    # Should this run be cut short, the next must learn from the rows what it did.
    turn.memory.checkpoint = ""
    writes.run(writes.update(turn.memory, ["checkpoint"]))
    turn.checkpoints.read = news.checkpoint
    turn.gated_calls = {pause["call"]: UUID(pause["action"]) for pause in turn.memory.paused.values()}
    unasked = [
        action for action in news.actions if action.origin == Action.Origin.CONTACT and action.seq > turn.memory.seen
    ]
    told = {action.id: action for action in [*news.outcomes, *unasked] if action not in news.paused.values()}
    resume = {interrupt: reports.as_decision(action, turn.vault) for interrupt, action in news.paused.items()}
    return Briefing(turn, history.catching_up(news.events, list(told.values()), turn.vault), resume)


def _rebuilt(turn: TicketTurn, news: _News, ticket: Ticket) -> Briefing:
    checkpoints.forget([turn.lease.ticket_id])
    turn.memory.checkpoint, turn.memory.sources_in_checkpoint = "", {}
    turn.memory.save()
    lead_in = [event for event in history.lead_in(ticket) if event.seq > turn.memory.summary_through]
    events = news.events if news.has_gap else lead_in + news.events
    return Briefing(turn, history.rebuilt(turn.memory, events, news.actions, turn.vault, has_gap=news.has_gap), {})


def _known(lease: Lease, ticket: Ticket, memory: Memory, chosen: SettingRows, *, watched: bool) -> dict[str, Any]:
    """A `TicketTurn`'s fields."""
    workspace, agent = chosen.workspace, chosen.agent
    vault = privacy.vault_for(ticket, agent, memory.vault)
    return {
        "lease": lease,
        "through": ticket.head,
        "language": ticket.language,
        "contact_id": ticket.contact_id,
        "models": chosen.models,
        "prompt": prompts.for_contact_chat(workspace, agent.instructions, ticket, vault),
        "offer": catalog.offer_in(ticket, chosen.tools),
        "vault": vault,
        "tab": Tab(budget.limits_of(workspace, agent), ticket.verified),
        "draft": Draft(lease.run_id, ticket.conversation if watched else None, vault),
        "memory": memory,
        "sources": citations.Sources(memory),
        "requests": Chain.of(memory),
        "trace": recorder.for_run(ticket.id, lease.run_id) if destinations.of(chosen.tracing) else None,
    }
