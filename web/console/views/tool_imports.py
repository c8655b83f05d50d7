"""Importing tools from an OpenAPI file. The browser sends the file with each step, so nothing is kept between."""

import asyncio

from django.http import HttpResponse
from django.utils.translation import ngettext

from accounts.actors import Can
from accounts.database import in_database
from agents.tools import openapi
from agents.tools.openapi.files import MOST_BYTES
from web.body_limit import takes_file
from web.console import typed
from web.console.access import Visit, console_view, storing_view, waiting_view
from web.console.responses import go_to, page, part
from web.console.tools import fields


@console_view("GET", Can.CHANGE_SETTINGS)
def show(visit: Visit) -> HttpResponse:
    return page(visit, "tools/import.html", {"here": "tool-settings"})


@takes_file(MOST_BYTES)
@waiting_view(Can.CHANGE_SETTINGS)
async def read(visit: Visit) -> HttpResponse:
    """A large file takes seconds to read, which is too long to hold a transaction."""
    document = await asyncio.to_thread(lambda: openapi.read(typed.file(visit).read()))
    return await in_database(part, visit, "tools/import.html#document", {"document": document})


@takes_file(MOST_BYTES)
@storing_view(Can.CHANGE_SETTINGS)
def run(visit: Visit) -> HttpResponse:
    keys, base_url = visit.request.POST.getlist("operations"), visit.typed("base_url").strip()
    headers = fields.headers(visit)
    count = len(
        openapi.import_operations(typed.file(visit).read(), keys, base_url=base_url, headers=headers, by=visit.actor)
    )
    saying = ngettext("%(count)s tool is imported.", "%(count)s tools are imported.", count) % {"count": count}
    return go_to(visit, visit.url("tools"), saying)
