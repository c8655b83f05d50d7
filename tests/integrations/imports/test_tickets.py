import json
from datetime import UTC, datetime
from unittest import mock

import pytest

from accounts import actors, tenancy
from accounts.models import Contact, OutgoingMail
from integrations.imports import mapping, refused, services, staging, work
from integrations.imports.loading import ticket_storing
from tests.support.imports import as_csv, as_lines, counts, imported, tickets_of, unqueued, upload, worked
from tickets import events
from tickets.models import CustomField, Event, FieldValue, Ticket
from tickets.reports import catalogue, keeping
from tickets.reports.periods import Period
from tickets.reports.reading import Reading
from tickets.services import reply

HEADER = ["Asunto", "DESCRIPCIÓN", "Correo", "Nombre", "Estado", "Prioridad", "Fecha de creación", "Etiquetas"]
ANA = [
    "Facturación",
    "Me cobraron dos veces",
    "Ana@Customer.example",
    "Ana",
    "Resuelto",
    "Alta",
    "05/03/2021 09:30",
    "a, B",
]
BO = ["Envío", "我的包裹在哪里", "bo@customer.example", "Bo", "abierto", "", "25/03/2021", ""]
FILE = as_csv(HEADER, ANA, BO)


def at(day, hour=0, minute=0):
    return datetime(2021, 3, day, hour, minute, tzinfo=UTC)


@pytest.fixture
def small_batches():
    with mock.patch.dict(staging.ROWS_AT_ONCE, tickets=2):
        yield


def test_tickets_keep_their_dates_and_can_be_found(desk):
    run = imported(desk, FILE)

    assert (run.stage, counts(run)) == ("done", (2, 0, 0))
    assert tickets_of(desk)[0] == {
        "subject": "Facturación",
        "status": "resolved",
        "priority": "high",
        "channel": "email",
        "created_at": at(5, 9, 30),
        "customer": ("Ana", "ana@customer.example"),
        "tags": ["B", "a"],
        "messages": [("contact", False, "Me cobraron dos veces", at(5, 9, 30))],
    }
    for query, subject in {"facturacion": "Facturación", "的包裹": "Envío", "bo@customer.example": "Envío"}.items():
        assert [each["subject"] for each in desk.api("GET", "tickets/", params={"q": query}).json()["results"]] == [
            subject
        ]
    assert desk.open_ticket().number == 3


def test_no_subscriber_hears_of_an_import(desk):
    with mock.patch.object(events, "_subscribers") as subscribers:
        imported(desk, FILE)

    assert subscribers.mock_calls == []
    assert {event.is_imported for event in desk.rows(Event)} == {True}
    assert {ticket.handler for ticket in desk.rows(Ticket)} == {"team"}
    assert desk.rows(OutgoingMail) == []


def test_with_no_id_column_the_same_rows_add_nothing_however_they_are_saved(desk):
    imported(desk, FILE)
    before = tickets_of(desk)
    respelt = [*ANA[:6], "2021-03-05T04:30:00-05:00", ""]

    assert counts(imported(desk, as_csv(HEADER, BO, respelt, BO, delimiter=";").encode("utf-16"))) == (0, 3, 0)
    assert tickets_of(desk) == before


def test_an_import_that_dies_in_a_batch_goes_on_from_that_batch(desk, small_batches):
    run = upload(desk, as_csv(["subject", "email"], *([f"Case {n}", "ana@customer.example"] for n in range(5))))
    dying = mock.patch.object(ticket_storing.keeping, "rebuild", side_effect=[None, SystemExit])
    with dying, pytest.raises(SystemExit):
        worked(desk, run)
    assert len(desk.rows(Ticket)) == 2
    with tenancy.scope(desk.workspace.id):
        assert not work.for_a_while(run.id)
    with desk.inside():
        type(run).objects.update(due_at=run.created_at)

    assert counts(worked(desk, run)) == (5, 0, 0)
    assert [each["subject"] for each in tickets_of(desk)] == [f"Case {n}" for n in range(5)]


def test_an_ambiguous_date_stops_the_import_until_it_is_answered(desk):
    run = imported(desk, as_csv(HEADER, ANA))

    assert (run.stage, desk.rows(Ticket)) == ("failed", [])
    assert "05/03/2021 09:30 in row 2 is ambiguous" in run.error
    imported(desk, as_csv(HEADER, ANA), date_order="mdy", time_zone="America/Lima")
    assert desk.rows(Ticket)[0].created_at == datetime(2021, 5, 3, 14, 30, tzinfo=UTC)


