"""What a party is searched by: its names, and the names of another kind that they may be or hold."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, islice

from anyascii import anyascii

from kyb.domain.identity.legal_forms import form_words, split_legal_form
from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.party import Party, PartyKind
from kyb.screening.matching.misread import original_spellings
from kyb.screening.matching.names import is_an_organisation, split_words, wordings
from kyb.screening.matching.vocabulary import word_class

_OF_A_FAMILY = re.compile(r"\b(trust|settlement|estate of|foundation|stiftung)\b", re.IGNORECASE)
_SOLE_TRADER = re.compile(r"^(?:IP|ИП|FOP|ФОП|(?i:(?:individual|private|sole) (?:entrepreneur|trader))) ")
_NAMED_AFTER = re.compile(
    r" \(?(holding|investments|family|beteiligung|t/a|trading as|nominee for)", re.IGNORECASE
)
# One Cyrillic letter may take two Latin ones, and dots are often left off.
_LETTER = r"(?:[^\W\d_]|Y[aeu]|[CKSZ]h)"
_INITIALS = re.compile(rf"\b(?<!\.){_LETTER}\.(?:[ -]?{_LETTER}\.|{_LETTER}\b)* ?")
_BARE_INITIALS = re.compile(r"^[A-ZА-Я]{2}(?= \w{6,}$)|(?<=\w{6} )[A-ZА-Я]{2}$")
_LONGEST_PERSON = 4


def searched_names(party: Party) -> Iterator[tuple[str, str, PartyKind]]:
    """Each name as written, a spelling of it, and its kind. The index of parties files just these."""
    for written in dict.fromkeys((party.name, *party.other_names)):
        kind = _kind_of_name(party, written)
        for spelling in (written, *original_spellings(written)):
            yield written, spelling, kind
            yield from ((written, *other) for other in _other_names(spelling, party.kind, kind))


def _kind_of_name(party: Party, name: str) -> PartyKind:
    """A trust or a trade is often called after a person, so its name is compared with people's too."""
    is_own_word = party.id == SUBJECT or name != party.name
    is_freely_named = is_own_word or party.entity_kind or _OF_A_FAMILY.search(name)
    return "other" if party.kind == "company" and is_freely_named and len(name.split()) > 2 else party.kind


@lru_cache(maxsize=1000)
def _other_names(written: str, declared: PartyKind, kind: PartyKind) -> tuple[tuple[str, PartyKind], ...]:
    # A party whose kind is not given is taken for a person, but few people have just one name.
    if kind == "person" and len(split_words(written)) == 1:
        return ((written, "company"),)
    bare = kind == "person" and written.count(" ") == 1 and _BARE_INITIALS.search(written)
    if bare and word_class(bare[0].lower(), "person") != "syllable":
        return ((_BARE_INITIALS.sub(" ".join(bare[0]), written), "person"),)
    trader = _SOLE_TRADER.sub("", written)
    apart = _INITIALS.sub(_apart, trader).strip() if "." in trader else trader
    # `Ivanov S.A.` is a Russian, or a Spanish company.
    is_surname = apart.count(" ") == apart.count(".") == 2
    people = [apart] if apart != written and (kind == "person" or is_surname or trader != written) else []
    is_a_company = declared == "company" or (kind == "other" and split_legal_form(written)[1])
    if is_a_company and (kind != declared or _may_hold_a_person(written)):
        people += (person for text in wordings(written) for person in _people_in(text))
    return tuple((person, "person") for person in dict.fromkeys(people))


def _apart(initials: re.Match[str]) -> str:
    return "".join(f"{anyascii(letter)[:1]}. " for letter in re.findall(r"\w+", initials[0]))


def _may_hold_a_person(name: str) -> bool:
    """The search among people is dear, so a name that is plainly a body's needs a sign of a person."""
    own = split_words(name)
    has_a_known_name = any(word_class(word, "person") in ("generic", "patronymic") for word in own[:2])
    is_a_body = not form_words().isdisjoint(own[-1:]) or is_an_organisation(name)
    return has_a_known_name or not is_a_body or bool(_NAMED_AFTER.search(name))


def _people_in(company: str) -> Iterator[str]:
    """Further on in a name, words resemble people's only by chance."""
    tokens = re.sub(r"['’]s\b", " for", company).split()
    runs = (list(run) for is_personal, run in groupby(tokens, _may_be_personal) if is_personal)
    return (" ".join(run) for run in islice(runs, 1) if 1 < len(run) <= _LONGEST_PERSON)


def _may_be_personal(token: str) -> bool:
    return all(
        word_class(word, "person") != "distinctive"
        or (word_class(word, "company") == "distinctive" and word not in form_words())
        for word in split_words(token)
    )
