import io

from bs4 import BeautifulSoup
from PIL import Image

from integrations.mail.models import Received
from tests.support.mail import ANA, letter, post
from tests.web.api.calls import ok, refused
from tests.web.api.test_scopes import new_key
from tickets.attachments.models import Attachment

HTML = """<p onclick="steal()">See <b>this</b></p><script>steal()</script><a href="javascript:steal()">a</a>
<a href="/console/">b</a><img src="https://tracker.example/p.gif"><img src="cid:photo"><form action="/x"></form>"""


def test_the_original_keeps_its_own_pictures_and_can_run_and_load_nothing(shop, console_of):
    Image.new("RGB", (3, 2)).save(picture := io.BytesIO(), "PNG")
    mail = letter("See this")
    mail.add_alternative(HTML, subtype="html")
    mail.get_payload()[1].add_related(picture.getvalue(), "image", "png", cid="<photo>")
    post(shop, mail, "created")
    viewer, (row,) = console_of(shop.add_member("viewer"), shop), shop.rows(Received)
    body = viewer.get(f"mail/{row.id}/body/")

    assert "<b>this</b>" in body.text
    assert "data:image/png;base64," in body.text
    assert [each for each in ("steal", "tracker", "<form", "/console/") if each in body.text] == []
    assert "default-src 'none'" in body["Content-Security-Policy"]
    assert "sandbox" in body["Content-Security-Policy"]
    assert "steal" not in viewer.get(f"mail/{row.id}/").text
    assert [each.width for each in shop.rows(Attachment)] == [3]
    assert console_of(shop.owner, shop).get(f"mail/{row.id}/raw/")["Content-Disposition"].startswith("attachment")

    (listed,) = ok(shop.api("GET", f"mail/originals/?message={row.message_id}"))["results"]
    whole = ok(shop.api("GET", f"mail/originals/{listed['id']}/"))
    assert (whole["sender"], whole["text"], whole["html"] in body.text) == (ANA, "See this", True)
    assert "<b>this</b>" in whole["html"]
    assert shop.api("GET", f"mail/raw/{row.id}/").content == bytes(mail)
    refused(new_key(shop, "tickets:read")[1]("GET", f"mail/raw/{row.id}/"), 403, "missing_scope")


def test_tags_that_are_left_open_are_not_copied_into_every_paragraph(shop):
    html = '<a href="https://shop.example/">Shop</a><a href="javascript:go()" onclick="go()">Go</a><p>'
    html += '<img alt="<x-a onerror=go() ">'
    html += "".join(f"<B id={n}>" for n in range(100)) + "<p>Hi" * 100
    mail = letter("Hi")
    mail.add_alternative(html, subtype="html")
    post(shop, mail, "created")
    (row,) = shop.rows(Received)
    shown = ok(shop.api("GET", f"mail/originals/{row.id}/"))["html"]

    assert (shown.count("<b>"), shown.count("Hi")) == (100, 100)
    assert BeautifulSoup(shown, "lxml").img.attrs == {"alt": "<x-a onerror=go() "}
    assert [link.attrs for link in BeautifulSoup(shown, "lxml")("a")] == [
        {"target": "_blank", "rel": ["noopener", "noreferrer", "nofollow"]} | href
        for href in ({"href": "https://shop.example/"}, {})
    ]
