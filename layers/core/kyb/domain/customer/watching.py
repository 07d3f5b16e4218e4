"""The parties that are screened for a customer. The set only grows, and time alone thins it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import date, timedelta

from kyb.domain.identity.identifiers import same_number
from kyb.domain.identity.people import birth_dates_fit
from kyb.domain.run.party import Party
from kyb.domain.value import Value, digest

WATCHED_FOR = timedelta(days=731)
"""24 months, from when a party was last named."""


class Watched(Value):
    party: Party
    named_on: date
    is_screened: bool = True
    """False from its declaration until a run has screened it."""


def key_of(party: Party) -> str:
    """A party that has lost a name, an account or its LEI is watched as it was, too."""
    return "w-" + digest(party.id, party.name, sorted(party.other_names), *_codes(party))[:12]


def not_among(parties: Iterable[Party], others: Iterable[Party]) -> list[Party]:
    """Those that screening the `others` would not screen as well."""
    by_name = defaultdict(list)
    for other in others:
        for name in _names(other):
            by_name[name].append(other)
    return [
        party
        for party in parties
        if not any(_stands_for(other, party) for other in by_name[party.name.casefold()])
    ]


def with_declared(watched: Mapping[str, Watched], declared: Iterable[Party], day: date) -> dict[str, Watched]:
    new = not_among(declared, (each.party for each in watched.values()))
    return {**watched, **{key_of(it): Watched(party=it, named_on=day, is_screened=False) for it in new}}


def with_screened(
    watched: Mapping[str, Watched], named: Collection[Party], remembered: Collection[str], day: date
) -> dict[str, Watched]:
    """After a run that `named` some parties, and screened those with the `remembered` keys as well."""
    following = {}
    # An earlier release stored some under other keys.
    by_key = {key_of(each.party): each for each in watched.values()}
    for party in not_among((each.party for each in by_key.values()), named):
        key = key_of(party)
        is_screened = by_key[key].is_screened or key in remembered
        following[key] = by_key[key].model_copy(update={"is_screened": is_screened})
    return following | {key_of(party): Watched(party=party, named_on=day) for party in named}


def without_lapsed(
    watched: Mapping[str, Watched], names_kept: Collection[str], day: date
) -> dict[str, Watched]:
    kept = {name.casefold() for name in names_kept}
    return {
        key: each
        for key, each in watched.items()
        if day - each.named_on <= WATCHED_FOR or not kept.isdisjoint(_names(each.party))
    }


def _stands_for(fuller: Party, party: Party) -> bool:
    """It has every name and every detail that tells the party from a namesake."""
    return (
        (fuller.kind == "person") == (party.kind == "person")
        and _names(party) <= _names(fuller)
        and _has_birth_date_of(fuller, party)
        and (party.number is None or same_number(party.number, fuller.number or ""))
        and all(code in _codes(fuller) for code in _codes(party))
    )


def _has_birth_date_of(fuller: Party, party: Party) -> bool:
    """A declared date says nothing of someone whom a register named."""
    if party.birth_date is None:
        return fuller.birth_date is None or party.is_declared or not fuller.is_declared
    are_dated = bool(fuller.birth_date and party.birth_date)
    return are_dated and birth_dates_fit(fuller.birth_date, party.birth_date)


def _codes(party: Party) -> list[str]:
    return [code for code in (party.lei, party.iban) if code]


def _names(party: Party) -> set[str]:
    return {name.casefold() for name in (party.name, *party.other_names)}
