import json
import uuid

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from tests.support.chat import new_token
from tickets import live, removal, services
from tickets.models import Message, Ticket


@pytest.fixture
def chat(other_desk):
    """With the team, so that no agent answers."""
    chat = other_desk.chat()
    chat.push(type="hand_off")
    chat.wait_for("message", author="system")
    return chat


def texts(chat):
    return [frame["text"] for frame in chat.of_type("message") if frame["author"] != "system"]


def test_sending_the_same_id_again_stores_nothing_new(other_desk, chat):
    first = chat.send("Hello")
    again = other_desk.connect(chat.token).send("Hello", id=first["id"])

    assert again == first
    assert len(other_desk.rows(Message, author="contact")) == 1


def test_ones_own_message_comes_once_after_its_ack_and_as_a_replay_gives_it(other_desk, chat):
    chat.send("Hello")
    other_desk.as_teammate(services.reply, chat.ticket_id, "Here")
    chat.wait_for("message", author="member")
    replayed = other_desk.connect(chat.token)

    assert chat.of_type("message") == replayed.of_type("message")
    assert chat.frames.index(chat.of_type("ack")[0]) < chat.frames.index(chat.of_type("message")[1])


def test_an_open_socket_is_ended_when_its_conversation_is_deleted(other_desk, chat):
    with other_desk.inside():
        removal.delete(list(Ticket.objects.select_for_update()))

    assert chat.wait_for("error")["code"] == "bad_token"


def test_another_conversations_id_does_not_swallow_a_message(other_desk, chat):
    other_desk.chat().send("Mine", id=chat.send("Theirs")["id"])

    assert len(other_desk.rows(Message, author="contact")) == 2


def test_a_reconnection_replays_just_what_was_missed(other_desk, chat):
    chat.send("Hello")
    chat.wait_for("message", author="contact")
    chat.close()
    other_desk.as_teammate(services.add_note, chat.ticket_id, "A private note")
    other_desk.as_teammate(services.reply, chat.ticket_id, "Sent while you slept")
    back = other_desk.connect(chat.token, after=chat.cursor)

    assert [frame["type"] for frame in back.frames] == ["message", "ready"]
    assert (back.frames[0]["text"], back.frames[0]["name"]) == ("Sent while you slept", "Sample Teammate")
    assert texts(other_desk.connect(chat.token)) == ["Hello", "Sent while you slept"]


def test_a_cursor_past_the_head_hides_nothing_new(other_desk, chat):
    ahead = other_desk.connect(chat.token, after=10**20)
    chat.send("Hello")

    assert ahead.wait_for("message")["text"] == "Hello"


def test_a_long_history_is_replayed_whole_and_in_order(other_desk, chat, monkeypatch):
    monkeypatch.setattr("web.chat.frames._PAGE", 4)
    for number in range(10):
        chat.send(str(number))

    assert texts(other_desk.connect(chat.token)) == [str(number) for number in range(10)]


def test_a_replay_goes_on_past_a_page_of_private_notes(other_desk, chat, monkeypatch):
    monkeypatch.setattr("web.chat.frames._PAGE", 2)
    chat.send("Before")
    for _ in range(4):
        other_desk.as_teammate(services.add_note, chat.ticket_id, "Hush")
    chat.send("After")

    assert texts(other_desk.connect(chat.token)) == ["Before", "After"]


def test_a_reply_arrives_even_if_its_wake_up_is_lost(other_desk, chat, monkeypatch):
    chat.send("Hello")
    chat.wait_for("message", author="contact")
    monkeypatch.setattr(live, "publish", lambda topics, note: None)
    other_desk.as_teammate(services.reply, chat.ticket_id, "Here anyway")

    assert chat.wait_for("message", author="member")["text"] == "Here anyway"


def test_two_tabs_first_messages_make_one_ticket(other_desk):
    token = new_token(other_desk.site, other_desk.slug)
    tabs = [other_desk.connect(token) for _ in range(4)]
    for tab in tabs:
        tab.push(type="send", id=str(uuid.uuid4()), text="Hello")

    assert len({tab.wait_for("ack")["ticket"] for tab in tabs}) == len(other_desk.rows(Ticket)) == 1


def test_history_runs_on_across_a_closed_ticket_and_its_follower(other_desk, chat):
    first = chat.send("Before")["ticket"]
    other_desk.as_teammate(services.set_status, first, "closed")
    second = chat.send("After")["ticket"]
    other_desk.wait_until_idle()
    for _ in range(9):
        other_desk.as_teammate(services.add_note, first, "A late note")
    other_desk.as_teammate(services.reply, second, "A reply")
    chat.wait_for("message", author="member")

    assert first != second
    assert texts(chat) == texts(other_desk.connect(chat.token)) == ["Before", "After", "A reply"]


