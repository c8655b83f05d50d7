"""How far a source has come, and which of its files or pages need a look."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Case, Count, Q, QuerySet, When

from knowledge.models import Source, SourceItem
from knowledge.sources.items import READ_WELL

Kind = SourceItem.Kind
State = SourceItem.State

# The last were read only in part.
_NEEDING_A_LOOK = [Q(state=State.HELD), Q(state=State.FAILED), Q(state__in=READ_WELL) & ~Q(cause="")]
_PROBLEMS_SHOWN = 5


@dataclass
class Progress:
    source: Source

    @property
    def items(self) -> QuerySet[SourceItem]:
        """Those that need a look come first. A sitemap is of interest only if it failed."""
        shown = self.source.items.exclude(kind=Kind.GUESS).exclude(kind=Kind.SITEMAP, state__in=READ_WELL)
        urgency = Case(*(When(need, then=rank) for rank, need in enumerate(_NEEDING_A_LOOK)), default=9)
        return shown.select_related("article").defer("links", "held", "article__body").order_by(urgency, "name")

    @cached_property
    def counts(self) -> dict[str, int]:
        return dict(self.items.order_by().values_list("state").annotate(Count("id")))

    @property
    def tally(self) -> list[tuple[State, int]]:
        return [(state, self.counts[state]) for state in State if state in self.counts]

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def done(self) -> int:
        return self.total - self.counts.get(State.WAITING, 0)

    @cached_property
    def articles(self) -> int:
        return self.source.items.exclude(article=None).count()

    @property
    def problems(self) -> QuerySet[SourceItem]:
        return self._troubled[:_PROBLEMS_SHOWN]

    @cached_property
    def more_problems(self) -> int:
        return max(0, self._troubled.count() - _PROBLEMS_SHOWN)

    @property
    def _troubled(self) -> QuerySet[SourceItem]:
        return self.items.filter(Q(*_NEEDING_A_LOOK, _connector=Q.OR))
