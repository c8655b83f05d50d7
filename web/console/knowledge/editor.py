"""Reading and writing one article."""

import asyncio
from typing import Any
from uuid import UUID

from django.conf import settings
from django.http import HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django_htmx.http import trigger_client_event

from accounts import text
from accounts.actors import Can
from accounts.errors import Invalid
from knowledge import articles, drafts, gaps, images
from knowledge.models import Article, Collection
from web.articles import render
from web.body_limit import takes_file
from web.console import typed
from web.console.access import Visit, console_view, is_from_script, storing_view, waiting_view
from web.console.knowledge import choices
from web.console.knowledge.gaps import named
from web.console.responses import go_to, page, part


@console_view("GET", Can.WORK_TICKETS)
def new(visit: Visit) -> HttpResponse:
    gap = named(visit.request.GET.get("gap", ""))
    article = Article(title=(gap.questions[0] if gap else visit.request.GET.get("title", ""))[:300])
    return page(visit, "knowledge/editor.html", {"latest": article, "gap": gap, **_form(article)})


@console_view("POST", Can.WORK_TICKETS)
def create(visit: Visit) -> HttpResponse:
    fields = _text(visit) | _settings(visit) | {"published": visit.typed("do") == "publish"}
    article = articles.create(fields, by=visit.actor)
    if article.is_public and (gap := named(visit.typed("gap"))):
        gaps.dismiss(gap.id, by=visit.actor)
    return go_to(visit, visit.url("article", article.id), _outcome(visit))


@console_view("GET")
def show(visit: Visit, article_id: UUID) -> HttpResponse:
    article = articles.get(article_id)
    context = _state(article) | _form(article) | {"item": article.source_items.select_related("source").first()}
    if not visit.actor.can(Can.WORK_TICKETS):
        facts = {"html": render(article), "language_name": choices.language_name(article.language)}
        return page(visit, "knowledge/article.html", context | facts)
    latest = drafts.of(article) or article
    return page(visit, "knowledge/editor.html", context | {"latest": latest, "html": render(latest.body)})


@console_view("POST", Can.WORK_TICKETS)
def save(visit: Visit, article_id: UUID) -> HttpResponse:
    """The page stays as it is, with its caret and its undo history."""
    with articles.editing(article_id, None if visit.typed("overwrite") else version_of(visit), visit.actor) as before:
        withdrawal = {"published": False} if visit.typed("do") == "unpublish" else {}
        articles.update(article_id, _settings(visit) | withdrawal, by=visit.actor)
        article = drafts.save(article_id, _text(visit), by=visit.actor)
        if visit.typed("do") == "publish":
            article = drafts.publish(article_id, by=visit.actor)
        elif article.is_public and not before.is_public and drafts.of(article):
            refusal = _("Customers would read the earlier, internal text. Publish the changes, or keep it internal.")
            raise Invalid(refusal, field="visibility")
    if not is_from_script(visit.request):
        return go_to(visit, visit.url("article", article_id), _outcome(visit))
    response = part(visit, "knowledge/editor.html#state", _state(article))
    return trigger_client_event(response, "saved", {"saying": _outcome(visit)})


@console_view("POST", Can.WORK_TICKETS)
def discard_draft(visit: Visit, article_id: UUID) -> HttpResponse:
    drafts.discard(article_id, version=version_of(visit), by=visit.actor)
    return go_to(visit, visit.url("article", article_id), _("The changes are discarded."))


@console_view("POST", Can.WORK_TICKETS)
def delete(visit: Visit, article_id: UUID) -> HttpResponse:
    articles.delete(article_id, by=visit.actor)
    return go_to(visit, visit.url("articles"), _("The article is deleted."))


@waiting_view(Can.WORK_TICKETS)
async def preview(visit: Visit) -> HttpResponse:
    body = text.storable(visit.typed("body")[: settings.ARTICLE_CHARACTERS])
    return HttpResponse(await asyncio.to_thread(render, body))


@takes_file(settings.IMAGE_BYTES)
@storing_view(Can.WORK_TICKETS)
def add_image(visit: Visit) -> HttpResponse:
    picture = images.redrawn(typed.file(visit).read())
    return JsonResponse({"url": images.add(picture, by=visit.actor).url})


def version_of(visit: Visit) -> int:
    return int(typed.number(visit.typed("version"), "version"))


def _text(visit: Visit) -> dict[str, Any]:
    return {field: visit.typed(field) for field in ("title", "body")}


def _settings(visit: Visit) -> dict[str, Any]:
    return {field: visit.typed(field).strip() for field in ("collection", "language", "visibility", "slug")}


def _outcome(visit: Visit) -> str:
    sayings = {"publish": _("Published."), "unpublish": _("Unpublished. No answer uses it now.")}
    return sayings.get(visit.typed("do"), _("The draft is saved."))


def _state(article: Article) -> dict[str, Any]:
    return {"article": article, "draft": drafts.of(article)}


def _form(article: Article) -> dict[str, Any]:
    return {
        "here": "articles",
        "collections": Collection.objects.all(),
        "languages": choices.languages([*choices.ALL_LANGUAGES, article.language]),
        "most_image_bytes": settings.IMAGE_BYTES,
    }
