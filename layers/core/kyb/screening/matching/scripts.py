"""What must be done to a name in another script before its letters are romanised."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

_CYRILLIC = re.compile("[\u0400-\u04ff]")
# In Russian and its neighbours, the name proper stands in quotes after a description of the business.
_QUOTED_END = re.compile(r'["«“„]([^"«»“”„]{4,})["»”“]+\s*$')
_NO_VOWELS = re.compile("[\u0600-\u06ff]")
# Arabic, and the scripts of South and South-East Asia for which writings.toml has no table.
_ROUGH = re.compile("[\u0600-\u08ff\u0980-\u0dff\u0e80-\u0eff\u1000-\u109f\u1780-\u17ff]")
_SYLLABLES = re.compile(r"[\W\u3005-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff]+")
_MIXED_WORD = re.compile(r"\b(?=\w*[A-Za-z])(?=\w*[\u0370-\u04ff])\w+")
_LOOKALIKES = "АВЕКМНОРСТУХІЈЅаеорсухіјѕΑΒΕΖΗΙΚΜΝΟΡΤΥΧον", "ABEKMHOPCTYXIJSaeopcyxijsABEZHIKMNOPTYXov"
_AS_LATIN, _AS_CYRILLIC = str.maketrans(*_LOOKALIKES), str.maketrans(_LOOKALIKES[1][:25], _LOOKALIKES[0][:25])
# Arabic joins its article to the next word, and letter-by-letter romanisation drops its long a.
_ARABIC = [
    (re.compile(pattern), latin)
    for pattern, latin in (
        (r"^(?:ال)?(?:[اأ]ستاذة?|دكتورة?|مهندسة?|سيدة|[اآ]نسة)\s", ""),
        (r"\bعبد\s*الله", "abdullah"),
        (r"\bعبد\s*(?:ال)?(?=\w)", "abdul "),
        (r"(?<=[\u0600-\u06ff])\s*الله\b", "ullah"),
        (r"\bالله\b", "allah"),
        (r"\s*الدين\b", "uddin"),
        (r"\bال(?=\w\w)", "al "),
        (r"\bوال(?=\w\w\w)", "wa al "),
        (r"\bلل(?=\w\w\w)", "lil "),
        (r"\bبن\b", "bin"),
        (r"\bولد\b", "ould"),
        ("[اأآعة]", "a"),
        ("إ", "i"),
        ("ء", ""),
    )
]
# Persian and Urdu have their own shapes of three letters. Vowel marks and stretching say nothing.
_AS_ARABIC = str.maketrans("یکہ", "يكه", "\u0640\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652")
_ARABIC_WORD = re.compile(r"\b(?:و?ال|بال|لل)?(\w+)")
_AS_PERSIAN = str.maketrans("ضظذث", "زززس")


def pronunciations(written: str) -> list[str]:
    """The name made ready for romanising. Arabic script is also read as Persian, and in translation."""
    if written.isascii():
        return [written]
    written = _MIXED_WORD.sub(_in_one_script, written)
    if not lacks_vowels(written):
        return [written]
    arabic = written.translate(_AS_ARABIC)
    texts = arabic, arabic.translate(_AS_PERSIAN), _ARABIC_WORD.sub(_translated, arabic)
    return list(dict.fromkeys(map(_with_arabic_sounds, texts)))


@lru_cache(maxsize=1000)
def _with_arabic_sounds(text: str) -> str:
    for pattern, latin in _ARABIC:
        text = pattern.sub(latin, text)
    return text


def _translated(word: re.Match[str]) -> str:
    bare = re.sub("^[أإ]", "ا", word[1])
    return _translations().get(bare) or _translations().get(bare.removesuffix("ة")) or word[0]


@cache
def _translations() -> dict[str, str]:
    text = Path(__file__).with_name("arabic_words.toml").read_text(encoding="utf-8")
    return dict(tomllib.loads(text)["translations"])


def _in_one_script(word: re.Match[str]) -> str:
    """Undoes the swap of a letter for one that looks the same, whether by accident or to slip past."""
    latin = word[0].translate(_AS_LATIN)
    return latin if latin.isascii() else word[0].translate(_AS_CYRILLIC)


def quoted_names(written: str) -> list[str]:
    return _QUOTED_END.findall(written) if _CYRILLIC.search(written) else []


def lacks_vowels(written: str) -> bool:
    return bool(_NO_VOWELS.search(written))


def is_in_syllables(written: str) -> bool:
    """Wholly in Chinese characters, kana or hangul, whose romanised syllables resemble too many names."""
    return bool(_SYLLABLES.fullmatch(written))


def romanises_roughly(written: str) -> bool:
    return bool(_ROUGH.search(written))
