"""A crawl, one request at a time. Each step commits, so any worker can take the next."""

from django.conf import settings

from accounts.phrases import phrase
from knowledge.models import Source, SourceItem
from knowledge.sources import frontier, items, leases, visits
from knowledge.sources.fetching import Fetcher
from knowledge.sources.formats import SITEMAP_INDEX, Document, Unreadable
from knowledge.sources.reader import Reader
from knowledge.sources.site import Site, spelled
from knowledge.sources.visits import Finding

Kind = SourceItem.Kind
State = SourceItem.State

_MOST_TROUBLES_IN_A_ROW = 8


def step(source: Source, fetcher: Fetcher, reader: Reader) -> float:
    """Make one request, or finish. Returns how many seconds the site wants before the next."""
    if source.state != Source.State.RUNNING:
        return _begin(source, fetcher)
    site = Site(source.url, source.robots)
    with leases.holding(source):
        if not (item := _next(source, site)):
            return 0
    before = fetcher.bytes_read
    finding = visits.visit(item, site, fetcher, reader)
    with leases.holding(source):
        source.bytes_read += fetcher.bytes_read - before
        source.troubles_in_a_row = source.troubles_in_a_row + 1 if finding.is_trouble else 0
        if not finding.retry_after or item.attempts == items.MOST_ATTEMPTS:
            _record(source.items.get(pk=item.id), finding, site)
    return max(site.delay, finding.retry_after)


def _begin(source: Source, fetcher: Fetcher) -> float:
    try:
        robots = visits.robots(Site(source.url), fetcher)
    except Unreadable as error:
        with leases.holding(source):
            _stop(source, str(error), Source.State.FAILED)
        return 0
    site = Site(source.url, robots)
    with leases.holding(source):
        source.state, source.robots, source.remark = Source.State.RUNNING, robots, ""
        source.bytes_read = source.troubles_in_a_row = 0
        frontier.begin(source, site)
    return site.delay


def _next(source: Source, site: Site) -> SourceItem | None:
    if source.troubles_in_a_row >= _MOST_TROUBLES_IN_A_ROW:
        _stop(source, phrase("The site seems to be down, so the crawl stopped."), Source.State.FAILED)
    elif source.bytes_read >= settings.CRAWL_BYTES:
        _stop(
            source,
            phrase("The crawl stopped at its limit of %(most)s MB.", most=f"{settings.CRAWL_BYTES / 2**20:g}"),
            Source.State.DONE,
        )
    elif item := frontier.take(source, site):
        return item
    elif not source.items.filter(kind=Kind.PAGE, state__in=items.READ_WELL).exists():
        # A broken server can say 404 to everything.
        _stop(source, phrase("No page could be read."), Source.State.FAILED)
    elif gone := source.items.filter(state=State.GONE).first():
        items.remove(gone)
    else:
        leases.finish(source)
    return None


def _stop(source: Source, remark: str, state: Source.State) -> None:
    """End early, removing nothing."""
    source.items.filter(state=State.WAITING).update(state=State.SKIPPED, cause=phrase("The crawl stopped before it."))
    source.items.filter(state=State.GONE).update(state=State.FAILED)
    source.remark = remark
    leases.finish(source, state)


def _record(item: SourceItem, finding: Finding, site: Site) -> None:
    if item.source.found_by == Source.Method.LINKS:
        frontier.add(item.source, Kind.PAGE, finding.links)
    if finding.redirects_to and not frontier.follow(item, finding.redirects_to, for_good=finding.state == State.GONE):
        finding = Finding(State.FAILED, phrase("It redirects in a circle."))
    if finding.document and item.kind != Kind.PAGE:
        _add_listed(item.source, finding.document, site)
        items.settle(item, State.UNCHANGED)
    elif item.lost_its_article:
        items.settle(item, State.SKIPPED, phrase("Its article was deleted here."))
    elif finding.document:
        items.store(item, finding.document)
    elif finding.state == State.GONE and not item.article_id:
        items.settle(item, State.SKIPPED, finding.cause)
    else:
        items.settle(item, finding.state, finding.cause)
    # "Not modified" must mean that there is nothing left to do or to tell.
    is_settled = item.state in items.READ_WELL and not (item.held or item.cause)
    item.validators, item.links = (finding.validators, finding.links) if is_settled else ({}, [])
    item.save(update_fields=["validators", "links"])


def _add_listed(source: Source, sitemap: Document, site: Site) -> None:
    if sitemap.title == SITEMAP_INDEX:
        frontier.add(source, Kind.SITEMAP, list(filter(site.hosts, map(spelled, sitemap.links))))
    elif pages := site.pages_among(sitemap.links):
        source.found_by = Source.Method.SITEMAP
        frontier.add(source, Kind.PAGE, pages)
