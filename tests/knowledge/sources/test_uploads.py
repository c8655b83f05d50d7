import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from accounts import actors, background
from accounts.errors import Forbidden
from knowledge import drafts
from knowledge.index import chunks
from knowledge.models import Draft, Source, SourceItem
from knowledge.sources import leases, managing, tasks, uploads
from tests.knowledge.sources import samples
from tests.support.waiting import until


def test_each_bad_file_is_named_with_its_cause_and_the_rest_go_on(library, settings):
    settings.UPLOAD_BYTES = 2**20
    library.upload(
        {
            "scan.pdf": samples.pdf([]),
            "signed.pdf": samples.pdf([(11, "The terms follow, as they were signed.")], [], []),
            "prices.xlsx": b"PK",
            "huge.txt": b"a" * (2**20 + 1),
            "plazos_de_envío.TXT": "El envío tarda dos días en la península y una semana en las islas.".encode(
                "cp1252"
            ),
            "leave.docx": samples.docx(("Heading1", "Leave"), ("Normal", "Ask for it a week before the day.")),
        }
    )

    assert {title: each.language for title, each in library.articles.items()} == {
        "Plazos de envío": "es",
        "Leave": "en",
        "Signed": "en",
    }
    assert library.outcome("scan.pdf").startswith("failed: It is a scan")
    assert library.outcome("signed.pdf").startswith("added: Pages that are only pictures were left out: 2, 3.")
    assert library.outcome("prices.xlsx").startswith("failed: This kind of file cannot be read")
    assert library.outcome("huge.txt") == "failed: The file is over the limit of 1 MB."
    assert default_storage.listdir(f"{library.desk.workspace.id}/uploads") == ([], [])


def test_a_file_that_no_article_can_hold_fails_alone_and_leaves_the_earlier_text(library, monkeypatch):
    monkeypatch.setattr(chunks, "MOST_PASSAGES", 2)
    library.upload({"old.md": b"# Old\nShort."})
    many = b"# Old\n## A\n## B\n## C"
    library.upload({"old.md": many, "new.md": many, "next.md": b"# Next\nFine."})

    assert library.outcome("old.md") == library.outcome("new.md") == "failed: The body has over 2 sections."
    assert {title: each.body for title, each in library.articles.items()} == {"Old": "Short.", "Next": "Fine."}
    assert not library.desk.rows(Draft)


def test_a_file_of_the_same_name_updates_its_article_and_never_makes_it_public(library):
    library.upload({"returns.md": b"# Returns\n30 days."}, visibility="internal")
    library.upload({"Returns.MD": b"# Returns\n60 days."}, visibility="public")

    assert [(each.body, each.visibility) for each in library.articles.values()] == [("60 days.", "internal")]


def test_a_file_uploaded_again_as_internal_hides_an_article_that_was_edited_here(library):
    library.upload({"returns.md": b"# Returns\n30 days."})
    library.edit("Returns", "45 days.")
    library.upload({"returns.md": b"# Returns\n30 days."}, visibility="internal")

    assert [(each.body, each.visibility) for each in library.articles.values()] == [("45 days.", "internal")]


def test_a_file_that_is_not_to_be_published_waits_as_its_articles_draft(library):
    library.upload({"returns.md": b"# Returns\n30 days."})
    library.upload({"returns.md": b"# Returns\n60 days."}, publish=False)

    assert (library.articles["Returns"].body, library.desk.rows(Draft)[0].body) == ("30 days.", "60 days.")


def test_a_members_draft_is_kept_until_they_choose_the_files_text(library):
    library.upload({"returns.md": b"# Returns\n30 days."})
    library.do(drafts.save, library.articles["Returns"].id, {"body": "45 days."})
    library.upload({"returns.md": b"# Returns\n60 days."})
    assert (library.item("returns.md").state, library.desk.rows(Draft)[0].body) == ("held", "45 days.")

    library.do(managing.decide, library.item("returns.md").id, take_new_text=True)
    assert (library.articles["Returns"].body, library.desk.rows(Draft)) == ("60 days.", [])


def test_the_sweeper_goes_on_where_a_dead_worker_left_off(library, monkeypatch):
    desk = library.desk
    with monkeypatch.context() as redis_is_down, desk.inside():
        redis_is_down.setattr(background, "enqueue", lambda *arguments: None)
        for name in "abc":
            uploads.add(ContentFile(b"Text.", f"{name}.txt"), {}, by=actors.SYSTEM)
        leases.claim(library.source.id)
        SourceItem.objects.filter(name="a.txt").update(state="added")
        SourceItem.objects.filter(name="b.txt").update(attempts=3)
        Source.objects.update(due_at=timezone.now())
    tasks.sweep_sources()
    library.wait()

    assert list(library.articles) == ["C"]
    assert library.outcome("b.txt") == "failed: Reading it was interrupted 3 times."


def test_a_deleted_source_leaves_its_articles_or_takes_them_as_asked(library):
    library.upload({"returns.md": b"30 days."})
    library.do(managing.delete, library.source.id, with_articles=False)
    library.upload({"returns.md": b"30 days."})
    assert list(library.articles) == ["Returns"]

    library.do(managing.delete, library.source.id, with_articles=True)
    until(lambda: not library.desk.rows(Source))
    assert library.articles == {}


def test_a_viewer_cannot_upload(library):
    viewer = actors.of_member(library.desk.add_member("viewer"))
    with library.desk.inside(), pytest.raises(Forbidden):
        uploads.add(ContentFile(b"Text.", "a.txt"), {}, by=viewer)
