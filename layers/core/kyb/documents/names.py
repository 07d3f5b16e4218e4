"""The stretches of a text that are written as names are."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from kyb.documents.vocabulary import is_word, says
from kyb.domain.identity.legal_forms import form_ends, form_words, split_legal_form, words
from kyb.domain.identity.people import is_personal

_WORD = re.compile(r"[^\W\d_](?:\w|['’./&-]+(?=[^\W\d_]))*\.?|&")
_OPEN_BRACKET = re.compile(r"\s*\([^()]*$")
_ORDINARY = (
    "holder",
    "name",
    "name_part",
    "shares",
    "percent",
    "capital",
    "total",
    "function",
    "title",
    "currency",
)


class Phrase(NamedTuple):
    """Capitalised words in a row, with the small words that stand inside names."""

    start: int
    end: int
    text: str

    @property
    def is_titled(self) -> bool:
        return is_word(self.text.split()[0], "title")


def phrases(text: str) -> Iterator[Phrase]:
    taken: list[re.Match[str]] = []
    for word in _WORD.finditer(text):
        has_ended = len(taken) > 1 and _ends_company(taken[-1][0], word[0])
        if taken and (has_ended or not _goes_on(text, taken[-1], word)):
            yield from _phrase(text, taken)
            taken = []
        if _is_capitalised(word[0]) or (taken and _stands_inside(word[0])):
            taken.append(word)
        elif taken:
            yield from _phrase(text, taken)
            taken = []
    yield from _phrase(text, taken)


def has_legal_form(name: str) -> bool:
    stem, forms = split_legal_form(name)
    return bool(stem and forms)


def ends_in_legal_form(name: str) -> bool:
    last = name.rstrip().rpartition(" ")[2]
    return _may_spell_a_form(last) and len(words(name)) in form_ends(words(name))


@lru_cache(maxsize=20_000)
def is_name(text: str) -> bool:
    """Whether it could be a party's whole name, rather than a heading or a street."""
    own = [word for word in text.split() if not is_ordinary(word)]
    if has_legal_form(text):
        return any(not form_words().issuperset(words(word)) for word in own)
    return len(words(" ".join(own))) > 1 and not says(own[-1], "address") and not is_word(own[0], "address")


def is_caseless(text: str) -> bool:
    """Whether it is partly in a script that has no capitals to mark its names."""
    return not text.isascii() and any(
        unicodedata.category(each) == "Lo" and each not in "ºª" for each in text
    )


def is_company(name: str) -> bool:
    is_dotted = re.search(r" (\w\.){2,}$", name) and name.count(" ") > 1 and "," not in name
    return (
        not is_personal(name)
        or bool(is_dotted)
        # German for heirs. Somebody with that surname has to be declared, not adopted.
        or "erben" in words(name)
        or (name.split()[0].isupper() and has_legal_form(name) and name.count(" ") > 2)
    )


def describes(text: str, group: str) -> bool:
    """Whether it stands for something of that group, as `Option pool` does, rather than naming a party."""
    own = [word for word in text.split() if word[0].isupper() and not is_word(word, group, "crowd")]
    return says(text, group) and not ends_in_legal_form(text) and not is_name(" ".join(own))


def is_ordinary(word: str) -> bool:
    return is_word(word, *_ORDINARY)


def is_prose(text: str) -> bool:
    return any(word.isalpha() and word.islower() and not is_word(word, "particle") for word in text.split())


def without_titles(name: str) -> str:
    """An initial stays, though `M.` may be Monsieur."""
    kept = name.split()
    if says(" ".join(kept[1:2]), "conjunction"):
        return name
    while len(kept) > 2 and is_word(kept[0], "title") and not (is_company(name) and kept[0].isupper()):
        del kept[0]
    return re.sub(r"(?<=, )(?:(?:Dr|Prof|Mr|Mrs|Ms)\.? )+", "", " ".join(kept))


