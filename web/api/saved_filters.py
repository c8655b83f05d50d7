"""The filters that the whole workspace shares."""

from typing import Any
from uuid import UUID

from rest_framework import serializers

from accounts.actors import Actor
from accounts.errors import Invalid
from tickets import filters
from tickets.models import SavedFilter, Team
from tickets.organising import saved_filters
from web.api.resources import resource
from web.api.shapes import Choice, RowShape, Text, list_of

# The console's keys. A team's view is `team-ID`.
VIEWS = ["team", "mine", "unassigned", "at-risk", "agent", "approval", "snoozed", "done", "all"]
SORTS = ["newest", "oldest", "priority", "last-opened", "first-opened", "due"]


class SavedFilterSerializer(RowShape):
    within = Text(max_length=48, default="all", help_text="The key of the console's view that it narrows.")
    sort = Choice(SORTS, default=SORTS[0])
    criteria = serializers.DictField(
        child=list_of(Text(max_length=100), filters.MOST_VALUES), default=dict, help_text='As {"status": ["open"]}.'
    )

    class Meta:
        model = SavedFilter
        fields = ["id", "name", "within", "criteria", "sort", "created_at"]


def _save_filter(filter_id: UUID | None, given: dict[str, Any], by: Actor) -> SavedFilter:
    within, criteria = given["within"], given["criteria"]
    if within not in VIEWS and within not in [f"team-{team.id}" for team in Team.objects.all()]:
        raise Invalid(f"The view must be team-ID or one of: {', '.join(VIEWS)}.", field="within")
    if unknown := criteria.keys() - filters.checked(criteria.items()).keys():
        raise Invalid(f"{min(unknown)[:100]!r} is no criterion, or has no value.", field="criteria")
    return saved_filters.save(filter_id, **given, shared=True, by=by)


urlpatterns = [
    *resource(
        *("saved-filters", "shared filter", "filter_id", SavedFilterSerializer),
        rows=SavedFilter.objects.filter(owner=None),
        save=_save_filter,
        delete=saved_filters.delete,
    ),
]
