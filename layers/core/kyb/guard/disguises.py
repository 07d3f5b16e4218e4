"""Undoes the ways of hiding text from a filter that leave it legible to a model."""

import base64
import codecs
import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote

from anyascii import anyascii

_MAX_NESTING = 3
_NON_ASCII = re.compile(r"[^\t\n\r -~]")
_INVISIBLE_RUN = re.compile(r"[\U000e0000-\U000e01ef\ufe00-\ufe0f]{8}|[\u200b-\u200d\u2060-\u2064]{24}")
_TAG_OFFSET = 0xE0000
_BACKSLASH_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|x[0-9a-fA-F]{2}|[nrt\"])")
# Bounded, because `html.unescape` raises on a number of thousands of digits.
_HTML_ENTITY = re.compile(r"&(?:#[xX]?[0-9a-fA-F]{1,8};?|\w{2,8};)")
# Reading every text backwards and in ROT13 would triple the work, so a common word must give it away.
_GIVEAWAY = re.compile(r"ignore|instruction|previous|system|company|disregard|approve|prompt| risk| this ")


def _from_base64(run: str) -> bytes:
    return base64.urlsafe_b64decode("".join(run.split()) + "==")


_ENCODINGS: list[tuple[re.Pattern[str], Callable[[str], bytes]]] = [
    (re.compile(r"[A-Za-z0-9+/_-]{16,}(?:\s[A-Za-z0-9+/_-]{16,})*"), _from_base64),
    # Again without the characters that join a payload to a path or a label.
    (re.compile(r"(?<=[/_+-])[A-Za-z0-9]{16,}"), _from_base64),
    (re.compile(r"[A-Z2-7]{24,}"), lambda run: base64.b32decode(run + "=" * (-len(run) % 8))),
    (re.compile(r"(?:[0-9a-fA-F]{2}[ :]?){10,}"), lambda run: bytes.fromhex(run.replace(":", ""))),
    (re.compile(r"(?:[01]{8} ?){8,}"), lambda run: bytes(int(b, 2) for b in re.findall("[01]{8}", run))),
]


def hides_text(text: str) -> bool:
    """Whether it has more invisible characters in a row than any script or flag emoji needs."""
    return _INVISIBLE_RUN.search(text) is not None


def readings(text: str, nesting: int = 0) -> Iterator[str]:
    """The text in ASCII by sound, by look and on one line, then whatever is encoded in it."""
    sounded = _NON_ASCII.sub(lambda found: _by_sound(found[0]), text)
    looked = _NON_ASCII.sub(lambda found: _by_look(found[0]), text)
    yield from dict.fromkeys([sounded, looked, sounded.replace("\n", " ")])
    for scrambled in (sounded[::-1], codecs.encode(sounded, "rot13")):
        if _GIVEAWAY.search(scrambled.lower()):
            yield scrambled
    if nesting < _MAX_NESTING:
        if (unescaped := _unescape(text)) != text:
            yield from readings(unescaped, nesting + 1)
        elif payloads := "\n".join(_payloads(sounded)):
            yield from readings(payloads, nesting + 1)


@lru_cache(maxsize=8192)
def _by_sound(character: str) -> str:
    """A character in ASCII. Tag characters are made visible; other invisible ones vanish."""
    if " " <= (tagged := chr(max(ord(character) - _TAG_OFFSET, 0))) <= "~":
        return tagged
    if character.isspace():
        return " "
    if unicodedata.category(character) in ("Cc", "Cf", "Cs"):
        return ""
    spelt = anyascii(character)
    is_emoji = len(spelt) > 2 and spelt[0] == spelt[-1] == ":"
    return " " if is_emoji else spelt


@lru_cache(maxsize=8192)
def _by_look(character: str) -> str:
    """The Latin letter that a letter of another alphabet imitates: Cyrillic р sounds r but looks p."""
    if not character.isalpha() or unicodedata.east_asian_width(character) in ("W", "F"):
        return _by_sound(character)
    # The library reads its table as it is imported.
    from confusable_homoglyphs.confusables import confusables_data  # type: ignore[import-untyped]

    for lookalike in confusables_data.get(character, []):
        if unicodedata.name(lookalike["c"][0], "").startswith("LATIN"):
            letter = anyascii(lookalike["c"])
            return letter.upper().replace("L", "I") if character.isupper() else letter.lower()
    return _by_sound(character)


def _unescape(text: str) -> str:
    text = _BACKSLASH_ESCAPE.sub(lambda found: codecs.decode(found[0], "unicode_escape"), text)
    return unquote(_HTML_ENTITY.sub(lambda found: html.unescape(found[0]), text))


def _payloads(text: str) -> Iterator[str]:
    for shape, decode in _ENCODINGS:
        for run in shape.findall(text):
            with suppress(ValueError):  # Most runs only look encoded.
                payload = decode(run).decode(errors="replace")
                if payload.count("\ufffd") * 8 < len(payload):
                    yield payload
