import gettext
import re
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.core import mail
from django.utils import timezone
from playwright.sync_api import expect

from accounts import actors, contacts, erasure, signing_out
from accounts.models import Contact
from config.environment import ROOT
from tests.support import storage
from tests.support.axe import serious_faults
from tests.support.files import picture
from tests.support.reader import Reader, mailed_link
from tickets import services
from tickets.models import Ticket
from web.chat.models import PortalLink, PortalSession

ANA = "ana@customer.example"


def twice_at_once(send):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(send, range(2)))


def test_a_link_survives_a_scanner_works_once_and_is_not_stored(desk):
    link = Reader(desk).ask_for_link("Ana@Customer.example")
    scanner, readers = Reader(desk), [Reader(desk), Reader(desk)]

    assert (scanner.get(link).status_code, scanner.is_signed_in()) == (200, False)
    assert link.split("/")[-2] not in storage.contents(desk.workspace.id)
    assert desk.rows(Contact) == []
    twice_at_once(lambda index: readers[index].post(link))
    assert sorted(reader.is_signed_in() for reader in readers) == [False, True]
    assert "expired or was used" in scanner.post(link).text


def test_known_and_unknown_addresses_get_the_same_answers_up_to_the_same_caps(desk, settings):
    settings.RATE_LIMIT_FACTOR, settings.MAILS_PER_RECIPIENT_PER_DAY, settings.LINKS_PER_HOUR = 1, 1, 4
    desk.open_ticket(email=ANA)

    def ask(address):
        answer = Reader(desk).post("portal/sign-in/", email=address)
        return answer.status_code, re.sub(r'value="\w{64}"', "", answer.text.replace(address, ""))

    known, unknown = [ask(ANA), ask(ANA)], [ask("bo@customer.example"), ask("bo@customer.example")]
    assert known == unknown
    assert [status for status, _ in [*known, ask("cy@customer.example"), ask("no\x00")]] == [200, 429, 429, 400]


@pytest.mark.parametrize("ending", ["time", "signing out", "erasure", "a new address"])
def test_sessions_and_unused_links_end(desk, ending):
    contact_id = desk.open_ticket(email=ANA).contact_id
    reader = Reader(desk).sign_in(ANA)
    spare = reader.ask_for_link(ANA)
    assert reader.is_signed_in()
    with desk.inside():
        if ending == "time":
            for model in (PortalLink, PortalSession):
                model.objects.update(expires_at=timezone.now())
        elif ending == "a new address":
            contacts.update(contact_id, {"email": "new@customer.example"}, by=actors.SYSTEM)
        else:
            (erasure.erase if ending == "erasure" else signing_out.sign_out)(contact_id, by=actors.SYSTEM)

    assert not reader.is_signed_in()
    assert "Not lost" in reader.post("portal/tickets/1/", text="Not lost", form=uuid4()).text
    assert "A sample ticket" not in reader.post(spare).text


def test_a_session_or_link_opens_no_other_workspace_and_no_console(desk, other_desk):
    other_desk.open_ticket("Hush", email=ANA)
    reader = Reader(desk).sign_in(desk.owner.user.email)
    cookie = {"Cookie": f"portal={reader.client.cookies['portal']}"}
    elsewhere = Reader(other_desk)

    assert not Reader(other_desk, headers=cookie).is_signed_in()
    assert elsewhere.post(reader.ask_for_link(ANA).replace(desk.slug, other_desk.slug)).status_code == 404
    assert "/accounts/login/" in str(reader.get(f"{desk.site}/console/{desk.slug}/", headers=cookie).url)
    assert Reader(desk, headers=cookie).is_signed_in()
    reader.post("portal/sign-out/")
    assert not Reader(desk, headers=cookie).is_signed_in()


def test_a_customer_sees_only_what_is_theirs_and_public(desk):
    own, other = desk.open_ticket("Mine", body="<b>Bold</b>"), desk.open_ticket("Hush", email="bo@customer.example")
    desk.as_teammate(services.add_note, own.id, "Hush")
    with desk.inside():
        typed = services.open_chat(uuid4(), contacts.new_visitor(), verified=False, language="en", about="Hush")
        contacts.note_typed_address(typed.contact_id, ANA)
        services.take_over(typed.id, by=actors.SYSTEM)
        services.open_chat(uuid4(), own.contact, verified=True, language="en", about="Hush, only the agent")
    reader = Reader(desk).sign_in(ANA)

    for page in (reader.get("portal/").text, reader.get(f"portal/tickets/{own.number}/").text):
        assert ("Mine" in page, "Hush" in page, "<b>" in page) == (True, False, False)
    paths = [f"portal/tickets/{number}/" for number in (other.number, typed.number, 10**30)]
    answers = [reader.get(path) for path in paths] + [reader.post(path, text="Hi", form=uuid4()) for path in paths]
    assert {(answer.status_code, answer.text) for answer in answers} == {(404, answers[0].text)}


