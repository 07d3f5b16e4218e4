"""Greek names in capitals, and in Latin letters."""

import re
import unicodedata

from anyascii import anyascii

# The pairs of letters that Greek passports do not romanise one by one (ELOT 743).
_PAIRS = (
    ("ΟΥ", "OU"),
    ("([ΑΕΗ])Υ(?=[ΘΚΞΠΣΤΦΧΨ]|\\b)", r"\1F"),
    ("([ΑΕΗ])Υ", r"\1V"),
    ("Γ(?=[ΓΞΧ])", "N"),
    ("\\bΜΠ|ΜΠ\\b", "B"),
)

# The pairs with which Greek writes sounds that only foreign names begin with or hold.
_FOREIGN_SOUNDS = {"ΝΤ": "D", "ΜΠ": "B", "ΓΚ": "G", "ΤΖ": "J"}


def capitals(text: str) -> str:
    """Without accents, which Greek capitals do not carry."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text.upper()).replace("\u0301", ""))


def romanised(text: str) -> str:
    text = capitals(text)
    for pair, latin in _PAIRS:
        text = re.sub(pair, latin, text)
    return anyascii(text).upper()


def as_foreign(text: str) -> str:
    """A foreigner's name as it was before it was written in Greek: `ΝΤΕΪΒΙΝΤ` is `DEIVID`."""
    text = capitals(text)
    for pair, latin in _FOREIGN_SOUNDS.items():
        text = text.replace(pair, latin)
    return romanised(text)
