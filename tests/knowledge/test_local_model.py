"""The install's own model. Only the test of the default one downloads anything."""

import pytest
from aiohttp import web

from config.cli import weights as terminal
from knowledge import doors, gaps, tasks
from knowledge.embedding import weights
from tests.support.knowledge import hits, in_scope, status_of, titles, wait_until_indexed, write
from tests.support.waiting import on_another_thread, until

DEFAULT = "Xenova/all-MiniLM-L6-v2"


@pytest.fixture
def hub(backend, settings, tmp_path, monkeypatch):
    settings.MODELS_DIR = tmp_path
    monkeypatch.setenv("HF_ENDPOINT", backend.url)
    backend.answer = lambda request: web.Response(body=b"x" * 1000, status=404 if "config" in request.target else 200)
    return backend


def test_search_goes_by_words_while_the_weights_come_and_if_they_never_do(desk, hub, settings):
    settings.EMBEDDING_MODEL = "sample/model"
    hub.answer = lambda request: web.Response(status=503)
    hub.gate.clear()
    write(desk, "Refunds")
    until(lambda: hub.received)
    assert (status_of(desk).state, titles(desk, "refund")) == ("downloading", ["Refunds"])

    hub.gate.set()
    assert "503" in until(lambda: status_of(desk).error)
    assert (status_of(desk).state, titles(desk, "refund")) == ("failed", ["Refunds"])


def test_the_terminal_says_when_the_download_starts_and_ends(hub, settings, capsys):
    settings.EMBEDDING_MODEL = "sample/model"
    terminal.fetch()

    said = capsys.readouterr().err
    assert "Downloading sample/model" in said
    assert "by meaning too" in said


def test_weights_that_are_not_the_pinned_ones_are_refused(hub):
    weights.download(DEFAULT)

    assert "damaged" in weights.progress(DEFAULT).error


def test_a_model_is_not_kept_without_a_file_that_the_hub_only_put_off(hub):
    hub.answer = lambda request: web.Response(status=429 if "Pooling" in request.target else 200)
    weights.download("sample/model")

    assert "answered 429" in weights.progress("sample/model").error


def test_a_folder_with_no_usable_model_is_reported(desk, settings, tmp_path):
    settings.EMBEDDING_MODEL = str(tmp_path)
    assert "must hold tokenizer.json" in status_of(desk).error

    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("broken")
    write(desk, "Refunds")
    assert "could not be run" in until(lambda: status_of(desk).error)


def test_the_default_model_finds_other_words_and_gives_way_to_the_operators_next(desk, settings, tmp_path):
    weights.download(DEFAULT, wait=True)
    if error := weights.progress(DEFAULT).error:
        pytest.fail(error) if "damaged" in error else pytest.skip(error)
    settings.EMBEDDING_MODEL = DEFAULT
    write(desk, "Refunds", "We refund returned items to the card that you paid with, within five days.")
    write(desk, "Delivery times", "Parcels take three to five working days.")
    write(desk, "Resetting your password", "Choose Forgot password on the sign-in page.")
    wait_until_indexed(desk, 60)

    assert titles(desk, "How do I get my money back?") == ["Refunds"]
    assert hits(desk, "I forgot my password")[0].is_confident
    assert titles(desk, "Who won the World Cup?") == []
    for question in ("How do I delete my account?", "I want to close my account", "Are you hiring?"):
        in_scope(desk, gaps.record, question, None)
    with desk.inside():
        assert [gap.count for gap in gaps.ranked()] == [2, 1]

    (tmp_path / "model.onnx").symlink_to(weights.network_of(DEFAULT))
    (tmp_path / "tokenizer.json").symlink_to(weights.folder_of(DEFAULT) / "tokenizer.json")
    settings.EMBEDDING_MODEL = str(tmp_path)
    assert (status_of(desk).state, status_of(desk).serving) == ("indexing", DEFAULT)
    assert (desk.workspace.id,) in doors.unembedded_workspaces(str(tmp_path))
    on_another_thread(tasks.embed, str(desk.workspace.id))
    assert (status_of(desk).serving, titles(desk, "How do I get my money back?")) == (str(tmp_path), ["Refunds"])
