"""Uploads and images, through the real server with its limit on a request."""

import io

import pytest
from PIL import Image

from accounts import actors
from knowledge import articles
from tests.support.chat import http
from tests.support.files import picture
from tests.web.console.conftest import CSRF_TOKEN
from web.articles import render

UPLOAD, IMAGES = "knowledge/sources/upload/", "knowledge/articles/images/"


def send(console, path, name, content, session=None):
    cookie = f"csrftoken={CSRF_TOKEN}; sessionid={session or console.client.session.session_key}"
    headers = {"HX-Request": "true", "Cookie": cookie, "X-CSRFToken": CSRF_TOKEN}
    fields = {"files": {"file": (name, content)}, "data": {"visibility": "public"}}
    return http.post(console.site + console.root + path, headers=headers, **fields)


def test_only_someone_signed_in_may_send_a_large_file_and_only_where_one_belongs(owner):
    large = b" " * 7_000_000

    assert send(owner, UPLOAD, "a.bin", large).status_code == 204
    assert send(owner, "settings/tools/import/read/", "a.json", large).status_code == 400
    assert send(owner, UPLOAD, "a.bin", large, session="made-up-session").status_code == 413
    assert send(owner, "knowledge/collections/create/", "a.bin", large).status_code == 413
    assert send(owner, UPLOAD, "a.txt", large * 4).json()["detail"] == "The file is over the limit of 25 MB."


def test_an_image_is_public_only_while_a_public_article_shows_it(desk, other_desk, console_of, teammate, stranger):
    url = send(teammate, IMAGES, "a.png", picture()).json()["url"]
    outsider = console_of(other_desk.owner, other_desk).client

    def statuses(**changes):
        with desk.inside():
            articles.update(article.id, changes, by=actors.SYSTEM)
        return [client.get(url).status_code for client in (teammate.client, outsider, stranger)]

    with desk.inside():
        article = articles.create({"title": "Map", "body": f"![Map]({url})"}, by=actors.SYSTEM)
    assert statuses() == [200, 404, 404]
    assert statuses(published=True) == [200, 200, 200]
    headers = stranger.get(url).headers
    assert (headers["Content-Type"], headers["X-Content-Type-Options"]) == ("image/png", "nosniff")
    assert "sandbox" in headers["Content-Security-Policy"]
    assert statuses(visibility="internal") == [200, 404, 404]


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP"])
def test_an_image_keeps_only_its_pixels(teammate, kind):
    notes = Image.Exif()
    notes[0x010E] = "Taken at home"
    url = send(teammate, IMAGES, "a.bin", picture(kind, exif=notes) + b"<script>").json()["url"]
    served = teammate.client.get(url).content

    assert Image.open(io.BytesIO(served)).format == kind
    assert b"at home" not in served
    assert b"<script>" not in served


def test_what_is_no_raster_image_is_refused(teammate):
    cut_in_its_second_frame = picture("GIF")[:-1] + b"!"
    for content in (b'<svg xmlns="http://www.w3.org/2000/svg"/>', picture()[:60], cut_in_its_second_frame, b""):
        assert send(teammate, IMAGES, "a.png", content).json()["field"] == "file"


def test_an_article_has_anchors_tables_and_only_our_own_images():
    ours = f"/images/{'a' * 32}/{'b' * 32}"
    shown = render(
        f"# Envío\n# Envío\n[up](#envío) ![ours]({ours}) ![theirs](https://shop.example/a.png)"
        " <b>x</b>\n\n|a|\n|-:|\n|1|"
    )

    assert '<h2 id="h-envío">Envío</h2>\n<h2 id="h-envío-1">' in shown
    assert 'href="#h-envío"' in shown
    assert (shown.count("<img"), f'<img src="{ours}"' in shown) == (1, True)
    assert '<a href="https://shop.example/a.png"' in shown
    assert "&lt;b&gt;x" in shown
    assert '<td align="right">' in shown
