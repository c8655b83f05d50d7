"""Uploading a file, confirming its columns and its dry run, and exporting."""

from functools import partial
from typing import Any
from uuid import UUID

from django.conf import settings
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils import translation

from accounts.actors import Can
from integrations.imports import dates, exporting, refused, services, stages
from integrations.imports.models import Import
from web import downloads
from web.body_limit import takes_file
from web.console import typed
from web.console.access import Visit, console_view, is_from_script, storing_view
from web.console.imports import choices
from web.console.phrases import translated
from web.console.responses import live_page, page, part

MOST_LISTED = 50
MOST_REFUSALS = 20


@console_view("GET", Can.CHANGE_SETTINGS)
def show_all(visit: Visit) -> HttpResponse:
    runs = list(Import.objects.defer("mapping").order_by("-created_at")[:MOST_LISTED])
    live = {"runs": runs, "is_busy": any(run.is_busy for run in runs)}
    if is_from_script(visit.request):
        return part(visit, "imports/list.html#live", live)
    form = {"kinds": Import.Kind.choices, "encodings": choices.ENCODINGS, "most_bytes": settings.IMPORT_BYTES}
    return page(visit, "imports/list.html", live | form)


@takes_file(settings.IMPORT_BYTES)
@storing_view(Can.CHANGE_SETTINGS)
def upload(visit: Visit) -> HttpResponse:
    options = {"encoding": visit.typed("encoding"), "time_zone": visit.member.user.time_zone}
    run = services.start(typed.file(visit), visit.typed("kind"), options, attended=True, by=visit.actor)
    return JsonResponse({"url": visit.url("import", run.id)})


@console_view("GET", Can.CHANGE_SETTINGS)
def show(visit: Visit, import_id: UUID) -> HttpResponse:
    run = stages.get(import_id)
    context: dict[str, Any] = {"here": "imports", "run": run, "refusals": refused.first(run, MOST_REFUSALS)}
    if run.stage == Import.Stage.MAPPING:
        context |= choices.for_mapping(run)
    elif run.stage == Import.Stage.ASKING:
        context["readings"] = dates.readings(run.survey["doubt"])
    return live_page(visit, "imports/run.html", context)


@console_view("POST", Can.CHANGE_SETTINGS)
def rehearse(visit: Visit, import_id: UUID) -> HttpResponse:
    options: dict[str, Any] = {name: visit.typed(name) for name in ("date_order", "time_zone")}
    if fields := visit.request.POST.getlist("field"):
        names = [name for name, _field in stages.get(import_id).mapping]
        options |= {"mapping": dict(zip(names, fields, strict=False)), "publish": bool(visit.typed("publish"))}
    services.rehearse(import_id, options, by=visit.actor)
    return _shown(visit, import_id)


@console_view("POST", Can.CHANGE_SETTINGS)
def reconsider(visit: Visit, import_id: UUID) -> HttpResponse:
    return _shown(visit, services.reconsider(import_id, by=visit.actor).id)


@console_view("POST", Can.CHANGE_SETTINGS)
def confirm(visit: Visit, import_id: UUID) -> HttpResponse:
    return _shown(visit, services.confirm(import_id, by=visit.actor).id)


@console_view("POST", Can.CHANGE_SETTINGS)
def cancel(visit: Visit, import_id: UUID) -> HttpResponse:
    return _shown(visit, services.cancel(import_id, by=visit.actor).id)


@console_view("GET", Can.CHANGE_SETTINGS)
def download_refused(visit: Visit, import_id: UUID) -> Any:
    wording = partial(_said_in, translation.get_language())
    return downloads.streamed(*refused.as_file(stages.get(import_id), wording, by=visit.actor))


@console_view("GET", Can.CHANGE_SETTINGS)
def export(visit: Visit) -> Any:
    return downloads.streamed(*exporting.export(visit.request.GET.get("kind", "tickets"), by=visit.actor))


def _shown(visit: Visit, import_id: UUID) -> HttpResponse:
    """Not `changed`, which any ticket's change also sets off, and which would undo columns that are being chosen."""
    if is_from_script(visit.request):
        return HttpResponse(status=204, headers={"HX-Trigger": "moved"})
    return redirect(visit.url("import", import_id))


def _said_in(language: str | None, reason: str) -> str:
    """The file is written after the request's language has been put away."""
    with translation.override(language):
        return translated(reason)
