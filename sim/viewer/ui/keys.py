"""The names of keys, which are the same on every keyboard layout."""

from typing import Any

_ALIASES = {
    "return": "enter",
    "equal": "plus",
    "add": "plus",
    "subtract": "minus",
    "lshift": "shift",
    "rshift": "shift",
}
# What an American keyboard has at each of X11's key codes, row by row.
_DIGIT_AT = dict(enumerate("123456789", start=10))
_LETTER_AT = {
    **dict(enumerate("qwertyuiop", start=24)),
    **dict(enumerate("asdfghjkl", start=38)),
    **dict(enumerate("zxcvbnm,.", start=52)),
}


def key_name(symbol: int) -> str:
    """pyglet's symbol as "a", "1", "space" or "left"."""
    from pyglet.window import key

    name = key.symbol_string(symbol).lower().removeprefix("num").lstrip("_")
    return _ALIASES.get(name, name)


def name_keys_by_place(native: Any) -> None:
    """On X11, name the row of digits, and letters that are not Latin, by their place on the keyboard.

    X11 names a key by what it types: & for a French keyboard's 1, and ы for a Russian one's S. Windows and
    macOS do not. What a key types into a field stays as it is.
    """
    from pyglet.window import key

    read = getattr(native, "_event_text_symbol", None)
    if read is None:
        return

    def read_by_place(event: Any) -> tuple[str | None, int]:
        text, symbol = read(event)
        place = event.xkey.keycode
        if place in _DIGIT_AT:
            symbol = ord(_DIGIT_AT[place])
        elif place in _LETTER_AT and symbol == key.user_key(place):
            symbol = ord(_LETTER_AT[place])
        return text, symbol

    native._event_text_symbol = read_by_place
