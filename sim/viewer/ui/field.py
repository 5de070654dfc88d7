"""A line of text that is being typed."""

from typing import Literal

Edit = Literal["left", "right", "home", "end", "backspace", "delete"]


class Field:
    """Typing goes in before the letter numbered `caret`, or replaces the whole text if that is `selected`."""

    def __init__(self, text: str = "", limit: int = 100, selected: bool = False) -> None:
        self.text, self.limit, self.selected = text, limit, selected
        self._after = 0  # letters after the caret; counted from the end, so that a new `text` keeps it there

    @property
    def caret(self) -> int:
        return max(len(self.text) - self._after, 0)

    @caret.setter
    def caret(self, letter: int) -> None:
        self._after = len(self.text) - min(max(letter, 0), len(self.text))

    def type(self, letters: str) -> None:
        if self.selected:
            self._clear()
        room, caret = max(self.limit - len(self.text), 0), self.caret
        self.text = self.text[:caret] + letters[:room] + self.text[caret:]

    def edit(self, key: Edit) -> None:
        """What the keys that type no letter do."""
        caret, end = self.caret, len(self.text)
        if self.selected and key in ("backspace", "delete"):
            self._clear()
        elif self.selected:
            self.caret, self.selected = 0 if key in ("left", "home") else end, False
        elif key == "backspace":
            self.text = self.text[: max(caret - 1, 0)] + self.text[caret:]
        elif key == "delete":
            self.text = self.text[:caret] + self.text[caret + 1 :]
            self.caret = caret
        else:
            self.caret = {"left": caret - 1, "right": caret + 1, "home": 0, "end": end}[key]

    def _clear(self) -> None:
        self.text, self.selected, self._after = "", False, 0
