"""The questions that found no article."""

from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from knowledge import gaps
from web.api import pages, query
from web.api.endpoint import Endpoint
from web.api.resources import command
from web.api.shapes import Id, Shape


class GapSerializer(Shape):
    id = Id()
    count = serializers.IntegerField(help_text="How many people asked.")
    last_asked = serializers.DateTimeField()
    questions = serializers.ListField(child=serializers.CharField())


class GapsSerializer(Shape):
    results = GapSerializer(many=True)
    next = serializers.URLField(allow_null=True, help_text="Always null: it is a ranking.")


class Gaps(Endpoint):
    serializer_class = GapsSerializer

    @query.takes(OpenApiParameter("limit", {"type": "integer", "minimum": 1, "maximum": 200}))
    def get(self, request: Request) -> Response:
        """List what customers asked and no article answered, the most asked first."""
        return self.one({"results": gaps.ranked(pages.limit_of(request)), "next": None})


urlpatterns = [
    path("gaps/", Gaps.as_view(), name="gaps"),
    command("gaps/<uuid:gap_id>/dismiss/", "Hide a gap, even if it is asked again.", gaps.dismiss),
]
