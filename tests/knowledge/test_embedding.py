"""Embedding, with a stand-in for a provider."""

from datetime import timedelta

import pytest
from aiohttp import web
from django.db import connection
from django.utils import timezone

from accounts import actors
from accounts.errors import Forbidden
from knowledge import doors, status, tasks
from knowledge.embedding import remote, spaces
from knowledge.index import corpus
from knowledge.models import Embedding, Space
from knowledge.retrieval import by_meaning
from tests.support import storage
from tests.support.backend import Backend
from tests.support.knowledge import change, hits, sent, status_of, titles, use_provider, wait_until_indexed, write
from tests.support.waiting import on_another_thread, until


@pytest.fixture
def refunds(desk, backend):
    use_provider(desk, backend, api_key="sk-embedding")
    article = write(desk, "Refunds", "## When\n\nIn five days.\n\n## Where\n\nTo the same card.")
    write(desk, "Delivery", "By post.")
    wait_until_indexed(desk)
    return article


def test_words_serve_until_the_vectors_are_there(desk, backend):
    backend.gate.clear()
    use_provider(desk, backend)
    article = write(desk, "Refunds", "In five days.")
    with desk.inside():
        assert status.unindexed([article]) == {article.id}
    assert (titles(desk, "refund"), titles(desk, "money"), status_of(desk).state) == (["Refunds"], [], "indexing")

    backend.gate.set()
    wait_until_indexed(desk)
    with desk.inside():
        assert not status.unindexed([article])
    assert titles(desk, "money") == ["Refunds"]


def test_only_changed_text_is_embedded_again_with_any_heading_that_is_its_own(desk, backend, refunds):
    backend.received.clear()
    long = "Ask. " * 200
    change(desk, refunds, visibility="internal")
    body = f"## Where\n\nTo the same card.\n\n## When\n\nIn six days.\n\n## How\n\n{long}\n\n{long}"
    change(desk, refunds, body=body)
    wait_until_indexed(desk)

    assert sent(backend) == ["Refunds\nWhen", f"Refunds\nHow\n{long}".strip(), "Refunds\nWhen\nIn six days."]
    assert (titles(desk, "money"), titles(desk, "money", internal=True)) == ([], ["Refunds"])


def test_the_old_model_serves_until_the_new_one_is_whole(desk, refunds):
    with Backend() as second:
        second.gate.clear()
        use_provider(desk, second, "wide")
        until(lambda: second.received)
        assert (titles(desk, "money"), status_of(desk).serving) == (["Refunds"], "sample")

        second.gate.set()
        wait_until_indexed(desk)
        assert (titles(desk, "money"), status_of(desk).serving) == (["Refunds"], "wide")
        assert [each for each in second.received if "authorization" in each.headers] == []
    until(lambda: len(desk.rows(Space)) == 1)
    assert len(desk.rows(Embedding)) == 3


def test_a_provider_gets_its_key_and_nothing_personal(desk, backend, refunds):
    contact = desk.open_ticket(email="zq@customer.example").contact
    with desk.inside():
        contact.name = "Xyloq Brrn"
        contact.save()
    write(desk, "Escalating", "Write to boss@team.example.")
    wait_until_indexed(desk)
    hits(desk, "refund 4111 1111 1111 1111 for xyloq", contact_id=contact.id)

    assert [each for each in ("boss@", "4111", "xyloq") if each in " ".join(sent(backend))] == []
    assert {each.headers["authorization"] for each in backend.received} == {"Bearer sk-embedding"}
    assert "sk-embedding" not in storage.contents(desk.workspace.id)


def test_a_silent_provider_leaves_search_to_words_and_is_reported(desk, backend, refunds, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(remote, "QUERY_SECONDS", 0.05)
        backend.gate.clear()
        assert titles(desk, "refund") == ["Refunds"]
    assert "in time" in status_of(desk).error

    backend.gate.set()
    assert (titles(desk, "money"), status_of(desk).state) == (["Refunds"], "ready")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda request: web.Response(status=401, text="Bad key sk-embedding"), "401: Bad key [key]"),
        ({"data": [{"embedding": "x"}]}, "not one vector for each text"),
        (lambda request: {"data": [{"embedding": [1, 2]} for _ in request.body["input"]]}, "2 dimensions"),
    ],
)
def test_a_failure_is_named_and_the_sweeper_tries_again(desk, backend, refunds, answer, cause):
    working, backend.answer = backend.answer, answer
    write(desk, "Pets")
    assert cause in until(lambda: status_of(desk).error)
    assert (desk.workspace.id,) not in doors.unembedded_workspaces("")

    backend.answer = working
    with desk.inside():
        Space.objects.update(busy_until=None)
    assert (desk.workspace.id,) in doors.unembedded_workspaces("")
    on_another_thread(tasks.embed, str(desk.workspace.id))
    assert titles(desk, "dog") == ["Pets"]


def test_the_guard_judges_the_address_at_each_call(desk, backend, settings):
    with desk.inside():
        use_provider(desk, backend)
        settings.OUTBOUND_ALLOW = []

    assert "private address" in until(lambda: status_of(desk).error)
    assert backend.received == []


def test_a_provider_with_small_limits_gets_what_fits(desk, backend, refunds):
    def strict(request):
        texts = request.body["input"]
        if max(map(len, texts)) > 500:
            return web.Response(status=500, text="input (596 tokens) is too large to process")
        return web.Response(status=413) if len(texts) > 2 else working(request)

    working, backend.answer = backend.answer, strict
    write(desk, "Rules", f"## Dog\n\n{'dog ' * 300}\n\n## Password\n\nReset it.")
    wait_until_indexed(desk)

    assert titles(desk, "pets") == titles(desk, "login") == ["Rules"]


def test_a_provider_is_left_alone_for_as_long_as_it_asks(desk, backend, refunds):
    backend.answer = lambda request: web.Response(status=429, headers={"Retry-After": "300"})
    write(desk, "Pets")
    until(lambda: status_of(desk).error)

    with desk.inside():
        assert spaces.serving().busy_until > timezone.now() + timedelta(seconds=200)


def test_only_an_admin_chooses_the_provider(desk):
    with desk.inside(), pytest.raises(Forbidden):
        spaces.set_provider(None, by=actors.of_member(desk.teammate))


def test_a_large_workspace_is_searched_through_the_graph_as_the_apps_role(desk, backend, monkeypatch):
    use_provider(desk, backend, "wide")
    write(desk, "Refunds")
    write(desk, "Filler", "\n\n".join(f"# Part {number}" for number in range(30)))
    wait_until_indexed(desk)
    monkeypatch.setattr(by_meaning, "EXACT_UP_TO", 0)
    assert titles(desk, "money") == ["Refunds"]

    with desk.inside():
        corpus.rows(by_meaning.THROUGH_THE_GRAPH, None)
        given = [spaces.serving().id, False, str([1] * 384), 20]
        plan = connection.connection.execute(f"EXPLAIN {by_meaning.NEAREST.format(column='sketch')}", given)
        assert "embedding_sketch" in str(plan.fetchall())
