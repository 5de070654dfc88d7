"""The words on screen, in the player's language.

Texts are written in English and marked with `_` or `ngettext` at the moment when they are shown. Their
translations are the gettext catalogues `assets/locale/<language>/*.po`, which are read as they are, so
there is nothing to compile. The language is English until a window or a host calls `set_language`.
"""

import gettext
import io
import locale
import os
import plistlib
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from sim.support.errors import InputError
from sim.support.files import shipped

if TYPE_CHECKING:
    from polib import POFile

LANGUAGES = {"en": "English", "de": "Deutsch"}  # each under its own name
_DECIMAL_MARKS = {"en": ".", "de": ","}
_MAC_PREFERENCES = "Library/Preferences/.GlobalPreferences.plist"

_chosen = "en"
_for_now: ContextVar[str | None] = ContextVar("language", default=None)


def _(text: str, language: str | None = None) -> str:
    """`text` in the current language, or in the given one."""
    return _translations(language or current_language()).gettext(text) if text else text


def ngettext(one: str, many: str, number: float, language: str | None = None) -> str:
    """The form that suits `number`. A fraction takes the plural."""
    whole = int(number) if number == int(number) else 2
    return _translations(language or current_language()).ngettext(one, many, whole)


def pgettext(context: str, text: str, language: str | None = None) -> str:
    """For an English word with two meanings, such as "Turn". `context` says which is meant."""
    return _translations(language or current_language()).pgettext(context, text)


def N_(text: str) -> str:
    """Mark a text in a table or a constant, which `_` translates later."""
    return text


def decimal(number: float, places: int = 2) -> str:
    """Such as `12.5`, or in German `12,5`, without trailing zeros."""
    return f"{round(number, places):g}".replace(".", _DECIMAL_MARKS[current_language()])


def current_language() -> str:
    return _for_now.get() or _chosen


def set_language(language: str | None) -> None:
    """Speak this language from now on. With None or "", speak the system's."""
    global _chosen
    _chosen = _known(language) if language else system_language()


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Speak another language inside this block, in this thread or task alone."""
    token = _for_now.set(_known(language))
    try:
        yield
    finally:
        _for_now.reset(token)


def best_language(wishes: Iterable[str]) -> str:
    """The first language that we have among tags such as `de_AT.UTF-8` or `de-CH;q=0.8`, or else English."""
    for wish in wishes:
        code = re.split(r"[-_.@;]", wish.strip().lower())[0]
        if code in LANGUAGES:
            return code
    return "en"


def system_language() -> str:
    """The language that the user has set for their desktop or their shell."""
    return best_language([*_wished_in_environment(), *_wished_on_desktop()])


def catalogue(language: str) -> dict[str, str | list[str]]:
    """Every translation by its English text, for a web page. A plural has the list of its forms."""
    texts: dict[str, str | list[str]] = {}
    if _known(language) != "en":
        for entry in _merged(language):
            key = f"{entry.msgctxt}\x04{entry.msgid}" if entry.msgctxt else entry.msgid
            forms = [form for _index, form in sorted(entry.msgstr_plural.items())]
            texts[key] = forms or entry.msgstr
    return texts


def _known(language: str) -> str:
    if language not in LANGUAGES:
        raise InputError(f"there is no language {language[:20]!r}. Choose {' or '.join(LANGUAGES)}.")
    return language


def _wished_in_environment() -> list[str]:
    """As gettext has it: the list in LANGUAGE, and then the first of the other variables that is set."""
    wishes = os.environ.get("LANGUAGE", "").split(":")
    for name in ("LC_ALL", "LC_MESSAGES", "LANG"):
        if os.environ.get(name):
            return [*wishes, os.environ[name]]
    return wishes


def _wished_on_desktop() -> list[str]:
    """Windows and macOS set no variable for a program that is started from the desktop."""
    system: str = sys.platform
    if system == "win32":
        import ctypes

        number = ctypes.windll.kernel32.GetUserDefaultUILanguage()  # type: ignore[attr-defined, unused-ignore]
        return [locale.windows_locale.get(number, "")]
    if system == "darwin":
        try:
            preferences = plistlib.loads((Path.home() / _MAC_PREFERENCES).read_bytes())
        except (OSError, ValueError):
            return []
        return [str(tag) for tag in preferences.get("AppleLanguages", [])]
    return []


@cache
def _merged(language: str) -> "POFile":
    """The finished entries of all the language's catalogues."""
    import polib

    merged = polib.POFile()
    for path in sorted(shipped("assets", "locale", language).glob("*.po")):
        part = polib.pofile(path.read_text(encoding="utf-8"))
        merged.metadata |= part.metadata
        merged.extend(part.translated_entries())
    merged.metadata["Content-Type"] = "text/plain; charset=UTF-8"
    return merged


@cache
def _translations(language: str) -> gettext.NullTranslations:
    if _known(language) == "en":
        return gettext.NullTranslations()
    return gettext.GNUTranslations(io.BytesIO(_merged(language).to_binary()))
