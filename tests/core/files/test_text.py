"""Bytes as text, in the encodings that editors and spreadsheets save."""

import pytest

from metabounds.core.files.documents import decoded_text

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", ["a b\n", "Zoë José\nJosé Ana\n", "task;m\r\nMüller €;3\r\n"])
def test_every_encoding_gives_the_same_text(text, encoding):
    assert decoded_text(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["", "é è\n", "甲 乙\n乙 丙\n", "c;½\r\n", "a b\x1b[0m\n"])
def test_short_utf_8_is_never_taken_for_another_encoding(text):
    assert decoded_text(text.encode()) == text


def test_any_bytes_give_text():
    assert decoded_text(b"a\x81,1\n\x1a").endswith(",1\n")
    assert decoded_text(b"\xef\xbb\xbfcaf\xe9") == "café"
