import ctypes
import plistlib
import string
import sys
import threading
from collections import defaultdict
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import read_po

import sim
from sim.support import language
from sim.support.errors import InputError
from sim.support.files import shipped
from sim.support.language import LANGUAGES, best_language, catalogue, set_language, speaking, system_language

FOREIGN = [code for code in LANGUAGES if code != "en"]


@cache
def marked_texts():
    """Where each (context, English text or pair of forms) is marked, in Python and in the page's modules."""
    methods = [("**.py", "python"), ("**.js", "javascript")]
    found = extract_from_dir(Path(sim.__file__).parent, methods, keywords=DEFAULT_KEYWORDS)
    return {(context, text): f"{file}:{line}" for file, line, text, _, context in found}


def entries(code):
    for path in sorted(shipped("assets", "locale", code).glob("*.po")):
        with path.open("rb") as file:
            yield from ((path.name, entry) for entry in read_po(file, abort_invalid=True) if entry.id)


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def fields(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name is not None}


@pytest.mark.parametrize("code", FOREIGN)
def test_every_marked_text_is_translated(code):
    done = {(e.context, forms(e.id)) for _, e in entries(code) if all(forms(e.string)) and not e.fuzzy}
    marked = marked_texts()
    missing = [
        f"{at}: {text!r}" for (context, text), at in marked.items() if (context, forms(text)) not in done
    ]
    assert not missing, "\n".join(missing)


@pytest.mark.parametrize("code", FOREIGN)
def test_a_translation_has_the_fields_of_its_text(code):
    for name, entry in entries(code):
        given = set().union(*map(fields, forms(entry.id)))
        assert all(fields(form) <= given for form in forms(entry.string)), (name, entry.id)
        assert fields(forms(entry.string)[-1]) == fields(forms(entry.id)[-1]), (name, entry.id)


@pytest.mark.parametrize("code", FOREIGN)
def test_the_catalogues_agree_with_one_another(code):
    translations = defaultdict(dict)
    for name, entry in entries(code):
        translations[entry.context, entry.id][entry.string] = name
    assert {key: found for key, found in translations.items() if len(found) > 1} == {}


@pytest.fixture
def two_catalogues(tmp_path, monkeypatch):
    (tmp_path / "a.po").write_text(
        'msgid "Back"\nmsgstr "Zurück"\n\nmsgctxt "a piece"\nmsgid "Turn"\nmsgstr "Drehen"\n',
        encoding="utf-8",
    )
    (tmp_path / "b.po").write_text(
        'msgid "a gem"\nmsgid_plural "gems"\nmsgstr[0] "ein Stein"\nmsgstr[1] "Steine"\n\n'
        '#, fuzzy\nmsgid "Unsure"\nmsgstr "Unsicher"\n'
    )
    monkeypatch.setattr(language, "shipped", lambda *parts: tmp_path)
    for name in ("_merged", "_translations"):
        monkeypatch.setattr(language, name, cache(getattr(language, name).__wrapped__))
    monkeypatch.setattr(language, "_chosen", "en")


def test_all_catalogues_of_a_language_are_read_together(two_catalogues):
    assert language._("Back") == "Back"
    set_language("de")
    assert [language._(text) for text in ("Back", "Unsure", "New", "")] == ["Zurück", "Unsure", "New", ""]
    assert [language.ngettext("a gem", "gems", n) for n in (1, 0, 1.5)] == ["ein Stein", "Steine", "Steine"]
    assert (language.pgettext("a piece", "Turn"), language.decimal(12.50)) == ("Drehen", "12,5")
    assert catalogue("de") == {
        "Back": "Zurück",
        "a piece\x04Turn": "Drehen",
        "a gem": ["ein Stein", "Steine"],
    }


def test_one_phone_does_not_change_the_language_of_another(two_catalogues):
    heard = []
    with speaking("de"):
        other = threading.Thread(target=lambda: heard.append(language._("Back")))
        other.start()
        other.join()
        heard += [language._("Back"), language._("Back", "en")]
    assert [*heard, language._("Back")] == ["Back", "Zurück", "Back", "Back"]


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match="en or de"):
        set_language("../de")


def test_a_browser_gets_its_first_wish_that_we_have():
    assert best_language(["fr-CH", " de-CH;q=0.8", "en;q=0.5"]) == "de"
    assert best_language(["fr", "dev"]) == "en"


@pytest.fixture
def bare_environment(monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, "en"),
        ({"LANG": "de_AT.UTF-8"}, "de"),
        ({"LANG": "de_DE", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_GB", "LANGUAGE": "fr:de:en"}, "de"),
    ],
)
def test_linux_says_its_language_in_variables(bare_environment, monkeypatch, variables, expected):
    monkeypatch.setattr(sys, "platform", "linux")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert system_language() == expected


def test_windows_is_asked_for_its_display_language(bare_environment, monkeypatch):
    kernel = SimpleNamespace(GetUserDefaultUILanguage=lambda: 0x0807)  # Swiss German
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    assert system_language() == "de"


def test_macos_keeps_its_languages_in_the_preferences(bare_environment, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    assert system_language() == "en"
    (tmp_path / "Library/Preferences").mkdir(parents=True)
    preferences = plistlib.dumps({"AppleLanguages": ["de-DE", "en-DE"]}, fmt=plistlib.FMT_BINARY)
    (tmp_path / "Library/Preferences/.GlobalPreferences.plist").write_bytes(preferences)
    assert system_language() == "de"