def test_a_long_ticket_is_read_a_page_at_a_time_from_its_end(desk, monkeypatch):
    monkeypatch.setattr("web.chat.portal.views._MESSAGES_ON_A_PAGE", 2)
    ticket = desk.open_ticket(body="Word 0")
    for number in (1, 2, 3):
        desk.as_teammate(services.add_note, ticket.id, "Word 9")
        desk.as_teammate(services.reply, ticket.id, f"Word {number}")
    reader = Reader(desk).sign_in(ANA)

    def page(query):
        text = reader.get(f"portal/tickets/1/{query}").text
        return re.findall(r"Word (\d)", text), re.findall(r'href="(\?before=\d+)"', text), "Show the latest" in text

    latest, (earlier,), has_later = page("")
    assert (latest, has_later) == (["2", "3"], False)
    assert page(earlier) == (["0", "1"], [], True)
    assert page(f"?before={10**30}") == page("?before=x") == page("")


def test_a_form_sent_twice_writes_once_and_a_closed_ticket_goes_on_with_the_team(desk):
    reader, form = Reader(desk).sign_in(ANA), uuid4()
    refused = reader.post("portal/tickets/new/", subject=" ", text="Kept", form=form)
    assert (refused.status_code, "Kept</textarea>" in refused.text) == (400, True)

    twice_at_once(lambda _: reader.post("portal/tickets/new/", subject="Hum", text="It hums.", form=form))
    (ticket,) = desk.rows(Ticket)
    desk.as_teammate(services.set_status, ticket.id, "closed")
    answers = twice_at_once(lambda _: reader.post("portal/tickets/1/", text="Again", form=form))
    _, follower = desk.rows(Ticket)

    assert {answer.url.path.split("/")[-2] for answer in answers} == {"2"}
    assert (follower.follows_id, follower.handler, follower.verified) == (ticket.id, "team", True)
    assert desk.authors(follower.id) == ["system", "contact"]
    assert "went on in #2" in reader.get("portal/tickets/1/").text


def test_every_word_of_the_help_centre_and_the_portal_is_in_spanish():
    files = [*(ROOT / "templates/help").rglob("*.html"), *(ROOT / "web/chat").glob("[hp]*/*.py")]
    source = re.sub(r"{{ (\w+) }}", r"%(\1)s", "".join(file.read_text() for file in files))
    marked = {text for _, text in re.findall(r"""(?:\b_\(|{% translate )(["'])(.+?)\1""", source)}
    marked |= set(re.findall(r"{% blocktranslate (?!count)[^%]*%}(.+?){% end", source))
    spanish = gettext.translation("django", ROOT / "config/locale", ["es"])

    assert len(marked) > 50
    assert [text for text in marked if spanish.gettext(text) == text] == ["No"]


@pytest.mark.browser
def test_a_customer_signs_in_reads_a_reply_and_answers_in_spanish_on_a_phone(desk, new_page):
    ticket, sent = desk.open_ticket("Zumbido"), len(mail.outbox)
    desk.as_teammate(services.reply, ticket.id, "Prueba el **cable**.")
    page = new_page(locale="es-PE", viewport={"width": 375, "height": 700})
    page.goto(f"{desk.site}/w/{desk.slug}/portal/")
    page.locator("#email").fill(ANA)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Revisa tu correo")).to_be_visible()

    page.goto(mailed_link(ANA, after=sent))
    page.get_by_role("button", name="Continuar").click()
    page.get_by_role("link", name="Zumbido").click()
    page.get_by_label("Tu respuesta").fill("Ya funciona.")
    page.locator("[type=file]").set_input_files({"name": "foto.png", "mimeType": "image/png", "buffer": picture()})
    expect(page.get_by_role("button", name="Quitar foto.png")).to_be_visible()
    page.get_by_role("button", name="Enviar").click()
    expect(page.get_by_alt_text("foto.png")).to_have_js_property("naturalWidth", 40)
    expect(page.locator(".thread > li")).to_have_count(3)
    assert serious_faults(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.get_by_role("button", name="Cerrar sesión").click()
    expect(page.locator("#email")).to_be_visible()