def test_rows_that_share_an_id_are_one_ticket_and_the_dry_run_counts_as_the_import(desk, small_batches):
    content = as_csv(
        ["ticket id", "subject", "email", "message", "author", "private", "message date"],
        ["7", "Late", "ana@customer.example", "Where is it?", "", "", "2021-03-01"],
        ["8", "Other", "bo@customer.example", "Hello", "", "", "2021-03-01"],
        ["7.0", "", "", "Ask the carrier", desk.teammate.user.email, "yes", "2021-03-02"],
        ["9", "", "", "Whose is this?", "", "", ""],
        ["7", "Late", "ana@customer.example", "Tomorrow", "Agent", "", "2021-03-03"],
        ["7", "Late", "ana@customer.example", "Where is it?", "", "", "2021-03-01"],
    )
    run = imported(desk, content, attended=True)
    dry = worked(desk, unqueued(desk, services.rehearse, run.id, {}))
    assert (dry.stage, desk.rows(Ticket), desk.rows(Contact)) == ("ready", [], [])

    done = worked(desk, unqueued(desk, services.confirm, run.id))

    assert (counts(dry), dry.messages) == (counts(done), done.messages) == ((2, 1, 1), 4)
    assert tickets_of(desk)[0]["messages"] == [
        ("contact", False, "Where is it?", at(1)),
        ("member", True, "Ask the carrier", at(2)),
        ("member", False, "Tomorrow", at(3)),
    ]
    assert counts(imported(desk, content)) == (0, 5, 1)


def test_another_desks_ticket_with_the_same_id_is_another_ticket(desk):
    header = ["id", "subject", "email", "body"]
    imported(desk, as_csv(header, [1, "Help", "ana@customer.example", "Mine"]))

    assert counts(imported(desk, as_csv(header, [1, "Help", "bo@customer.example", "Another"]))) == (1, 0, 0)
    assert counts(imported(desk, as_csv(header, [1, "Retitled", "ana@customer.example", "Mine"]))) == (0, 1, 0)
    assert [len(each["messages"]) for each in tickets_of(desk)] == [1, 1]
    twice = as_csv(header, [2, "One", "cy@customer.example", "a"], [2, "Two", "cy@customer.example", "b"])
    assert counts(imported(desk, twice)) == (1, 0, 1)


def test_refused_rows_come_back_as_a_file_that_can_be_mended(desk):
    bad = [["=1+1", "x", "not an address", *BO[3:]], [*BO[:4], "perdido", *BO[5:]], [*BO[:6], "31/02/2021", ""]]
    run = imported(desk, as_csv(HEADER, ANA, *bad, ["", "", *BO[2:]], [*BO[:2], "", "", *BO[4:]]))
    with desk.inside():
        reasons, download = dict(refused.first(run, 9)), refused.as_file(run, by=actors.SYSTEM)
    file = b"".join(download.chunks).decode()

    assert (counts(run), list(reasons)) == ((1, 0, 5), [3, 4, 5, 6, 7])
    assert reasons[3] == "“not an address” in Correo: It is not an email address."
    assert ",'=1+1," in file
    assert counts(imported(desk, file.replace("not an address", "cy@customer.example"))) == (1, 0, 4)
    assert tickets_of(desk)[1]["subject"] == "=1+1"


def test_zendesks_tickets_are_recognised_with_their_users_and_comments(desk):
    users = [{"id": 11, "name": "Ana", "email": "ana@customer.example", "iana_time_zone": "UTC"}]
    users += [{"id": 12, "name": "Sample Teammate", "email": desk.teammate.user.email}]
    comments = [
        {
            "author_id": 11,
            "body": "It broke",
            "html_body": "<p>It broke</p>",
            "public": True,
            "created_at": "2021-03-01T00:00:00Z",
        },
        {"author_id": 12, "body": "Known fault", "public": False, "created_at": "2021-03-02T00:00:00Z"},
        {"author_id": 12, "body": "Mended", "public": True, "created_at": "2021-03-03T00:00:00Z"},
    ]
    ticket = {"id": 5, "subject": "Lamp", "description": "It broke", "status": "hold", "priority": None, "tags": ["x"]}
    ticket |= {"requester_id": 11, "submitter_id": 11, "via": {"channel": "web"}, "created_at": "2021-03-01T00:00:00Z"}
    imported(desk, as_lines(ticket))
    imported(desk, as_lines({"users": users}), "contacts")
    run = imported(desk, as_lines(ticket | {"comments": comments}))

    (found,) = tickets_of(desk)
    assert (run.desk, found["status"], found["customer"]) == ("zendesk", "waiting", ("Ana", "ana@customer.example"))
    assert [each[:3] for each in found["messages"]] == [
        ("contact", False, "It broke"),
        ("member", True, "Known fault"),
        ("member", False, "Mended"),
    ]