def bare_name(text: str, has_address: bool = False) -> str:
    """A company's name ends with its legal form, and a person's at a bracket or a second comma."""
    text = re.sub(r"\s*\(\w\w?\)$|\*+$|(?<=, Dr\.)(?: [a-z]+\.)+", "", text)
    stops = [found.start() for found in re.finditer(r",| \(| [-–] |$", text)]
    formed = next((stop for stop in stops if ends_in_legal_form(text[:stop])), None)
    if formed and not says(text[:formed].partition("(")[2], "function"):
        return text[:formed]
    name, _, rest = re.split(r" \(| [-–] ", text)[0].partition(",")
    given = rest.split(",")[0].strip()
    is_given = [phrase.text for phrase in phrases(given)] == [given] and not says(
        given, "address", "birth", "signatory"
    )
    is_surname = (
        len([word for word in name.split() if not is_word(word, "particle") and not is_ordinary(word)]) < 2
    )
    keeps = is_given and (
        is_surname or given.startswith(("Jr", "Sr")) or not (has_address or is_company(name))
    )
    return f"{name}, {given}" if keeps else name.strip()


def whole_names(text: str) -> list[Phrase]:
    """The phrases that could be names. The text may open with one that is written `Surname, Given`."""
    found = list(phrases(text))
    if len(found) > 1 and found[0].start == 0 and " " not in found[0].text:
        inverted = f"{found[0].text}, {found[1].text}"
        if text.startswith(inverted):
            found[:2] = [Phrase(0, len(inverted), inverted)]
    return [phrase for phrase in found if is_name(phrase.text)]


def joint_names(name: str) -> list[str]:
    """`Ann Lee and Bo Lee` are two, as are `Ann and Bo Lee`, and `Marks and Spencer` is one."""
    parts = [without_titles(part) for part in re.split(r" (?:and|AND|und|et|en|&|\+|/) ", name)]
    if len(parts) == 2 and " " not in parts[0] and " " in parts[1] and not is_word(parts[0], "title"):
        parts[0] += f" {parts[1].split()[-1]}"
    are_people = all(len(part.split()) > 1 and not is_company(part) for part in parts)
    return parts if are_people else [without_titles(name)]


@lru_cache(maxsize=50_000)
def _may_spell_a_form(word: str) -> bool:
    return "." in word or not form_words().isdisjoint(words(word)[-1:])


def _is_capitalised(word: str) -> bool:
    """So is `al-Rashid`, and any word of a script that has no capitals."""
    return not word.islower() and word != "&"


@lru_cache(maxsize=50_000)
def _stands_inside(word: str) -> bool:
    return word == "&" or is_word(word, "particle", "link") or _is_form(word)


@lru_cache(maxsize=50_000)
def _is_form(word: str) -> bool:
    """In lower case, few forms can be told from words."""
    if word.islower() and "." not in word[:-1]:
        return word.rstrip(".") in ("plc", "ltd", "llc", "gmbh", "inc", "sarl", "srl", "sp")
    return split_legal_form(f"first {word}")[0] == ("first",)


def _ends_company(last: str, following: str) -> bool:
    return last in ("Ltd.", "Inc.", "Corp.", "LTD.", "INC.") and not _is_form(following) and following != "&"


def _goes_on(text: str, last: re.Match[str], word: re.Match[str]) -> bool:
    between = text[last.end() : word.start()].strip()
    if between == ",":
        return _is_form(word[0]) or word[0] in ("Jr.", "Jr", "Sr.")
    if between in ("(", ")"):
        # As in `Quay (Nominees) Limited`.
        return not _is_form(last[0]) and (between == ")" or _is_capitalised(word[0]))
    ends_sentence = last[0].endswith(".") and len(last[0]) > 5 and "." not in last[0][:-1]
    return between in ("", "'", "’") and not ends_sentence


def _phrase(text: str, taken: list[re.Match[str]]) -> Iterator[Phrase]:
    while taken and not (_is_capitalised(taken[-1][0]) or _is_form(taken[-1][0])):
        taken = taken[:-1]
    if not taken:
        return
    start = taken[0].start()
    written = text[start : taken[-1].end()]
    if bracket := _OPEN_BRACKET.search(written):
        yield from _phrase(text, [word for word in taken if word.start() < start + bracket.start()])
        yield from _phrase(text, [word for word in taken if word.start() > start + bracket.start()])
        return
    if not _is_form(taken[-1][0]) and len(taken[-1][0]) > 3:
        written = written.removesuffix(".")
    yield Phrase(start, start + len(written), " ".join(written.split()))
