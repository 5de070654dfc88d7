"""What the headings of a score sheet mean, in English and in German."""

import re
from functools import lru_cache

from sim.support.spreadsheets import Cells

# A heading has one of a column's words, and else only fillers. Of two such headings, the earlier word wins.
_WORDS = {
    "height": "height heights höhe höhen hoehe turmhöhe turmhoehe",
    "player": "player players name names who spieler spielerin spielername builder wer vorname person "
    "child kid kind kinder teilnehmer teilnehmerin pupil student participant schüler schülerin schueler",
    "level": "level stufe schwierigkeitsstufe",
    "board": "board tafel legetafel",
    "edition": "edition",
    "base_ok": "base basis fundament sockel boden grundfläche",
    "collapsed": "collapsed fell fall collapse fallen falls toppled eingestürzt umgefallen umgekippt "
    "gefallen einsturz eingestuerzt",
    "hourglass": "hourglass sanduhr",
    "friction": "friction reibung",
    "unit": "unit units einheit",
}
_FILLERS = (
    "the of in is was did has it s how tower towers something anything over down ok okay correct right id "
    "name first played built sec seconds der die des ist war wie turm turms turmes etwas richtig korrekt "
    "stimmt spielers kindes schülers sekunden"
)
_IDLE = "round rounds runde nr no gems edelsteine date datum"
_UNITS = {
    "cm": "cm centimetre centimetres centimeter centimeters zentimeter zentimetern",
    "mm": "mm millimetre millimetres millimeter millimeters millimetern",
    "in": "inch inches zoll",
    "m": "m metres meters meter",
    "cubes": "cube cubes würfel würfeln",
}
_UNIT_OF = {word: unit for unit, words in _UNITS.items() for word in words.split()}
_YES_OR_NO = re.compile(r"\b(?:y|yes|j|ja|true|1|0) ?(?:/|or|oder) ?(?:n|no|nein|false|0|1)\b")


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", _YES_OR_NO.sub("", text.lower()))


def unit_in(text: str) -> str | None:
    """The unit that a heading or a cell names. Only as the last word does "in" mean inches."""
    words = words_of(text)
    return next(
        (_UNIT_OF[word] for word in words if word in _UNIT_OF), "in" if words[-1:] == ["in"] else None
    )


def unit_in_sentence(text: str) -> str | None:
    """In "20 mm cubes" or "I'm in", no unit is meant for the heights."""
    unit = unit_in(re.sub(r"(?i)\d ?[cm]m\W*(?:cubes?|würfel)?|\b(?:in|m)\b|\d cubes?", " ", text))
    return None if unit == "cubes" else unit


@lru_cache(maxsize=1024)
def _meaning(heading: str) -> tuple[tuple[int, int, int], str] | None:
    """A column's name after its rank, which begins with 0 unless it is a guess."""
    whole, unbracketed = words_of(heading), words_of(re.split(r"[(\[]", heading)[0])
    for guessed, words in enumerate((whole, unbracketed)):
        for name, spellings in _WORDS.items():
            own = spellings.split()
            known = {*own, *_FILLERS.split(), *(_UNIT_OF if name == "height" else ())}
            ranks = [own.index(word) for word in words if word in own]
            if ranks and (known.issuperset(words) or (guessed and name == "height")):
                length = -len(words) if name == "base_ok" else len(words)  # "base ok" says more than "base"
                return (guessed, min(ranks), length), name
    hints = set(whole) - set(_FILLERS.split())  # "Tower (cm)", or "How high?"
    is_height = hints and hints <= {"cm", "mm", "high", "tall", "hoch"}
    return ((2, 0, 0), "height") if is_height else None


def name_of(heading: str) -> str | None:
    """The column that a heading stands for beyond doubt."""
    meaning = _meaning(heading)
    return meaning[1] if meaning and not meaning[0][0] else None


def columns_of(row: Cells) -> dict[str, int]:
    """Where each column that we know is, if this row is the headings."""
    meant = [(meaning, place) for place, meaning in enumerate(map(_meaning, row)) if meaning]
    columns = {name: place for (_, name), place in sorted(meant, reverse=True)}
    return columns if "height" in columns else {}


def is_idle(heading: str) -> bool:
    """Whether a column is known to have no bearing on a fit."""
    return heading == "#" or (bool(heading) and set(words_of(heading)) <= set(_IDLE.split()))