def test_zendesks_csv_gives_tags_assignees_custom_fields_and_the_time_it_was_solved(desk):
    with desk.inside():
        CustomField.objects.create(name="Kind of fault", kind="choice", options=["Late"])
    header = "Summation column,Id,Requester,Requester email,Assignee,Group,Subject,Tags,Status,"
    header += "Created at,Solved at,Kind of fault [list]"
    row = "1,5,Ana,ana@customer.example,Sample Teammate,Sales,Lamp,a b,Solved,2021-03-01 00:00,2021-03-02 00:00,late"
    run = imported(
        desk,
        f"{header}\n{row}\n",
    )

    assert (tickets_of(desk)[0]["tags"], desk.rows(Ticket)[0].assignee_id) == (["a", "b"], desk.teammate.id)
    assert (desk.rows(FieldValue)[0].text, run.notes) == ("Late", {"team": 1})
    assert [(each.created_at, each.data["to"]) for each in desk.rows(Event, kind="status")] == [(at(2), "resolved")]


def test_freshdesks_numbers_markup_and_conversations_are_recognised(desk):
    ticket = {"id": 3, "subject": "Lamp", "description": "<div>It <b>broke</b></div>", "status": 3, "priority": 4}
    ticket |= {
        "requester": {"email": "ana@customer.example"},
        "fr_escalated": False,
        "created_at": "2021-03-01T00:00:00Z",
    }
    note = {"id": 90, "ticket_id": 3, "body": "<div>Known</div>", "body_text": "Known", "private": True}
    imported(desk, as_lines(ticket))
    imported(desk, as_lines(note | {"incoming": False, "user_id": 4, "created_at": "2021-03-02T00:00:00Z"}))

    (found,) = tickets_of(desk)
    assert (found["status"], found["priority"]) == ("waiting", "urgent")
    assert found["messages"] == [("contact", False, "It broke", at(1)), ("member", True, "Known", at(2))]


def test_freshdesks_export_of_an_account_is_recognised_and_one_bad_body_costs_one_row(desk):
    notes = [
        {"body": "Known", "private": True, "incoming": False, "created_at": "2021-03-02T00:00:00Z"},
        {"note": {"body": "Any news?", "private": False, "incoming": True, "created_at": "2021-03-03T00:00:00Z"}},
    ]
    ticket = {"id": 9001, "display_id": 3, "subject": "Lamp", "description": "It broke", "status": 4, "notes": notes}
    ticket |= {"requester": {"email": "ana@customer.example"}, "responder_id": 4, "tags": [{"name": "lamps"}]}
    ticket |= {"created_at": "2021-03-01T00:00:00Z"}
    deep = ticket | {"display_id": 4, "description": "<div>" * 3000 + "</div>"}

    assert counts(imported(desk, json.dumps([{"helpdesk_ticket": each} for each in (ticket, deep)]))) == (1, 0, 1)
    (found,) = tickets_of(desk)
    assert (found["status"], found["tags"]) == ("resolved", ["lamps"])
    assert found["messages"] == [
        ("contact", False, "It broke", at(1)),
        ("member", True, "Known", at(2)),
        ("contact", False, "Any news?", at(3)),
    ]


def test_what_freshdesk_had_deleted_does_not_come_back(desk):
    notes = [{"body": "Meant for another customer", "private": False, "deleted": True}]
    ticket = {"subject": "Lamp", "description": "It broke", "status": 2, "responder_id": 4, "notes": notes}
    ticket |= {"requester": {"email": "ana@customer.example"}, "spam": False}
    tickets = [ticket | {"display_id": 1}, ticket | {"display_id": 2, "spam": True}]
    imported(desk, json.dumps([{"helpdesk_ticket": each} for each in tickets]))

    assert [(each["status"], len(each["messages"])) for each in tickets_of(desk)] == [("open", 1), ("closed", 1)]


