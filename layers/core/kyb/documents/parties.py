"""Who is named in a piece of text: somebody who is known, or a stranger."""

import re
from collections.abc import Iterator, Mapping
from itertools import dropwhile, groupby
from typing import NamedTuple

from kyb.documents.names import ends_in_legal_form, is_company, is_ordinary, phrases
from kyb.documents.vocabulary import ROLES, is_word, says
from kyb.domain.customer.evidence import keys_of
from kyb.domain.customer.reading import MAX_QUOTE
from kyb.domain.identity.country import parse_jurisdiction
from kyb.domain.identity.names import compare_company_names
from kyb.domain.identity.people import name_words, same_person_name

_LONGEST_NAME_WORDS, _MOST_ODD = 12, 100
_NUMBERED = re.compile(r" \(?\d{1,4}\)? [^\s,]+")
_LABELS = ("function", "held_in", "title", "holder", "office", "kin", "heading", "beneficial_owner", *ROLES)


class Party(NamedTuple):
    name: str
    """As it is known, if it is."""
    before: str = ""
    after: str = ""
    """These reach to the next party on either side."""

    @property
    def is_held(self) -> bool:
        """As in `the shares of Fen Ltd`, or `Fen Ltd is owned by`."""
        lead = self.before.split()
        is_object = is_word(" ".join(lead[-1:]), "held_in") and not says(" ".join(lead[-2:]), "owned", "name")
        return (is_object and is_company(self.name)) or says(" ".join(self.after.split()[:7]), "owned")

    @property
    def is_bystander(self) -> bool:
        """It is called a notary, a director or the like, and nothing gives it more."""
        label = " ".join([*self.before.split()[-6:], *self.after.split()[:4]])
        holds = says(self.after, "holds", "votes", *ROLES) or "%" in self.after
        return says(label, "office", "represented_by") and not holds


