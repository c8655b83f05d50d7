"""A customer's socket. The model answers at once, so a turn's time is all ours."""

from collections.abc import Callable
from contextlib import closing
from functools import partial

from benchmarks.sizes.jobs import Job, Runs, sample, words
from benchmarks.sizes.sites import Site
from tests.support.chat import Chat
from tests.support.model import Reply, Request


def _replay(site: Site) -> Runs:
    def replay() -> None:
        # The tests' own wait looks through all its unread frames for each one that comes.
        with closing(Chat(site.install.url, token, hello=False)) as chat:
            chat.push(type="hello", token=token, after=0)
            while chat.receive()["type"] != "ready":
                pass
            assert len(chat.of_type("message")) >= site.size("messages")

    token = site.token_of(site.made["chats"][0])
    while True:
        yield replay


def _catch_up(site: Site) -> Runs:
    def reconnect() -> None:
        with closing(Chat(site.install.url, token, after=site.size("messages") - 10)) as chat:
            assert len(chat.of_type("message")) == 10

    token = site.token_of(site.made["chats"][0])
    while True:
        yield reconnect


def _hand_off(site: Site) -> Runs:
    def ask_for_a_person(chat: Chat) -> None:
        chat.push(type="hand_off")
        chat.wait_for("handler", handler="team")

    while True:
        with closing(site.desk.chat()) as chat:
            yield partial(ask_for_a_person, chat)


def _turn(customer: str, call: Callable[[Site], tuple[str, dict]] | None, wanted: str, site: Site) -> Runs:
    """The model answers only if it has been sent what is `wanted`."""

    def reply(request: Request) -> Reply:
        if call and request.roles[-1] != "tool":
            return Reply(calls=[call(site)])
        sent = request.last if call else str(request.tool_names)
        return Reply(sample("answer", 30) if wanted in sent else f"I was sent no {wanted}.")

    site.model.always(reply)
    while True:
        with closing(site.desk.chat(customer)) as chat:
            yield partial(_ask, chat)


def _first_turn_of_a_long_chat(site: Site) -> Runs:
    """As after an import, or when the team hands it back: the agent has no memory of it."""
    site.model.always(sample("answer", 30))
    for conversation in site.made["chats"][1:]:
        with closing(_at_the_end_of(site, conversation)) as chat:
            yield partial(_ask, chat)


def _later_turn_of_a_long_chat(site: Site) -> Runs:
    site.model.always(sample("answer", 30))
    with closing(_at_the_end_of(site, site.made["chats"][0])) as chat:
        while True:
            yield partial(_ask, chat)


def _at_the_end_of(site: Site, conversation: str) -> Chat:
    chat = Chat(site.install.url, site.token_of(conversation), after=site.size("messages"))
    chat.forget_unread()
    return chat


def _ask(chat: Chat) -> None:
    chat.send(words(12))
    chat.wait_for("message", author="contact")
    answer = chat.wait_for("message", 60)["text"]
    assert "answersample" in answer, answer


def _search(site: Site) -> tuple[str, dict]:
    return "search_help_center", {"query": site.made["title"]}


JOBS = (
    Job("replaying a chat", "messages", _replay),
    Job("catching up on its last 10", "messages", _catch_up),
    Job("asking for a person", "members", _hand_off),
    Job("a turn", "tools", partial(_turn, "customer0", None, "toolsample")),
    Job("a turn that searches articles", "articles", partial(_turn, "customer1", _search, "passage")),
    Job(
        "a turn that lists tickets",
        "tickets of one customer",
        partial(_turn, "regular0", lambda _: ("find_my_tickets", {}), "not_listed"),
    ),
    Job("the agent's first turn in a long chat", "messages", _first_turn_of_a_long_chat),
    Job("a later turn in a long chat", "messages", _later_turn_of_a_long_chat),
)
