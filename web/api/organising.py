"""What tickets are sorted by: teams, tags and custom fields."""

from typing import Any
from uuid import UUID

from django.db.models import Prefetch
from rest_framework import serializers

from tickets.models import Colour, CustomField, Tag, Team, TeamMember
from tickets.organising import custom_fields, tags, teams
from web.api.resources import resource
from web.api.shapes import Choice, Id, RowShape, Text, list_of


class _Members(serializers.ListField):
    def get_attribute(self, team: Any) -> list[UUID]:
        return [place.member_id for place in team.places.all()]


class TeamSerializer(RowShape):
    members = _Members(child=Id(), default=list, max_length=10_000, help_text="Their ids.")

    class Meta:
        model = Team
        fields = ["id", "name", "members", "created_at"]


class TagSerializer(RowShape):
    colour = Choice(Colour.choices, default=Colour.GREY.value)

    class Meta:
        model = Tag
        fields = ["id", "name", "colour", "created_at"]


class CustomFieldSerializer(RowShape):
    options = list_of(Text(max_length=100), custom_fields.MOST_OPTIONS, default=list, help_text="For a `choice`.")

    class Meta:
        model = CustomField
        fields = ["id", "name", "kind", "options", "created_at"]


urlpatterns = [
    *resource(
        *("teams", "team", "team_id", TeamSerializer),
        rows=Team.objects.prefetch_related(Prefetch("places", TeamMember.objects.order_by("member"))),
        save=lambda pk, given, by: teams.save(pk, given["name"], given["members"], by=by),
        delete=teams.delete,
    ),
    *resource(
        *("tags", "tag", "tag_id", TagSerializer),
        save=lambda pk, given, by: tags.save(pk, **given, by=by),
        delete=tags.delete,
    ),
    *resource(
        *("custom-fields", "custom field", "field_id", CustomFieldSerializer),
        save=lambda pk, given, by: custom_fields.save(pk, **given, by=by),
        delete=custom_fields.delete,
    ),
]
