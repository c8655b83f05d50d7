from base64 import b64encode
from datetime import UTC, datetime

import pytest

from integrations.mail.reading import Address, Unreadable
from tests.integrations.mail.reading.writing import letter, opened, raw

RUSSIAN = "Здравствуйте, мой заказ до сих пор не пришёл. Подскажите, пожалуйста, где он находится."


@pytest.mark.parametrize(
    ("words", "codec", "label"),
    [
        (RUSSIAN, "koi8_r", "KOI8-R"),
        (RUSSIAN, "cp1251", "windows-1251"),
        (RUSSIAN, "koi8_r", ""),
        ("Где мой заказ?", "cp1251", ""),
        ("It’s £5 more than you said", "cp1252", ""),
        ("Gdzie jest moje zamówienie? Proszę o odpowiedź.", "cp1250", ""),
        ("Dobrý den, kdy přijde moje zboží?", "iso8859_2", ""),
        ("Siparişim hâlâ gelmedi, yardımcı olur musunuz?", "cp1254", ""),
        ("注文①が届きません", "cp932", "Shift_JIS"),
        ("注文が届きません", "iso2022_jp", "ISO-2022-JP"),
        ("订单還没到", "gbk", "GB2312"),
        ("주문이 안 왔어요", "cp949", "ks_c_5601-1987"),
        ("“Pagué” 20 €", "cp1252", "ISO-8859-1"),
        ("¿Cuándo llegará?", "cp1252", "utf-8"),
        ("¿Cuándo llegará?", "utf-8", "iso-8859-1"),
        ("¿Cuándo llegará?", "cp1252", "punycode"),
        ("¿Cuándo llegará?", "cp1252", ""),
        ("¿Cuándo llegará?", "cp850", "IBM850"),
        ("注文が届きません", "iso2022_jp", "us-ascii"),
        ("お世話になっております。注文した商品が、まだ届きません。", "cp932", ""),
        ("ana+shop@example.com ~/a\\b", "ascii", "utf-7"),
    ],
)
def test_text_and_raw_headers_are_read_whatever_their_label(words, codec, label):
    read = letter(words.encode(codec), Subject=words.encode(codec), Content_Type=f"text/plain; charset={label}")
    assert (read.text, read.subject) == (words, words)


@pytest.mark.parametrize(
    ("subject", "text", "codec"),
    [("España", "¿Cuándo llegará el pedido que hice ayer?", "cp1252"), ("Łódź", "Proszę o zwrot pieniędzy.", "cp1250")],
)
def test_a_short_unlabelled_subject_is_judged_with_the_text(subject, text, codec):
    assert letter(text.encode(codec), Subject=subject.encode(codec), Content_Type="text/plain").subject == subject


@pytest.mark.parametrize(
    ("written", "subject"),
    [("C:\\users Å 注文 =?utf-8?q?a=C3=B1o?=", "C:\\users Å 注文 año"), ("=?utf-8?b?a?=",) * 2, ("¿2+2=?",) * 2],
)
def test_what_is_not_an_encoded_word_stays_as_it_is(written, subject):
    assert letter(Subject=written).subject == subject


def test_encoded_words_are_joined_before_they_are_decoded():
    content = "Añadir".encode()
    halves = [f"=?UTF-8?B?{b64encode(half).decode()}?=" for half in (content[:2], content[2:])]
    assert (
        letter(Subject="Re: " + "\r\n ".join(halves) + " =?iso-8859-1?q?_m=E1s=0D=0A?= ya").subject
        == "Re: Añadir más ya"
    )


@pytest.mark.parametrize(
    ("written", "name", "email"),
    [
        ('"García, Ana" <Ana@Example.com>', "García, Ana", "ana@example.com"),
        ("García, Ana <ana@example.com>", "Ana", "ana@example.com"),
        ("ana@example.com (Ana)", "Ana", "ana@example.com"),
        ("boss@shop.example <ana@example.com>", "", "ana@example.com"),
        ('"Boss <boss@shop.example>" <ana@example.com>', "Boss <boss@shop.example>", "ana@example.com"),
        ("=?utf-8?q?Mu=C3=B1oz=2C_Ana?= <ana@example.com>", "Muñoz, Ana", "ana@example.com"),
        ("<ana@españa.example>", "", "ana@xn--espaa-rta.example"),
    ],
)
def test_the_sender_is_found(written, name, email):
    assert letter(From=written).sender == Address(name, email)


def test_a_bad_recipient_does_not_spoil_the_rest():
    read = letter(
        To="undisclosed-recipients:;", Cc="Team: a@example.com, <not valid>, B <b@example.com>; A@example.com"
    )
    assert (read.to, [one.email for one in read.cc]) == ([], ["a@example.com", "b@example.com"])


def test_ids_keep_their_case_and_lose_their_brackets():
    read = letter(Message_ID="Bare@host", In_Reply_To="<A@b> (Ana's mail)", References="<x@y>,<lo\r\n ng@z><x@y>")
    assert (read.message_id, read.in_reply_to, read.references) == ("Bare@host", ["A@b"], ["x@y", "long@z"])


def test_a_date_is_in_utc_or_absent():
    assert letter(Date="2 Jan 2026 10:00 -0500").date == datetime(2026, 1, 2, 15, tzinfo=UTC)
    assert letter(Date="31 Feb 2026 10:00 +0000").date is None


def test_a_saved_message_with_bare_line_feeds_and_nul_is_read():
    read = opened(b"From ana@example.com Fri Jan  2 10:00:00 2026\n" + raw("He\0llo\n>From me").replace(b"\r", b""))
    assert (read.sender.email, read.text) == ("ana@example.com", "Hello\n>From me")


def test_a_body_without_its_empty_line_is_read():
    assert opened(b"From: ana@example.com\nHello there\n\nBye").text == "Hello there\n\nBye"


@pytest.mark.parametrize(
    ("message", "cause"), [(b"", "not an email"), (b"%PDF-1.4\n", "not an email"), (raw(From="Ana"), "sender")]
)
def test_a_refusal_names_its_cause(message, cause):
    with pytest.raises(Unreadable, match=cause):
        opened(message)
