"""One batch's outcome, and what its loaders share."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, TypeVar
from uuid import UUID

from accounts import tenancy, text
from accounts.bulk import insert
from accounts.errors import Conflict, Invalid
from integrations.imports.cells import Cells
from integrations.imports.models import Foreseen, Import

Record = TypeVar("Record")
# What a row can lose without being refused.
Note = Literal["assignee", "team", "tag", "attachment", "comments"]


@dataclass
class Load:
    run: Import
    # For new tickets.
    numbers: range
    # By the row's number.
    refusals: dict[int, str]
    created: int = 0
    messages: int = 0
    # Rows that added nothing, since it was all there.
    skipped: int = 0
    notes: Counter[Note] = field(default_factory=Counter)

    @property
    def is_dry(self) -> bool:
        return self.run.stage == Import.Stage.REHEARSING

    @contextmanager
    def refusing(self, number: int) -> Iterator[None]:
        try:
            yield
        except (Invalid, Conflict) as refusal:
            self.refusals[number] = text.storable(refusal.detail)

    def read(self, rows: list[Cells], reader: Callable[[Cells], Record]) -> dict[int, Record]:
        """Those that are not refused, by their numbers."""
        records = {}
        for cells in rows:
            with self.refusing(cells.number):
                records[cells.number] = reader(cells)
        return records

    def foreseen(self, keys: Iterable[UUID]) -> set[UUID]:
        """Of these, the ones that this dry run's earlier batches would have stored."""
        found = Foreseen.objects.filter(run=self.run, key__in=keys).values_list("key", flat=True)
        return set(found) if self.is_dry else set()

    def foresee(self, keys: Iterable[UUID]) -> None:
        insert(Foreseen, [{"run_id": self.run.id, "key": key} for key in keys])


def digest(*parts: object) -> UUID:
    """It differs between workspaces, so an index of them needs no workspace in front."""
    written = "\0".join(map(str, parts)).encode(errors="replace")
    return UUID(bytes=hashlib.blake2b(written, digest_size=16, key=tenancy.current().bytes).digest())


def own_id(key: str) -> UUID | None:
    """Our own exports give each row's id."""
    try:
        return UUID(key) if len(key) == 36 else None
    except ValueError:
        return None
