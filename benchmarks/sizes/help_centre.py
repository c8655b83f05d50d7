"""The pages that a customer reads: the help centre and its portal."""

from benchmarks.sizes.jobs import reading
from benchmarks.sizes.sites import SLUG

JOBS = reading(
    f"/w/{SLUG}",
    ("the home page", "articles", "help/", "article"),
    ("a collection", "articles", "help/collections/{collection}/", "article"),
    ("an article", "articles", "help/articles/{article}/", "article"),
    ("search", "articles", "help/search/?q={words} ba", "article"),
    ("the sitemap", "articles", "help/sitemap.xml", "article"),
    ("the portal's list", "tickets of one customer", "portal/", "ticket"),
    ("a ticket in the portal", "messages", "portal/tickets/{long_number}/", "message"),
)
