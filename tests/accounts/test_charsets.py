import pytest

from accounts import charsets


@pytest.mark.parametrize("saved", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(saved):
    content = "Muñoz, 20 €".encode(saved)

    assert charsets.decoded(content) == "Muñoz, 20 €"
    assert content.decode(charsets.encoding_of(content)).removeprefix("\ufeff") == "Muñoz, 20 €"


@pytest.mark.parametrize("sample", [b"", b"name,email"])
def test_a_sample_that_tells_nothing_is_taken_for_utf_8(sample):
    assert (charsets.decoded(sample), charsets.encoding_of(sample)) == (sample.decode(), "utf-8")


@pytest.mark.parametrize(
    "around", ["> Thank you for your order.\n" * 10_000, "<tr><td>" * 200], ids=["quote", "markup"]
)
def test_an_encoding_is_detected_among_any_amount_of_ascii(around):
    words = "Здравствуйте, мой заказ не пришёл. Верните деньги."

    assert charsets.decoded(f"{around}{words}{around}".encode("cp1251")).replace(around, "") == words
