"""Keeping an article's chunks, and their words, in step with it."""

from collections import Counter, defaultdict
from copy import copy
from itertools import chain

from accounts.errors import Invalid
from accounts.phrases import phrase
from knowledge import languages
from knowledge.embedding import spaces
from knowledge.index import corpus, postings, splitting, terms
from knowledge.models import Article, Chunk, Corpus, Embedding

HEADING_WEIGHT = 2
MOST_PASSAGES = 10_000


def bring_in_step(article: Article) -> None:
    """Under `corpus.writing`. A passage that has not changed keeps its row, and so its vectors."""
    totals, language = corpus.current(), languages.base(article.language)
    existing = defaultdict(list)
    for chunk in article.chunks.order_by("position"):
        existing[chunk.heading, chunk.text].append(chunk)
    changed, new, stale, posted = [], [], [], []
    for position, (heading, text) in enumerate(_passages(article) if article.published else []):
        if existing[heading, text]:
            chunk = existing[heading, text].pop(0)
            if (chunk.position, chunk.language, chunk.public) != (position, language, article.is_public):
                changed.append(chunk)
        else:
            totals.last_number += 1
            new.append(chunk := Chunk(article=article, number=totals.last_number, heading=heading, text=text))
        chunk.position = position
        if (chunk.language, chunk.public) != (language, article.is_public):
            if not chunk._state.adding:
                stale.append(copy(chunk))
            chunk.language, chunk.public = language, article.is_public
            posted.append((chunk, _count_terms(chunk)))
    gone = [chunk for same in existing.values() for chunk in same]

    Chunk.objects.filter(pk__in=[chunk.id for chunk in gone]).delete()
    Chunk.objects.bulk_update(changed, ["position", *(["language", "public", "terms", "length"] if stale else [])], 200)
    Chunk.objects.bulk_create(new, 500)
    if stale:
        Embedding.objects.filter(chunk__in=[chunk.id for chunk in stale]).update(public=article.is_public)
    postings.change(gone + stale, posted)
    _add_up(totals, gone + stale, [chunk for chunk, _ in posted])
    if new and spaces.wanted():
        spaces.wake()


def _passages(article: Article) -> list[tuple[str, str]]:
    passages = splitting.split(article.body) or [splitting.Passage((), "")]
    if len(passages) > MOST_PASSAGES:
        raise Invalid(
            phrase("The body has over %(most)s sections.", most=f"{MOST_PASSAGES:,}"), code="too_long", field="body"
        )
    title = [] if article.untitled else [article.title]
    return [("\n".join(dict.fromkeys([*title, *each.headings])), each.text) for each in passages]


def _count_terms(chunk: Chunk) -> Counter[str]:
    heading, sentences = terms.of_text(chunk.heading, chunk.language), terms.by_sentence(chunk.text, chunk.language)
    counts = Counter(chain(heading * HEADING_WEIGHT, *sentences))
    chunk.terms, chunk.length = "\n".join(map(" ".join, [heading, *sentences])), counts.total()
    return counts


def _add_up(totals: Corpus, removed: list[Chunk], added: list[Chunk]) -> None:
    by_language = Counter(totals.languages) + Counter(chunk.language for chunk in added)
    totals.languages = dict(by_language - Counter(chunk.language for chunk in removed))
    totals.chunks += len(added) - len(removed)
    totals.words += sum(chunk.length for chunk in added) - sum(chunk.length for chunk in removed)
    totals.save()
