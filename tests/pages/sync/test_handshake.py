"""The session's end of a channel accepts each message once, and none that is out of date."""

from metabounds.pages.sync.handshake import Channel


def message(number, sender="a", seen=None):
    return {"sender": sender, "number": number, "seen": seen, "body": {"n": number}}


def test_a_doubled_or_overtaken_message_is_ignored():
    channel = Channel()
    bodies = [channel.accept(message(number)) for number in (1, 1, 3, 2, 4)]
    assert bodies == [{"n": 1}, None, {"n": 3}, None, {"n": 4}]
    assert channel.header() == {"sender": "a", "number": 4, "request": None}


def test_a_new_sender_counts_from_one_again():
    channel = Channel()
    channel.accept(message(7))
    assert channel.accept(message(1, sender="b")) == {"n": 1}


def test_a_request_stands_until_a_message_that_has_seen_it_arrives():
    channel = Channel()
    channel.ask({"text": "first"})
    replaced = channel.header()["request"]["id"]
    channel.ask({"text": "second"})
    assert channel.accept(message(1)) is None
    assert channel.accept(message(2, seen=replaced)) is None
    header = channel.header()
    assert (header["number"], header["request"]["body"]) == (0, {"text": "second"})
    assert channel.accept(message(3, seen=header["request"]["id"])) == {"n": 3}
    assert not channel.is_waiting
