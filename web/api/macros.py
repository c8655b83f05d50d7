"""The macros that the whole workspace shares."""

from typing import Any
from uuid import UUID

from accounts.actors import Actor
from tickets.macros import library
from tickets.macros.models import Macro
from web.api.resources import resource
from web.api.shapes import Id, RowShape, Text, list_of


class MacroSerializer(RowShape):
    assignee = Id(source="assignee_id", required=False, allow_null=True)
    team = Id(source="team_id", required=False, allow_null=True)
    tags = list_of(Text(max_length=40), library.MOST_TAGS, default=list, help_text="Names, which it adds.")

    class Meta:
        model = Macro
        fields = ["id", "name", "body", "status", "priority", "assignee", "team", "tags", "created_at"]


def _save_macro(macro_id: UUID | None, given: dict[str, Any], by: Actor) -> Macro:
    fields = {
        name.removesuffix("_id"): str(value) if isinstance(value, UUID) else value for name, value in given.items()
    }
    return library.save(macro_id, fields | {"shared": True}, by=by)


urlpatterns = [
    *resource(
        *("macros", "shared macro", "macro_id", MacroSerializer),
        rows=Macro.objects.filter(owner=None),
        save=_save_macro,
        delete=library.delete,
    ),
]
