"""Cursor pages. A cursor holds the last row's place in the order, so rows that come and go shift nothing."""

import base64
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from accounts.errors import Invalid
from web.api.changes import NEXT_SINCE, SINCE

OLDEST_FIRST, NEWEST_FIRST = ("created_at", "id"), ("-created_at", "-id")

_USUAL, _MOST = 50, 200
_TIME = {"type": "string", "format": "date-time"}


class Pages(BasePagination):
    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        limit, rows = limit_of(request), queryset.order_by(*view.ordering)
        if cursor := request.query_params.get("cursor"):
            rows = after(cursor, rows, view.ordering)
        found = list(rows[: limit + 1])
        self.next = link(request, _cursor(found[limit - 1], view.ordering)) if len(found) > limit else None
        self.mark = {NEXT_SINCE: view.next_since} if view.next_since else {}
        if self.next and self.mark:
            self.next = replace_query_param(self.next, NEXT_SINCE, view.next_since)
        return found[:limit]

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.next} | self.mark)

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        link = {"type": "string", "format": "uri", "nullable": True, "description": "The next page, if there is one."}
        mark = _TIME | {"description": f"Only with `{SINCE}`: what to give as that in the next round."}
        properties = {"results": schema, "next": link, NEXT_SINCE: mark}
        return {"type": "object", "required": ["results", "next"], "properties": properties}

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        size = {"type": "integer", "minimum": 1, "maximum": _MOST, "default": _USUAL}
        since = {"name": SINCE, "in": "query", "description": "Only what has changed since then.", "schema": _TIME}
        return [
            *([since] if view.tracks_changes else []),
            {"name": "cursor", "in": "query", "description": "As `next` gives it.", "schema": {"type": "string"}},
            {"name": "limit", "in": "query", "description": "Rows in a page.", "schema": size},
        ]


def limit_of(request: Request, usual: int = _USUAL, most: int = _MOST) -> int:
    given = request.query_params.get("limit") or str(usual)
    if not (given.isdecimal() and len(given) < 10 and 1 <= int(given) <= most):
        raise Invalid(f"The limit must be a whole number from 1 to {most}.", field="limit")
    return int(given)


def after(cursor: str, rows: QuerySet[Any], ordering: tuple[str, ...]) -> QuerySet[Any]:
    with reading(cursor) as values:
        beyond = Q()
        for field, value in reversed(list(zip(ordering, values, strict=True))):
            name, past = (field[1:], "lt") if field.startswith("-") else (field, "gt")
            place = rows.model._meta.get_field(name).clean(value, None)
            passed = Q((f"{name}__{past}", place))
            # The inclusive bound lets the index start at the cursor.
            beyond = Q((f"{name}__{past}e", place)) & (passed | beyond) if beyond else passed
        return rows.filter(beyond)


@contextmanager
def reading(cursor: str) -> Iterator[list[str]]:
    """Its values. Any that cannot be read within is a refusal."""
    try:
        yield base64.urlsafe_b64decode(cursor + "==").decode().split("|")
    except (ValueError, ValidationError):
        raise Invalid("The cursor is not one that this list gave.", field="cursor") from None


def _cursor(row: object, ordering: tuple[str, ...]) -> str:
    return cursor_of(getattr(row, field.removeprefix("-")) for field in ordering)


def cursor_of(values: Iterable[object]) -> str:
    return base64.urlsafe_b64encode("|".join(map(str, values)).encode()).decode().rstrip("=")


def link(request: Request, cursor: str) -> str:
    # We serve no TLS ourselves. An https address means a proxy, which may hide both scheme and host.
    proxied = settings.PUBLIC_URL.startswith("https:")
    here = settings.PUBLIC_URL + request.get_full_path() if proxied else request.build_absolute_uri()
    return replace_query_param(here, "cursor", cursor)
