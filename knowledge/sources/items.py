"""Turning what was read into an article, without losing what a member wrote there."""

import hashlib
import re
from pathlib import PurePosixPath
from urllib.parse import unquote

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from accounts.actors import Actor
from accounts.errors import Refused
from accounts.models import Role
from accounts.phrases import phrase
from knowledge import articles, drafts, languages
from knowledge.models import Article, SourceItem, Visibility
from knowledge.sources.formats import Document

Kind = SourceItem.Kind
State = SourceItem.State

READ_WELL = [State.ADDED, State.UPDATED, State.UNCHANGED, State.HELD]
MOST_ATTEMPTS = 3

IMPORTER = Actor("system", Role.RESPONDER)


def key_of(name: str) -> str:
    return f"source:{hashlib.sha256(name.encode()).hexdigest()[:40]}"


def take(waiting: QuerySet[SourceItem]) -> SourceItem | None:
    """The next one, with its attempt counted first, so that one which stops the worker cannot do so for ever."""
    while item := waiting.first():
        item.attempts += 1
        if item.attempts <= MOST_ATTEMPTS:
            item.save(update_fields=["attempts"])
            return item
        settle(item, State.FAILED, phrase("Reading it was interrupted %(most)s times.", most=MOST_ATTEMPTS))
    return None


def settle(item: SourceItem, state: State, cause: str = "") -> None:
    item.state, item.cause = state, cause
    item.save()


def store(item: SourceItem, document: Document) -> None:
    """A text that an article cannot hold fails alone: each write has a savepoint."""
    try:
        _store(item, document)
    except Refused as refusal:
        settle(item, State.FAILED, refusal.detail)


def _store(item: SourceItem, document: Document) -> None:
    title, body = (document.title or _title_from(item.name))[:300].strip(), document.body
    if cause := _fault_in(body, item):
        return settle(item, State.FAILED, cause)
    incoming = _digest(title, body)
    if item.kind == Kind.PAGE and (twin := item.source.items.filter(read=incoming).exclude(pk=item.id).first()):
        return settle(item, State.SKIPPED, phrase("It has the same text as %(name)s", name=twin.name))
    # A source that was deleted may have left the article behind.
    item.article = item.article or Article.objects.filter(source_key=item.key).first()
    item.held = None
    if not item.article:
        item.article = _create(item, title, body, document.language)
        item.read = item.written = incoming
        return settle(item, State.ADDED, document.loss)
    # An upload may make its article internal, even if its text is then held, but never public.
    if item.kind == Kind.FILE and item.visibility == Visibility.INTERNAL:
        articles.update(item.article.id, {"visibility": item.visibility}, by=IMPORTER)
    present = _digest_of(item.article)
    if incoming == present:
        item.read = item.written = incoming
        if item.kind == Kind.FILE:
            write(item, title, body)
    if incoming == item.read:
        return settle(item, State.UNCHANGED, document.loss)
    if present != item.written:
        item.held = {"title": title, "body": body}
        return settle(item, State.HELD, phrase("It has changed, but so has its article, which is left as it is."))
    write(item, title, body)
    return settle(item, State.UPDATED, document.loss)


@transaction.atomic
def write(item: SourceItem, title: str, body: str, by: Actor = IMPORTER) -> None:
    """A crawl publishes no article that a member withdrew."""
    assert item.article
    article_id, is_file = item.article.id, item.kind == Kind.FILE
    if is_file and item.collection_id:
        articles.update(article_id, {"collection": item.collection_id}, by=by)
    drafts.save(article_id, {"title": title, "body": body}, by=by)
    if item.publish if is_file else item.source.publish and item.article.published:
        drafts.publish(article_id, by=by)
    item.read = item.written = _digest(title, body)
    item.held = None


def pass_over(item: SourceItem) -> None:
    """Take the held text as seen, so that only a further change is held again."""
    item.read, item.held = _digest(**item.held) if item.held else item.read, None


def remove(item: SourceItem) -> None:
    """Its page is gone."""
    if item.article and _digest_of(item.article) != item.written:
        return settle(
            item, State.SKIPPED, phrase("%(first)s Its article was edited here, and is kept.", first=item.cause)
        )
    if item.article:
        articles.delete(item.article.id, by=IMPORTER)
    item.article, item.read, item.written = None, "", ""
    return settle(item, State.REMOVED, item.cause)


@transaction.atomic
def _create(item: SourceItem, title: str, body: str, declared: str) -> Article:
    placed = item if item.kind == Kind.FILE else item.source
    code = found[0] if (found := re.match(r"[a-z]{2,3}\b", declared.strip().lower().replace("_", "-"))) else ""
    fields = {
        "title": title,
        "body": body,
        # What a page declares often came with its theme, so the text outranks it.
        "language": languages.detect(f"{title}\n{body}") or code,
        "collection": placed.collection_id,
        "visibility": placed.visibility,
        "published": placed.publish,
        "source_key": item.key,
        "source_url": item.name if item.kind == Kind.PAGE else "",
    }
    if code and item.name.lower().endswith((".md", ".markdown")):
        fields["language"] = code
    return articles.create(fields, by=IMPORTER)


def _fault_in(body: str, item: SourceItem) -> str:
    if len(body) > settings.ARTICLE_CHARACTERS:
        limit = f"{settings.ARTICLE_CHARACTERS:,}"
        return phrase(
            "It has %(count)s characters; an article may have %(most)s. Split it into parts.",
            count=f"{len(body):,}",
            most=limit,
        )
    if body:
        return ""
    return (
        phrase("It has no text.")
        if item.kind == Kind.FILE
        else phrase("It has no text, or needs JavaScript to show it.")
    )


def _title_from(name: str) -> str:
    words = " ".join(re.split(r"[-_\s\x00-\x1f]+", PurePosixPath(unquote(name)).stem)).strip() or name
    return words[0].upper() + words[1:]


def _digest_of(article: Article) -> str:
    latest = drafts.of(article) or article
    return _digest(latest.title, latest.body)


def _digest(title: str, body: str) -> str:
    return hashlib.sha256(f"{title}\n{body.strip()}".encode()).hexdigest()
