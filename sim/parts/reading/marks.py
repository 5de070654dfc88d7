"""The marks for a square and for a gap, and telling a remark from a row with a slip in it."""

import re
from functools import lru_cache

SQUARES = "#xX1■"
GAPS = ".-_0□"
RARE_SQUARES = "*oO@+"  # also rules, bullets or gaps, so they are squares only where nothing else is
HOW = "Draw squares as x or #, and gaps as dots, like xxx/.x."

_COLOURED = "🟥🟧🟨🟩🟦🟪🟫"
_SQUARE_WORDS = ("true", "wahr", "vrai", "yes", "ja")
_GAP_WORDS = ("", "false", "falsch", "faux", "no", "nein", "nan", "na", "<na>", "none", "null")
# What word processors, phones and spreadsheets put in place of the plain marks.
_LOOKALIKES = str.maketrans(
    dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\u200b\ufeff\ufe0e\ufe0f", "")
    | dict.fromkeys("–−", "-")
    | dict.fromkeys("·．", ".")  # noqa: RUF001
    | dict.fromkeys("×✕✖✗✘❌✓✔✅☒☑ｘＸхХ", "x")  # noqa: RUF001
    | dict.fromkeys("█▓▇▉▪◼◾⬛●⚫" + _COLOURED, "■")
    | dict.fromkeys("░▫◻◽⬜○⚪☐", "□")
    | dict.fromkeys("│┃║", "|")
    | dict.fromkeys("“”„", '"')
    | {"…": "...", "＃": "#", "，": ",", "／": "/", "１": "1", "０": "0"}  # noqa: RUF001
)


def plain_marks(text: str) -> str:
    if any(square in text for square in _COLOURED):
        text = text.replace("⬛", "□")  # beside coloured squares, the black ones are the background
    return text.translate(_LOOKALIKES)


@lru_cache(maxsize=1024)
def cell_value(cell: str, squares: str = SQUARES) -> bool | None:
    """Whether a whole cell, such as `x`, `0.0` or `TRUE`, is a square. None if it is no mark at all."""
    if len(cell) == 1 and cell in squares + GAPS:
        return cell in squares
    number = re.fullmatch(r"([01])(?:[.,]0*+)?(?:[eE][-+]?0+)?", cell)
    if number:
        return number[1] == "1"
    if cell.lower() in _SQUARE_WORDS + _GAP_WORDS:
        return cell.lower() in _SQUARE_WORDS
    return None


def drawn(cell: str, squares: str = SQUARES) -> str:
    """A cell as one character of a picture."""
    return "#" if cell_value(cell, squares) else {"": " ", "0": "0"}.get(cell[:1], ".")


def is_words(text: str) -> bool:
    """Whether text that is not all marks is a title or a remark, and not a row with a slip in it."""
    letters = {letter for letter in text.casefold() if letter.isalpha()} - {"x"}
    if not letters:
        return re.fullmatch(r"\(?\d+ ?x ?\d+\)?", text.strip()) is not None  # a size
    signs = re.sub(r"[\s,;/|]", "", text)
    mostly_marks = 2 * sum(sign in SQUARES + GAPS for sign in signs) > len(signs)
    if mostly_marks and not re.search(r"[^\W\d_xXoO]{2}", text):
        return re.fullmatch(r"[A-NP-WYZ]\d?[ -]?\d+", text.strip()) is not None  # a name such as B1 or J1-01
    return len(letters) > 1 or (letters != {"o"} and not text.islower())


def is_number(text: str) -> bool:
    """Whether text is a board's number or a date, such as `7`, `#2`, `3.` or `25/12/2026`."""
    return re.fullmatch(r"(?:#+ ?|\()?\d{1,4}[.):]?|\d{1,4}[-./]\d\d?[-./]\d{2,4}", text.strip()) is not None
