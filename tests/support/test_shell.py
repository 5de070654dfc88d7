import sys

import pytest

from sim.support.shell import quoted


@pytest.mark.parametrize(
    ("system", "word", "expected"),
    [
        ("linux", "/home/zoe/game.json", "/home/zoe/game.json"),
        ("darwin", "Application Support/$game.json", "'Application Support/$game.json'"),
        ("win32", r"C:\Users\Zoë\game-2.json", r"C:\Users\Zoë\game-2.json"),
        ("win32", r"C:\Users\Zoë O'Neil\game.json", '"C:\\Users\\Zoë O\'Neil\\game.json"'),
        ("win32", "a&b.json", '"a&b.json"'),
    ],
)
def test_a_word_is_quoted_for_the_system_s_own_shell(monkeypatch, system, word, expected):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        result = quoted(word)
    assert result == expected