def test_zendesks_description_does_not_publish_a_private_first_comment_and_missing_comments_are_counted(desk):
    opened = {"created_at": "2021-03-01T00:00:00Z"}
    note = {"body": "A **fraud**?", "plain_body": "A fraud?", "public": False} | opened
    ticket = {"subject": "Lamp", "description": note["body"], "email": "ana@customer.example", "submitter_id": 1}
    too_large = {"id": 2, "description": "It broke", "comments": [{"error": "MaximumCommentsSizeExceeded"}]}
    run = imported(desk, as_lines(ticket | opened | {"id": 1, "comments": [note]}, ticket | opened | too_large))

    assert (tickets_of(desk)[0]["messages"], run.notes) == ([("member", True, "A fraud?", at(1))], {"comments": 1})


def test_without_its_comments_a_zendesk_description_is_public_only_if_the_customer_wrote_it(desk):
    ticket = {"subject": "Lamp", "description": "Fraud?", "email": "ana@customer.example", "requester_id": 11}
    ways = [{"submitter_id": 11}, {"submitter_id": 5}, {"submitter": {"id": 5}}, {"is_public": False}]
    imported(desk, as_lines(*(ticket | way | {"id": number} for number, way in enumerate(ways, 1))))

    assert [each["messages"][0][:2] for each in tickets_of(desk)] == [("contact", False)] + [("member", True)] * 3


def test_attachments_that_are_left_out_are_counted(desk):
    comments = [{"body": "See these", "attachments": [{"file_name": "a.png"}, {"file_name": "b.png"}]}]
    ticket = {"subject": "Lamp", "email": "ana@customer.example", "attachments": [{"name": "c.pdf"}]}
    content = as_lines(ticket | {"comments": comments})

    assert [imported(desk, content).notes for _ in range(2)] == [{"attachment": 3}, {}]


def test_a_note_stays_private_however_the_file_marks_it(desk):
    marks = [{"private": "Sí"}, {"public": False}, {"type": "note"}, {"visibility": "Internal"}]
    notes = [{"text": f"Note {place}"} | mark for place, mark in enumerate(marks)]
    ticket = {"subject": "Lamp", "email": "ana@customer.example"}
    run = imported(desk, as_lines(ticket | {"messages": notes}, ticket | {"body": "Hm", "private": "perhaps"}))

    assert counts(run) == (1, 0, 1)
    assert [each[:2] for each in tickets_of(desk)[0]["messages"]] == [("member", True)] * 4


def test_imported_tickets_count_in_reports_and_go_on_as_any_other(desk):
    desk.open_ticket()
    with tenancy.scope(desk.workspace.id):
        # Counting is now past the dates that the import will bring.
        keeping.catch_up(60)
        imported(desk, FILE)
        keeping.catch_up(60)
    ticket = desk.rows(Ticket)[1]
    desk.as_teammate(reply, ticket.id, "It is on its way.")

    assert desk.authors(ticket.id) == ["contact", "member"]
    with desk.inside():
        period, figure = Period(at(1).date(), at(31).date(), UTC, "month"), catalogue.FIGURES["opened"]
        assert Reading([figure], period, {}, by=actors.SYSTEM).total(figure) == 2


def test_the_customer_is_put_together_from_all_of_their_columns(desk):
    rows = [["A", "Martina", "Martin", "martina@customer.example"], ["B", "Bo Li", "Li", "Bo <bo@customer.example>"]]

    imported(desk, as_csv(["Asunto", "Nombre", "Apellido", "Remitente"], *rows))

    customers = [each["customer"] for each in tickets_of(desk)]
    assert customers == [("Martina Martin", "martina@customer.example"), ("Bo Li", "bo@customer.example")]


def test_a_sender_column_can_hold_roles(desk):
    rows = [[1, "ana@customer.example", sender, f"By {sender}"] for sender in ("customer", "agent")]

    imported(desk, as_csv(["Id", "Email", "Sender", "Message"], *rows))

    (ticket,) = tickets_of(desk)
    assert (ticket["customer"][0], [each[0] for each in ticket["messages"]]) == ("", ["contact", "member"])


def test_a_custom_field_keeps_a_column_whose_name_is_also_one_for_the_subject(desk):
    with desk.inside():
        own = f"field:{CustomField.objects.create(name='Topic', kind='text').id}"

        assert mapping.recognised("tickets", ["Topic", "Subject"]) == [("Topic", own), ("Subject", "subject")]
        assert mapping.recognised("tickets", ["Topic"]) == [("Topic", "subject")]


def test_a_time_in_its_own_column_joins_its_date(desk):
    imported(
        desk, as_csv(["Fecha", "Hora", "Asunto", "Correo"], ["25/03/2024", "2:30 p. m.", "A", "a@customer.example"])
    )

    assert tickets_of(desk)[0]["created_at"] == datetime(2024, 3, 25, 14, 30, tzinfo=UTC)
