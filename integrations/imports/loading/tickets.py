"""A file of tickets: which ticket each row is about, and which of its messages are new."""

from collections import Counter, defaultdict
from datetime import datetime
from uuid import UUID

from accounts.errors import Invalid
from accounts.models import Contact
from accounts.phrases import phrase
from integrations.imports import mapping
from integrations.imports.cells import Cells
from integrations.imports.loading import ticket_rows, ticket_storing
from integrations.imports.loading.load import Load, digest, own_id
from integrations.imports.loading.people import People
from integrations.imports.loading.roster import Roster
from integrations.imports.loading.ticket_rows import Said, TicketRow
from integrations.imports.loading.ticket_storing import Target
from integrations.imports.models import TicketOrigin
from tickets.models import Message, Ticket

MOST_MESSAGES = 5000

# Of the customer, the subject and the date. The other two together outweigh the customer, and neither does alone.
_WEIGHTS = (3, 2, 2)


def load(rows: list[Cells], load: Load) -> None:
    custom = mapping.custom_fields(load.run.kind)
    read = load.read(rows, lambda cells: ticket_rows.read(cells, custom))
    authors = {said.source_id for row in read.values() for said in row.said if said.source_id}
    people = People([row.person for row in read.values()], authors, lock=not load.is_dry)
    roster, known = Roster(load), _known(list(read.values()), load)
    own_ids = filter(None, (own_id(row.source_id) for row in read.values()))
    ours = set(Ticket.objects.filter(pk__in=set(own_ids)).values_list("pk", flat=True))
    for number, row in read.items():
        with load.refusing(number):
            if own_id(row.source_id) in ours:
                load.skipped += 1
                continue
            found = _match(row, known[row.key])
            if len(row.said) + (found.size if found else 0) > MOST_MESSAGES:
                raise Invalid(phrase("A ticket can be imported with up to %(most)s messages.", most=MOST_MESSAGES))
            target = found or _new(row, people, roster)
            if not found:
                known[row.key].append(target)
            elif not row.source_id:
                # Its first message is what it was recognised by, however that is spaced.
                del row.said[:1]
            added = _add_messages(row, target)
            target.is_in_this_file = True
            load.created, load.messages = load.created + (not found), load.messages + added
            if found and not added:
                load.skipped += 1
            else:
                load.notes["attachment"] += row.attachments
                load.notes["comments"] += row.lacks_comments
    targets = [target for each in known.values() for target in each if target.is_in_this_file]
    if load.is_dry:
        load.foresee(key for key, each in known.items() if any(target.row for target in each))
        load.foresee(_key_of(key, said) for key, each in known.items() for one in each for said in one.added)
    else:
        people.store()
        ticket_storing.store(targets, people, roster, load)


def _known(rows: list[TicketRow], load: Load) -> dict[UUID, list[Target]]:
    """The tickets that earlier batches and imports made, by key, with those of their messages that may come again."""
    known: dict[UUID, list[Target]] = defaultdict(list)
    origins = TicketOrigin.objects.filter(key__in={row.key for row in rows}).select_related("ticket__contact")
    if not load.is_dry:
        origins = origins.select_for_update(no_key=True, of=["ticket"]).order_by("ticket__number")
    targets = {}
    for origin in origins:
        ticket = origin.ticket
        targets[ticket.id] = Target(ticket.contact, origin.marks, ticket=ticket, origin=origin, size=ticket.head)
        targets[ticket.id].is_in_this_file = origin.seen_by == load.run.id
        known[origin.key].append(targets[ticket.id])
    texts = {said.text for row in rows if row.key in known for said in row.said}
    stored = Message.objects.filter(ticket__in=targets, text__in=texts)
    for ticket_id, body, at, seq in stored.values_list("ticket", "text", "created_at", "seq"):
        targets[ticket_id].times[body].append(at)
        # The first event is the opening.
        targets[ticket_id].opening = body if seq == 2 else targets[ticket_id].opening
    if load.is_dry:
        _add_foreseen(rows, known, load)
    return known


def _add_foreseen(rows: list[TicketRow], known: dict[UUID, list[Target]], load: Load) -> None:
    for key in load.foreseen({row.key for row in rows}):
        known[key].append(Target(Contact(), ["", "", ""], is_in_this_file=True))
    said = {_key_of(row.key, each): (row.key, each) for row in rows if known.get(row.key) for each in row.said}
    for key, each in map(said.__getitem__, load.foreseen(said)):
        known[key][-1].times[each.text].append(each.at)


def _key_of(ticket_key: UUID, said: Said) -> UUID:
    return digest(ticket_key, said.text, said.at)


def _match(row: TicketRow, candidates: list[Target]) -> Target | None:
    """Within a file an id is one ticket's. Between files, the customer, the subject and the date must bear it out."""

    def agreement(target: Target) -> list[int]:
        marks = zip(_WEIGHTS, row.marks, target.marks, strict=True)
        return [0 if not (new and old) else weight if new == old else -weight for weight, new, old in marks]

    if here := next((each for each in candidates if each.is_in_this_file), None):
        _who, subject, _date = agreement(here)
        if subject < 0:
            raise Invalid(phrase("An earlier row gave this id to a ticket with another subject."))
        return here
    if row.is_only_a_message and len(candidates) > 1:
        raise Invalid(phrase("Several imported tickets have this id. Add the customer’s email to the row."))
    if row.is_only_a_message:
        return next(iter(candidates), None)
    best = max(candidates, key=lambda each: sum(agreement(each)), default=None)
    return best if best and sum(agreement(best)) >= 0 else None


def _new(row: TicketRow, people: People, roster: Roster) -> Target:
    if row.is_only_a_message and row.source_id:
        raise Invalid(phrase("No imported ticket has this id, and the row names no customer to open one for."))
    if not row.person:
        raise Invalid(phrase("It names no customer. Give an email or a name."))
    row.person.created_at = row.created_at
    labels = {"assignee_id": roster.assignee(row.assignee), "team_id": roster.team(row.team)}
    return Target(people.contact_for(row.person)[0], row.marks, row=row, holders=labels, tags=roster.tags(row.tags))


def _add_messages(row: TicketRow, target: Target) -> int:
    """A list may hold the same words twice, and then so does the ticket."""
    before = len(target.added)
    repeats: Counter[tuple[str, datetime | None]] = Counter()
    for said in row.said:
        repeats[said.text, said.at] += 1
        is_opening = said.text == target.opening and (said.is_description or target.opened_about(said.at))
        stored = sum(_is_same_time(said.at, at) for at in target.times[said.text])
        if max(stored, is_opening) < repeats[said.text, said.at]:
            if not (said.author or said.email or said.name or said.source_id or target.row is row):
                # With a row for each message, the customer's columns may be those of whoever wrote it.
                said.email, said.name = row.person.email, row.person.name
            target.added.append(said)
            target.times[said.text].append(said.at)
            target.opening, target.size = target.opening if target.size else said.text, target.size + 1
    return len(target.added) - before


def _is_same_time(one: datetime | None, other: datetime | None) -> bool:
    """A spreadsheet that saves a file again drops its fractions of a second, or its seconds."""
    if not (one and other):
        return True
    return one in (other, other.replace(microsecond=0), other.replace(second=0, microsecond=0))
