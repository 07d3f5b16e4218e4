"""Text as sentences and as plain words."""

import re

from anyascii import anyascii

# Slow to compile, and most texts are ASCII.
_SYLLABLE = "[\u3400-\u9fff\uac00-\ud7a3]"
_ABBREVIATIONS = ("Mr", "Mrs", "Ms", "Dr", "St", "No", "Co", "Sp", "Rs", "vs", "[A-Za-z]")
_NOT_AFTER_ABBREVIATION = "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS)
# A legal form's full stop may end the sentence too, which only the next word can show.
_NOT_INSIDE_NAME = r"(?:(?<!\bInc\.)(?<!\bLtd\.)(?<!\bCorp\.)|(?=\s+(?:The|A|An|It|Its|He|She|They|In)\b))"
_AFTER_STOP = r"""(?:(?<=[.!?])|(?<=[.!?]["”’)]))\s+(?![a-z(\s])"""
_SENTENCE_END = re.compile(
    rf"{_NOT_AFTER_ABBREVIATION}{_NOT_INSIDE_NAME}{_AFTER_STOP}|(?<=。)|(?<![a-z,])\n\s*|\n\s*(?![a-z\s])"
)
# Text with no full stops is cut between words, so that no sentence is too long to read or to quote.
_PIECE = re.compile(r"\S(?:.{0,998}\S)?(?!\S)|\S{1,1000}", re.DOTALL)
_LATIN_OR_GREEK = re.compile("[A-Za-z\u00c0-\u03ff\u1e00-\u1fff]")


def plain(text: str) -> str:
    """ASCII words with one space between them, in their own case."""
    spelled = text if text.isascii() else anyascii(re.sub(_SYLLABLE, r" \g<0> ", text))
    return " ".join(re.findall("[A-Za-z0-9]+", spelled.replace("&", " and ")))


def sentence_spans(text: str) -> list[tuple[int, int]]:
    breaks = list(_SENTENCE_END.finditer(text))
    starts = [0, *(found.end() for found in breaks)]
    ends = [*(found.start() for found in breaks), len(text)]
    pieces = (_PIECE.finditer(text, start, end) for start, end in zip(starts, ends, strict=True))
    return [piece.span() for sentence in pieces for piece in sentence]


def stem(word: str) -> str:
    """Enough of a word for `polluted` and `polluting` to be one."""
    return re.sub("(?<=...)(ing|ed|es|e|s)$", "", word.lower())[:5]


def is_in_known_script(text: str) -> bool:
    """Whether most of its letters are Latin or Greek, the scripts of the checklist's languages."""
    letters = re.findall(r"[^\W\d_]", text)
    return 3 * len(_LATIN_OR_GREEK.findall(text)) >= 2 * len(letters)