class Cast:
    """The known names, each with the name that stands for it. Of two that fit, the earlier counts."""

    def __init__(self, names: Mapping[str, str], text: str) -> None:
        self._names = list(names.items())
        self._by_key: dict[object, list[int]] = {}
        for at, name in enumerate(names):
            for key in keys_of(name):
                self._by_key.setdefault(key, []).append(at)
        # Digits or small letters hide these from a search for capitalised words.
        self._odd = [re.escape(name) for name in names if name not in (it.text for it in phrases(name))]
        self._known_words = {word for name in names for word in name.split()}
        self._small_words = {word for word in re.split(r"[\s,;:]+", text) if word.islower()}

    def known(self, written: str) -> str | None:
        places = sorted({at for key in keys_of(written) for at in self._by_key.get(key, ())})
        near = (self._names[at] for at in places)
        return next((meant for name, meant in near if _is_just(written, name)), None)

    def parties(self, text: str) -> list[Party]:
        names: list[str] = []
        gaps, reached, is_place = [], 0, False
        for start, name in sorted(self._written(text), key=lambda found: (found[0], -len(found[1]))):
            known = self.known(name)
            before = text[reached:start]
            # No person's name follows an article, and a street's may come before its number.
            is_term = is_word(" ".join(before.split()[-1:]), "article") and not is_company(name)
            is_street = before.endswith(", ") and re.match(r" \d{1,3}\w?,", text[start + len(name) :])
            is_place = not known and bool(
                is_term or is_street or _is_place(name, before, bool(names), is_place)
            )
            if start >= reached and not is_place:
                names.append(known or name)
                gaps.append(before)
                reached = start + len(name)
        gaps.append(text[reached:])
        return [Party(name, gaps[at], gaps[at + 1]) for at, name in enumerate(names)]

    def _written(self, text: str) -> Iterator[tuple[int, str]]:
        yield from (
            (it.start(), it[0]) for odd in self._odd[:_MOST_ODD] for it in re.finditer(odd, text, re.I)
        )
        last = None
        for phrase in phrases(text):
            if len(phrase.text) > MAX_QUOTE:
                # Too long to search, and so a stranger.
                yield phrase.start, phrase.text[:MAX_QUOTE]
                continue
            if last and text[last.end : phrase.start] == ", ":
                inverted = text[last.start : phrase.end]
                is_surname = not last.start and " " not in last.text and not is_word(last.text, "function")
                opens = is_surname and self._is_name(inverted.split())
                if opens or (self.known(inverted) and not self.known(last.text)):
                    yield last.start, inverted
            numbered = _NUMBERED.match(text, phrase.end)
            ending = numbered[0] if numbered and ends_in_legal_form(phrase.text + numbered[0]) else ""
            for name in self._in_phrase((phrase.text + ending).split()):
                yield max(text.find(name, phrase.start), phrase.start), name
            last = phrase

    def _in_phrase(self, words: list[str]) -> Iterator[str]:
        """A known name may be joined to a label, but not to more of a name: Fen Ltd is not Fen UK Ltd."""
        has_form = ends_in_legal_form(" ".join(words))
        joins = {word for word in words[1:] if has_form and is_word(word, "conjunction")}
        starts = [
            0,
            *(at + 1 for at, word in enumerate(words) if is_word(word, *_LABELS) and word not in joins),
        ]
        for start in starts[:_LONGEST_NAME_WORDS]:
            for end in range(min(len(words), start + _LONGEST_NAME_WORDS), start, -1):
                name, rest = " ".join(words[start:end]), words[end:]
                is_cut_off = not rest or is_word(rest[0], *(["link"] if has_form else _LABELS))
                if (is_cut_off or ends_in_legal_form(name)) and self.known(name):
                    yield from (*self._strangers(words[:start], joins), name, *self._in_phrase(rest))
                    return
        yield from self._strangers(words, joins)

    def _strangers(self, words: list[str], joins: set[str]) -> Iterator[str]:
        def parts(word: str) -> bool:
            return is_word(word, "function") and not is_word(word, "particle") and word not in joins

        for group in (list(group) for _, group in groupby(words, parts)):
            name = list(dropwhile(lambda word: is_word(word, *_LABELS) or word == "Company", group))
            is_titled = len(name) == 1 < len(group) and is_word(group[-2], "title")
            # A known surname, after a title or initials, is taken for its bearer's.
            in_full = [word for word in name if len(word.rstrip(".")) > 1]
            is_known = len(in_full) == 1 and in_full[0] in self._known_words
            if (self._is_name(name) or is_titled) and not is_known:
                yield " ".join(name)

    def _is_name(self, words: list[str]) -> bool:
        own = [
            word
            for word in words
            if not (
                word.islower()
                or re.search(r"\d", word)
                or word.lower() in self._small_words
                or is_ordinary(word)
            )
            and not is_word(word, *_LABELS, "paper", "other_measure", "body", "deed")
        ]
        return len(own) > 1 or bool(
            own and own != words[-1:] and (is_word(words[-1], "body") or ends_in_legal_form(" ".join(words)))
        )


def _is_just(written: str, name: str) -> bool:
    """A person's name may gain middle names, and nothing at either end."""
    if compare_company_names(written, name) != "different":
        return True
    if is_company(name) or ends_in_legal_form(written) or not same_person_name(written, name):
        return False
    long, short = name_words(written), name_words(name)
    is_surname_first = long[0] == short[-1] and len(long) == len(short) + 1
    has_same_ends = same_person_name(f"{long[0]} {long[-1]}", name) and not says(written, "conjunction")
    return len(long) <= len(short) or is_surname_first or has_same_ends


def _is_place(name: str, before: str, follows_party: bool, follows_place: bool) -> bool:
    label = re.findall(r"(\w+) ?[:|][^:|]*$", before)
    return not ends_in_legal_form(name) and bool(
        says(" ".join([*label, *before.split()[-1:], name]), "address")
        or is_word(name.split()[0], "place")
        or parse_jurisdiction(name)
        or re.search(r"(?:[^\d./]\d{1,3}\w?,?|, \d{4,5}|(?<!vested )\b(?:in|at|à|te)) ?$", before)
        or (follows_party and re.fullmatch(r",? of ", before))
        or (follows_place and before.endswith(", "))
    )
