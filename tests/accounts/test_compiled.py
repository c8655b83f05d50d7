"""Compiled queries lean on Django's private names, so each form is compared with the stock queryset."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection, transaction
from django.db.models import F, Q

from accounts import tenancy
from accounts.compiled import AnyOf, compiled, now
from accounts.models import Widget
from tickets.models import Event, Ticket

FORMS = {
    "models": lambda ticket_id: Ticket.objects.select_for_update(no_key=True).filter(pk=ticket_id),
    "joined": lambda ticket_id: Event.objects.filter(ticket=ticket_id).select_related("message__member__user"),
    "dicts": lambda ticket_id: Event.objects.filter(ticket=ticket_id).values("data", "ticket", next=F("seq") + 1),
    "tuples": lambda ticket_id: Event.objects.filter(ticket=ticket_id).values_list("seq", "message__text"),
    "twice": lambda ticket_id: Ticket.objects.filter(Q(pk=ticket_id) | Q(follows=ticket_id)).values_list("pk"),
}


def contents(row):
    if not hasattr(row, "_state"):
        return row
    related = {name: contents(each) for name, each in row._state.fields_cache.items()}
    return vars(row) | {"_state": (row._state.db, row._state.adding, related)}


@pytest.mark.parametrize("form", FORMS)
def test_it_gives_the_querysets_rows_for_each_argument_and_on_any_thread(desk, form):
    rows, tickets = compiled(FORMS[form]), [desk.open_ticket(subject, body=subject) for subject in ("One", "Two")]

    def both(ticket):
        with desk.inside():
            found = [*map(contents, rows(str(ticket.id)))], [*map(contents, FORMS[form](ticket.id))]
        connection.close()
        return found

    with ThreadPoolExecutor(1) as thread:
        (one, stock_one), (two, stock_two) = both(tickets[0]), thread.submit(both, tickets[1]).result()
    assert (one, two) == (stock_one, stock_two)
    assert [] != one != two


def test_numbers_texts_and_times_vary_and_other_arguments_choose_the_query(desk):
    @compiled
    def subjects(number, subject, since, *, negated):
        found = Ticket.objects.filter(number__gte=number, created_at__gte=since)
        return (found.exclude if negated else found.filter)(subject=subject).values_list("subject", flat=True)

    began = desk.open_ticket("100%").created_at
    desk.open_ticket("Two")
    with desk.inside():
        assert subjects(1, "100%", began, negated=False) == ["100%"]
        assert subjects(1, "100%", began, negated=True) == ["Two"]
        assert subjects(10**30, "100%", began, negated=True) == []
        assert subjects(1, "100%", began + timedelta(days=1), negated=True) == []


def test_it_keeps_to_the_current_workspace_and_converts_each_row_afresh(desk, other_desk):
    secrets = compiled(lambda: Widget.objects.values_list("secret", flat=True))

    for each in (desk, other_desk):
        with each.inside():
            assert secrets() == [each.widget_secret]
    with pytest.raises(tenancy.NoWorkspace):
        secrets()


def test_an_argument_that_is_changed_on_its_way_is_refused(desk):
    with desk.inside(), pytest.raises(TypeError, match="unchanged"):
        compiled(lambda word: Ticket.objects.filter(subject__contains=word))("kettle")


def test_a_list_is_one_parameter_and_constants_stay_as_written(desk):
    subject = "100% o'k \\ %s"
    first, second = desk.open_ticket(subject), desk.open_ticket(subject)
    rows = compiled(lambda numbers: Ticket.objects.filter(AnyOf(F("number"), numbers), subject=subject))

    with desk.inside():
        assert [rows([]), rows([second.number, 2**40]), rows([first.number])] == [[], [second], [first]]


def test_the_time_is_read_at_each_run(desk):
    rows = compiled(lambda: Ticket.objects.filter(created_at__lte=now()))
    with desk.inside():
        assert rows() == []
        assert [desk.open_ticket()] == rows()


@pytest.mark.parametrize("is_on", [True, False])
def test_each_workspace_keeps_a_plan_of_its_own(desk, other_desk, settings, is_on):
    settings.PREPARED_STATEMENTS = is_on
    rows = compiled(lambda number: Ticket.objects.filter(number=number))
    for each in (desk, other_desk):
        ticket = each.open_ticket()
        with each.inside(), connection.cursor() as cursor:
            assert [rows(ticket.number) for _ in range(4)] == [[ticket]] * 4
            # As after each tool that only reads.
            with transaction.atomic():
                transaction.set_rollback(True)
            cursor.execute(
                "SELECT FROM pg_prepared_statements WHERE statement LIKE %s",
                [f'%"number" = $1 /* {tenancy.current()} */'],
            )
            assert cursor.rowcount == is_on


@pytest.mark.parametrize("zone", ["UTC", "Asia/Kolkata", "America/Lima"])
def test_moments_come_back_exactly_whatever_the_sessions_zone(desk, zone):
    moments = [datetime(year, 2, 3, 4, 5, 6, part, UTC) for year in (2, 1871, 9000) for part in (0, 1, 120_000)]
    with tenancy.enter(desk.workspace.id), connection.cursor() as cursor:
        cursor.execute("SELECT set_config('TimeZone', %s, true)", [zone])
        cursor.execute("SELECT unnest(%s::timestamptz[])", [moments])

        assert [moment for (moment,) in cursor.fetchall()] == moments
