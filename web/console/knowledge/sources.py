"""Uploading files and crawling sites."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.utils.translation import gettext as _

from accounts.actors import Can
from accounts.errors import NotFound
from knowledge import drafts
from knowledge.models import Collection, Source, SourceItem
from knowledge.sources import formats, managing, uploads
from web.body_limit import takes_file
from web.console import typed
from web.console.access import Visit, console_view, is_from_script, storing_view
from web.console.knowledge import choices, revisions
from web.console.knowledge.progress import Progress
from web.console.responses import changed, go_to, page, part

PAGE = 100


@console_view("GET")
def show_all(visit: Visit) -> HttpResponse:
    every = [Progress(source) for source in Source.objects.defer("robots").order_by("url")]
    live = {"every": every, "is_busy": any(each.source.is_busy for each in every)}
    if is_from_script(visit.request):
        return part(visit, "knowledge/sources.html#sources", live)
    upload = {"extensions": ",".join(formats.EXTENSIONS), "most_bytes": settings.UPLOAD_BYTES}
    return page(visit, "knowledge/sources.html", live | upload | _form(Source(publish=True)))


@takes_file(settings.UPLOAD_BYTES)
@storing_view(Can.WORK_TICKETS)
def upload(visit: Visit) -> HttpResponse:
    uploads.add(typed.file(visit), choices.placing(visit), by=visit.actor)
    return changed(visit, visit.url("sources"))


@console_view("GET", Can.WORK_TICKETS)
def new_site(visit: Visit) -> HttpResponse:
    usual = Source(publish=True, most_pages=managing.usual_pages(), refresh_days=managing.USUAL_DAYS)
    return page(visit, "knowledge/new_site.html", _form(usual))


@console_view("POST", Can.WORK_TICKETS)
def add_site(visit: Visit) -> HttpResponse:
    source = managing.add_site({"url": visit.typed("url"), **_typed_site(visit)}, by=visit.actor)
    return go_to(visit, visit.url("source", source.id), _("The crawl has started."))


@console_view("GET")
def show(visit: Visit, source_id: UUID) -> HttpResponse:
    try:
        progress = Progress(managing.get(source_id))
    except NotFound:
        if is_from_script(visit.request):
            return go_to(visit, visit.url("sources"), _("The source is deleted."))
        raise
    state = visit.request.GET.get("state", "")
    items = progress.items.filter(state=state) if state in SourceItem.State.values else progress.items
    found = Paginator(items, PAGE).get_page(visit.request.GET.get("page"))
    live = {"source": progress.source, "progress": progress, "found": found, "state": state}
    if is_from_script(visit.request):
        return part(visit, "knowledge/source.html#source", live)
    return page(visit, "knowledge/source.html", live | _form(progress.source))


@console_view("POST", Can.WORK_TICKETS)
def save(visit: Visit, source_id: UUID) -> HttpResponse:
    managing.change_site(source_id, _typed_site(visit), by=visit.actor)
    return go_to(visit, visit.url("source", source_id), _("Saved."))


@console_view("POST", Can.WORK_TICKETS)
def refresh(visit: Visit, source_id: UUID) -> HttpResponse:
    managing.refresh(source_id, by=visit.actor)
    return changed(visit, visit.url("source", source_id))


@console_view("POST", Can.WORK_TICKETS)
def delete(visit: Visit, source_id: UUID) -> HttpResponse:
    with_articles = visit.typed("articles") == "delete"
    managing.delete(source_id, with_articles=with_articles, by=visit.actor)
    saying = _("The source and its articles are being deleted.") if with_articles else _("The source is deleted.")
    return go_to(visit, visit.url("sources"), saying)


@console_view("GET")
def compare(visit: Visit, item_id: UUID) -> HttpResponse:
    item = managing.get_item(item_id)
    if not (item.held and item.article):
        return go_to(visit, visit.url("source", item.source_id), _("This has been settled meanwhile."))
    ours = drafts.of(item.article) or item.article
    lines = revisions.difference((ours.title, ours.body), (item.held["title"], item.held["body"]))
    return page(visit, "knowledge/held.html", {"here": "sources", "item": item, "lines": lines})


@console_view("POST", Can.WORK_TICKETS)
def decide(visit: Visit, item_id: UUID) -> HttpResponse:
    take_new_text = visit.typed("keep") == "theirs"
    item = managing.decide(item_id, take_new_text=take_new_text, by=visit.actor)
    saying = _("The article has the new text.") if take_new_text else _("The article stays as it is.")
    return go_to(visit, visit.url("source", item.source_id), saying)


@console_view("POST", Can.WORK_TICKETS)
def forget(visit: Visit, item_id: UUID) -> HttpResponse:
    managing.forget(item_id, by=visit.actor)
    return changed(visit, visit.url("sources"))


def _typed_site(visit: Visit) -> dict[str, Any]:
    numbers = {field: typed.number(visit.typed(field), field) for field in ("most_pages", "refresh_days")}
    return choices.placing(visit) | numbers | {"method": visit.typed("method")}


def _form(values: Source) -> dict[str, Any]:
    schedules = {1: _("Every day"), 7: _("Every week"), 30: _("Every 30 days"), 0: _("Only when asked")}
    return {"here": "sources", "values": values, "collections": Collection.objects.all(), "schedules": schedules}