def test_the_chat_is_told_that_a_closed_tickets_follower_is_the_agents_again(desk, model):
    chat = desk.chat()
    chat.push(type="hand_off")
    desk.as_teammate(services.set_status, chat.send("Before")["ticket"], "closed")
    held = model.holds("Hello again.")
    chat.send("After")
    chat.wait_for("handler", handler="ai")
    chat.wait_for("delta")
    held.release()

    assert desk.connect(chat.token).ready["handler"] == "ai"


def send(**fields):
    return json.dumps({"type": "send", "id": str(uuid.uuid4()), "text": "Hello", **fields})


@pytest.mark.parametrize(
    ("frame", "code", "cause"),
    [
        ("{not json", "bad_frame", "not valid JSON"),
        ("[" * 100_000, "bad_frame", "not valid JSON"),
        ("[1]", "bad_frame", "object"),
        (b"\x00\x01", "bad_frame", "binary"),
        ('{"type": "shout"}', "invalid", "type must be one of"),
        ('{"type": ["send"]}', "invalid", "type must be one of"),
        (send(id="7"), "invalid", "UUID"),
        (send(id=None), "invalid", "UUID"),
        (send(text=7), "invalid", "must be text"),
        (send(text=" \n"), "empty", "empty"),
        (send(text="a\x00b"), "bad_character", "NUL"),
        (send(text="a\ud800"), "bad_character", "surrogate"),
        (send(text="a" * 16_001), "too_long", "16,000"),
        (send(text="a" * 3_000_000), "too_long", "16,000"),
        ('{"type": "decide", "action": {}, "decision": "approve"}', "invalid", "UUID"),
        (json.dumps({"type": "decide", "action": str(uuid.uuid4()), "decision": "yes"}), "invalid", "approve, reject"),
        ('{"type": "email", "email": "nobody"}', "invalid", "not an email"),
        ('{"type": "hello", "token": "again"}', "already_greeted", "already"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_frame_gets_its_cause_and_the_connection_still_works(other_desk, chat, frame, code, cause):
    chat.socket.send(frame)
    error = chat.wait_for("error")
    chat.send("😀" * 16_000)

    assert (error["code"], cause in error["detail"]) == (code, True)
    assert [message.text for message in other_desk.rows(Message, author="contact")] == ["😀" * 16_000]


@pytest.mark.parametrize(
    ("sent", "code", "cause", "closing"),
    [
        (Frame(Opcode.TEXT, b"a" * 20 * 2**20), "too_long", "16,000", 1009),
        (Frame(Opcode.TEXT, b"\xff"), "bad_frame", "UTF-8", 1007),
        (Frame(Opcode.CONT, b"{}"), "bad_frame", "continuation", 1002),
    ],
    ids=["huge", "not text", "out of turn"],
)
def test_a_frame_that_ends_the_socket_gets_its_cause(other_desk, chat, no_errors_logged, sent, code, cause, closing):
    # The client's own reader would hang up while the rest is still being written.
    with chat.socket.protocol_mutex:
        chat.socket.socket.sendall(sent.serialize(mask=True))
    error = chat.wait_for("error")
    with pytest.raises(ConnectionClosed) as closed:
        chat.wait_for("pong")
    other_desk.connect(chat.token).send("Hello")
    no_errors_logged[:] = [logged for logged in no_errors_logged if not logged.startswith("Invalid UTF-8")]

    assert (error["code"], cause in error["detail"], closed.value.rcvd.code) == (code, True, closing)
    assert [message.text for message in other_desk.rows(Message, author="contact")] == ["Hello"]


def test_a_bad_hello_can_be_followed_by_a_good_one(other_desk, chat):
    fresh = other_desk.connect(None, hello=False)
    fresh.push(type="hand_off")
    assert fresh.wait_for("error")["code"] == "hello_first"
    forged = chat.token[:-4] + "0000"
    for token in (None, 7, "\x00", forged, other_desk.api_key, str(other_desk.rows(Ticket)[0].id)):
        fresh.push(type="hello", token=token)
        assert fresh.wait_for("error")["code"] == "bad_token"
    fresh.push(type="hello", token=chat.token, after=-1)
    assert fresh.wait_for("error")["field"] == "after"

    assert not fresh.of_type("message")
    fresh.push(type="hello", token=chat.token)
    assert fresh.wait_for("ready")["handler"] == "team"


def test_the_21st_message_in_a_minute_is_refused_but_a_resend_is_not(other_desk, chat, settings):
    settings.RATE_LIMIT_FACTOR = 1
    acks = [chat.send(str(number)) for number in range(20)]
    chat.socket.send(send())
    error = chat.wait_for("error")

    assert (error["code"], "20 messages a minute" in error["detail"]) == ("rate_limited", True)
    assert 0 < error["retry_after"] <= 60
    assert chat.send("0", id=acks[0]["id"]) == acks[0]
