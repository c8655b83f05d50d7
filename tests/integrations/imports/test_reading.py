import io
import json
from datetime import datetime

import openpyxl
import pytest

from integrations.imports import columns
from integrations.imports.reading import Unreadable, files
from tests.support.imports import as_csv, as_lines

HEADER = ["Subject", "Email", "Description"]
ROWS = [["Facturación", "ana@customer.example", 'Uno, dos;\n"tres" 5 €'], ["Late", "bo@customer.example", "Hi"]]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
CLEAN = as_csv(HEADER, *ROWS)


def read(content, encoding=""):
    content = content.encode() if isinstance(content, str) else content
    return list(files.rows_of(io.BytesIO(content), "tickets", encoding)[1])


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


SAVED = {
    "semicolons": as_csv(HEADER, *ROWS, delimiter=";"),
    "tabs in UTF-16": as_csv(HEADER, *ROWS, delimiter="\t").encode("utf-16"),
    "big-endian UTF-16": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.encode("cp1252"),
    "old Mac": CLEAN.replace("\r\n", "\r"),
    "a title": "Tickets, March\n\nName,Export\n" + CLEAN,
    "a line for Excel": "sep=;\n" + as_csv(HEADER, *ROWS, delimiter=";"),
    "empty rows": as_csv(HEADER, [], ROWS[0], ["", " ", ""], HEADER, ROWS[1], ["", "", ""]),
    "a code block": f"```csv\n{CLEAN}```\n",
    "JSON Lines": as_lines(*RECORDS).encode("utf-8-sig"),
    "a JSON list": json.dumps(RECORDS, indent=2).encode("utf-16"),
    "an API's page": json.dumps({"count": 2, "tickets": RECORDS}),
}


def test_a_file_gives_the_same_rows_however_it_was_saved():
    assert {way: [row.cells for row in read(content)] for way, content in SAVED.items()} == dict.fromkeys(
        SAVED, RECORDS
    )


def test_the_encoding_shows_however_late_the_first_accent_comes():
    late = as_csv(HEADER, *[ROWS[1]] * 5000, ROWS[0])

    assert read(late.encode("cp1252"))[-1].cells == read(late)[-1].cells == RECORDS[0]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Мария Иванова", "windows-1251"),
        ("Мария Иванова", "koi8-r"),
        ("Łukasz Wójcik", "windows-1250"),
        ("Jānis Ozols", "windows-1257"),
        ("José Peña", "macintosh"),
        ("王小明", "gb18030"),
    ],
)
def test_another_code_page_gets_a_question(name, encoding):
    content = f"Name\n{name}\n".encode(encoding)

    with pytest.raises(Unreadable, match=f"Which encoding .* may be {encoding}"):
        read(content)
    assert read(content, encoding)[0].cells == {"Name": name}


def test_a_workbooks_table_is_found_and_its_rows_keep_their_numbers():
    table = [[], [None, "Export"], [None, "Id", "Subject", "Date"], [None, 12.0, "Late", datetime(2024, 3, 5, 9)]]  # noqa: DTZ001

    (row,) = read(workbook(notes=[["Read me"]], data=table))

    assert (row.number, row.cells) == (4, {"Id": "12", "Subject": "Late", "Date": "2024-03-05 09:00:00"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('Subject,Email\n"Open,a@customer.example\nNext,b@customer.example\n', "Row 2 has a quote"),
        ('[{"subject": "a"}, {"subject": ', "broken after 1 records"),
        pytest.param('{\n"size": ' + "1" * 5000 + ', "tickets": []}', "broken after 0", id="digits"),
        ('{\n"subject": "\\ude00"}', "broken after 0 records"),
        pytest.param('[{"subject": ' + "[" * 2000, "nested too deeply", id="nesting"),
        (b"PK\x03\x04 and no more", "not a workbook"),
    ],
)
def test_a_file_whose_rows_cannot_be_told_apart_is_refused_whole(content, cause):
    with pytest.raises(Unreadable, match=cause):
        read(content)


def test_a_broken_line_or_a_surplus_cell_is_one_rows_fault():
    assert [bool(row.fault) for row in read('{"subject": \n{"subject": "a"}\n[1]\n')] == [True, False, True]
    assert [bool(row.fault) for row in read("Subject,Email\nOne, two,a@b.example\nA,a@b.example,\n")] == [True, False]


def test_columns_are_known_in_either_language_and_any_case():
    names = ["ASUNTO", "Correo electrónico", "requester.e-mail", "CreatedAt", "Fecha de creación ", "Colour"]

    fields = [columns.field_for("tickets", name) for name in names]

    assert fields == ["subject", "email", "email", "created_at", "created_at", ""]


def test_the_customers_columns_are_known_however_they_are_put_together():
    emails = ["Email del solicitante", "Correo usuario", "customer_mail", "Customer's e-mail address", "sender_email"]

    assert {columns.field_for(kind, name) for name in emails for kind in ("tickets", "contacts")} == {"email"}
    assert {columns.field_for("tickets", name) for name in ("Nombre cliente", "user_name", "De")} == {"name"}


def test_a_record_that_holds_a_list_is_not_taken_for_an_apis_page():
    records = [{"subject": "Late", "articles": [{"title": "Shipping"}]}, {"subject": "Lost"}]

    assert [row.cells for row in read(as_lines(*records))] == records
