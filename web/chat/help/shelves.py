"""Which public articles a page lists. Every query here starts from `articles.public`."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet, Window
from django.db.models.functions import RowNumber

from accounts import text
from accounts.errors import NotFound
from knowledge import articles, search
from knowledge.languages import base
from knowledge.models import Article, Collection

_ON_A_CARD, _RELATED, _RESULTS = 4, 4, 12
_OLDEST_FIRST = ("created_at", "id")


@dataclass(frozen=True)
class Shelf:
    # None holds the articles that are in no collection.
    collection: Collection | None
    count: int
    first: list[Article]


def languages(among: QuerySet[Article] | None = None) -> list[str]:
    """Those that there is something to read in, the commonest first."""
    counts: Counter[str] = Counter()
    rows = (articles.public() if among is None else among).values_list("language").annotate(Count("pk"))
    for language, count in rows.order_by("language"):
        counts[base(language)] += count
    return [language for language, _ in counts.most_common()]


def every(language: str) -> list[Shelf]:
    readable = in_language(articles.public(), language)
    counts = dict(readable.order_by().values_list("collection").annotate(Count("pk")))
    collections: list[Collection | None] = list(Collection.objects.filter(pk__in=counts))
    if None in counts:
        collections.append(None)
    first = defaultdict(list)
    placed = readable.alias(place=Window(RowNumber(), partition_by="collection", order_by=_OLDEST_FIRST))
    for article in readable.filter(pk__in=placed.filter(place__lte=_ON_A_CARD).values("pk")):
        first[article.collection_id].append(article)
    keys = [each.id if each else None for each in collections]
    return [Shelf(each, counts[key], first[key]) for each, key in zip(collections, keys, strict=True)]


def named(slug: str | None) -> tuple[Collection | None, QuerySet[Article]]:
    """A collection with nothing public in it does not exist, since even its name may be internal."""
    collection = Collection.objects.filter(slug=text.storable(slug)).first() if slug else None
    held = articles.public().filter(collection=collection)
    if (slug and not collection) or not held.exists():
        raise NotFound("There is no such collection.")
    return collection, held


def in_language(among: QuerySet[Article], language: str) -> QuerySet[Article]:
    matching = among.filter(Q(language=language) | Q(language__startswith=f"{language}-"))
    return matching.defer("body").order_by(*_OLDEST_FIRST)


def related_to(article: Article) -> list[Article]:
    """Its neighbours in the collection, then others with its title's words."""
    others = in_language(articles.public(), base(article.language)).exclude(pk=article.id)
    related = list(others.filter(collection=article.collection_id)[:_RELATED]) if article.collection_id else []
    if room := _RELATED - len(related):
        alike = [hit.article_id for hit in search.instant(f"{article.title} ") if hit.is_relevant]
        found = others.filter(pk__in=alike).exclude(pk__in=[each.id for each in related])
        related += sorted(found, key=lambda each: alike.index(each.id))[:room]
    return related


def found_by(query: str, language: str) -> list[search.Hit]:
    """Another language's articles show only when they answer clearly better."""
    hits = search.instant(query, limit=2 * _RESULTS)
    own = [hit for hit in hits if base(hit.language) == language]
    return (own if own and own[0].score >= hits[0].score / 2 else hits)[:_RESULTS]
