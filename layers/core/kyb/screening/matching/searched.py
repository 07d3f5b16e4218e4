"""What a party is searched by: its names, and the names of another kind that they may be or hold."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from anyascii import anyascii

from kyb.domain.identity.legal_forms import form_words, split_legal_form
from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.party import Party, PartyKind
from kyb.screening.matching.misread import original_spellings
from kyb.screening.matching.names import is_an_organisation, split_words, wordings
from kyb.screening.matching.vocabulary import word_class

_OF_A_FAMILY = re.compile(r"\b(trust|settlement|estate of|foundation|stiftung)\b", re.IGNORECASE)
_SOLE_TRADER = re.compile(r"^(?:IP|ИП|FOP|ФОП|(?i:(?:individual|private|sole) (?:entrepreneur|trader))) ")
_HOLDS_WEALTH = re.compile(r" (holding|investments|family|beteiligung)", re.IGNORECASE)
# One Cyrillic letter may take two Latin ones, and dots are often left off.
_LETTER = r"(?:[^\W\d_]|Y[aeu]|[CKSZ]h)"
_INITIALS = re.compile(rf"(?<![\w.]){_LETTER}\.(?:[ -]?{_LETTER}\.|{_LETTER}\b)* ?")
_BARE_INITIALS = re.compile(r"(\w[a-zа-я]{5,}) ([A-ZА-Я])([A-ZА-Я])")
_LONGEST_PERSON = 4


def searched_names(party: Party) -> Iterator[tuple[str, str, PartyKind]]:
    """Each name as written, a spelling of it, and its kind. The index of parties files just these."""
    for written in dict.fromkeys((party.name, *party.other_names)):
        kind = _kind_of_name(party, written)
        for spelling in (written, *original_spellings(written)):
            yield written, spelling, kind
            yield from ((written, *other) for other in _other_names(spelling, kind))


def _kind_of_name(party: Party, name: str) -> PartyKind:
    """A trust or a trade is often called after a person, so its name is compared with people's too."""
    is_own_word = party.id == SUBJECT or name != party.name
    is_freely_named = is_own_word or party.entity_kind or _OF_A_FAMILY.search(name)
    return "other" if party.kind == "company" and is_freely_named and len(name.split()) > 2 else party.kind


@lru_cache(maxsize=1000)
def _other_names(written: str, kind: PartyKind) -> tuple[tuple[str, PartyKind], ...]:
    # A party whose kind is not given is taken for a person, but few people have just one name.
    if kind == "person" and len(split_words(written)) == 1:
        return ((written, "company"),)
    if kind == "person" and (bare := _BARE_INITIALS.fullmatch(written)):
        return ((bare.expand(r"\1 \2. \3."), "person"),)
    apart = _INITIALS.sub(_apart, _SOLE_TRADER.sub("", written)).strip()
    # `Ivanov S.A.` is a Russian, or a Spanish company.
    is_surname = apart.count(" ") == apart.count(".") == 2
    may_be_a_person = kind == "person" or is_surname or _SOLE_TRADER.match(written)
    people = [apart] if may_be_a_person and apart != written else []
    if kind == "company" or (kind == "other" and split_legal_form(written)[1]):
        people += (person for text in wordings(written) for person in _people_in(text))
    return tuple((person, "person") for person in dict.fromkeys(people))


def _apart(initials: re.Match[str]) -> str:
    return "".join(f"{anyascii(letter)[:1]}. " for letter in re.findall(r"\w+", initials[0]))


def _people_in(company: str) -> Iterator[str]:
    """The search among people is dear, so a name that is plainly a body's needs a sign of a person."""
    is_a_body = is_an_organisation(company) or split_legal_form(company)[1]
    for may_be_personal, run in groupby(company.split(), _may_be_personal):
        person = " ".join(run)
        if not may_be_personal or not 0 < person.count(" ") < _LONGEST_PERSON:
            continue
        classes = {word_class(word, "person") for word in split_words(person)}
        holds_wealth = _HOLDS_WEALTH.match(company.partition(person)[2])
        if not is_a_body or holds_wealth or classes & {"generic", "patronymic"}:
            yield person


def _may_be_personal(token: str) -> bool:
    return all(
        word_class(word, "person") != "distinctive"
        or (word_class(word, "company") == "distinctive" and word not in form_words())
        for word in split_words(token)
    )
