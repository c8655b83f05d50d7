import io
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from playwright.sync_api import expect

from accounts import actors
from accounts.errors import Forbidden
from knowledge import articles, collections
from tests.support.axe import serious_faults
from tests.support.reader import Reader
from tests.web.console.conftest import Console
from web.branding import brands, colours
from web.chat.help import shelves

RETURNS = "Send it back.\n\n## The period\n\nYou have 30 days.\n\n## The label\n\nWe pay for <b>postage</b>."


def write(desk, title, body="Some words.", collection=None, **fields):
    with desk.inside():
        within = collections.named(collection, by=actors.SYSTEM).id if collection else None
        given = {"title": title, "body": body, "language": "en", "published": True, "collection": within}
        return articles.create(given | fields, by=actors.SYSTEM)


def votes_on(desk, article):
    with desk.inside():
        counted = articles.get(article.id)
    return counted.helpful, counted.unhelpful


def test_only_this_workspaces_published_public_articles_show_anywhere(desk, other_desk):
    write(desk, "Returns", RETURNS, "Orders")
    write(desk, "Hush returns draft", collection="Orders", published=False)
    write(desk, "Hush returns internal", collection="Hush", visibility="internal")
    write(other_desk, "Hush returns elsewhere")
    reader = Reader(desk)

    for path in ("", "collections/orders/", "articles/returns/", "search/?q=retur", "search/?suggest&q=retur"):
        page = reader.get(f"help/{path}").text
        assert ("Returns" in page, "hush" in page.lower()) == (True, False), path
    assert re.findall(r"/help/(.*?)</loc>", reader.get("help/sitemap.xml").text) == [
        "",
        "collections/orders/",
        "articles/returns/",
    ]
    hidden = [f"articles/hush-returns-{kind}/" for kind in ("draft", "internal", "elsewhere", "%00")]
    answers = [reader.get(f"help/{path}") for path in [*hidden, "collections/hush/", "collections/%00/", "articles/"]]
    answers.append(reader.post("help/articles/hush-returns-draft/vote/", helpful="yes"))
    assert {(answer.status_code, answer.text) for answer in answers} == {(404, answers[0].text)}


def test_an_old_slug_leads_to_the_article_whose_text_stays_text(desk):
    article = write(desk, "Returns <script>", RETURNS, slug="old")
    with desk.inside():
        articles.update(article.id, {"slug": "返品"}, by=actors.SYSTEM)
    page = Reader(desk).get("help/articles/old/").text

    assert f'rel="canonical" href="{desk.site}/w/{desk.slug}/help/articles/%E8%BF%94%E5%93%81/"' in page
    assert '<meta name="description" content="Send it back. You have 30 days.' in page
    assert "Returns <script>" not in page
    assert "<b>" not in page


def test_the_language_follows_the_browser_until_the_reader_chooses(desk):
    write(desk, "Returns")
    write(desk, "Devoluciones", language="es-pe")
    reader = Reader(desk, headers={"Accept-Language": "es-PE"})

    assert "¿En qué podemos ayudarte?" in reader.get("help/").text
    assert "Returns" not in reader.get("help/").text
    reader.get("help/?language=en")
    assert "Devoluciones" not in reader.get("help/").text
    assert '<html lang="es">' in reader.get("help/articles/devoluciones/").text


def test_a_browser_votes_once_and_an_address_is_limited(desk, settings):
    settings.RATE_LIMIT_FACTOR, settings.VOTES_PER_HOUR, settings.SEARCHES_PER_MINUTE = 1, 3, 1
    article, first = write(desk, "Returns"), Reader(desk)
    votes = [(first, "yes"), (first, "no"), (Reader(desk), "no"), (Reader(desk), "no")]

    answers = [reader.post("help/articles/returns/vote/", helpful=said) for reader, said in votes]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert "Was this helpful?" not in answers[0].text
    assert votes_on(desk, article) == (1, 1)
    assert [first.get("help/search/?q=%00a").status_code for _ in range(2)] == [200, 429]


@given(st.binary(min_size=3, max_size=3))
def test_any_accent_stays_readable(channels):
    for shades in colours.shades(f"#{channels.hex()}"):
        assert min(colours.contrast(shades["accent"], shades[other]) for other in ("accent-soft", "on-accent")) >= 4.5


def test_an_admin_brands_it_and_bad_input_changes_nothing(desk, other_desk):
    owner, save, logo = Console(desk, desk.owner), "settings/branding/save/", io.BytesIO()
    Image.new("RGB", (8, 8)).save(logo, "PNG")
    logo.seek(0)
    fields = {"accent": "#aa3300", "position": "right", "headline": "Ask <us>", "site_url": "shop.example"}
    owner.post(words := "settings/help-centre/save/", **fields)
    owner.client.post(owner.root + save, fields | {"file": logo})

    for name, bad in [("accent", "red;}"), ("site_url", "javascript://x.example/"), ("headline", "x" * 121)]:
        assert owner.post(save if name == "accent" else words, **fields | {name: bad}).json()["field"] == name
    assert owner.client.post(owner.root + save, fields | {"file": io.BytesIO(b"<svg/>")}).status_code == 400
    with desk.inside(), pytest.raises(Forbidden):
        brands.update(**fields, by=actors.of_member(desk.teammate))
    reader = Reader(desk)
    assert all(part in reader.get("help/").text for part in ("Ask &lt;us&gt;", 'href="https://shop.example"'))
    assert all("#aa3300" in reader.get(path).text for path in ("accent.css", "widget.js"))
    assert reader.get("logo").headers["Content-Type"] == "image/png"
    assert Reader(other_desk).get("logo").status_code == 404
    owner.post(save, **fields, remove_logo="on")
    assert reader.get("logo").status_code == 404


@pytest.mark.browser
def test_a_reader_searches_by_keyboard_reads_votes_and_opens_the_chat(desk, new_page):
    article = write(desk, "Returns", RETURNS, "Orders")
    with desk.inside():
        brands.update(accent="#ffee00", headline="", site_url="", by=actors.SYSTEM)
    page = new_page()
    page.goto(f"{desk.site}/w/{desk.slug}/help/")
    page.keyboard.type("/posta")
    expect(page.locator(".suggestions a")).to_have_count(1)
    assert serious_faults(page) == []

    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="The label")).to_have_attribute("href", "#h-the-label")
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 375, "height": 700})
    assert serious_faults(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.get_by_role("button", name="Yes").click()
    expect(page.get_by_text("Thank you for telling us.")).to_be_visible()
    assert votes_on(desk, article) == (1, 0)
    page.get_by_role("link", name="Chat with us").click()
    expect(page.frame_locator("iframe").get_by_role("textbox", name="Message")).to_be_visible()


def test_the_home_page_reads_every_collections_first_articles_at_once(desk):
    for title, collection in [*((f"Order {n}", "Orders") for n in range(5)), ("Bill", "Payments"), ("Loose", None)]:
        write(desk, title, collection=collection)
    with desk.inside(), CaptureQueriesContext(connection) as captured:
        shown = [(shelf.count, [article.title for article in shelf.first]) for shelf in shelves.every("en")]

    assert shown == [(5, [f"Order {n}" for n in range(4)]), (1, ["Bill"]), (1, ["Loose"])]
    assert len(captured) == 3
