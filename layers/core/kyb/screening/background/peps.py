"""Finds politically exposed persons in Wikidata."""

from collections.abc import Iterator, Sequence
from datetime import date

from kyb.domain.run.party import Party
from kyb.domain.run.report import Reason, about
from kyb.domain.run.screening import Hit, Matched, hit_id
from kyb.domain.value import digest
from kyb.screening.background.exposure import FAMILY, grounds, is_of_our_time
from kyb.screening.background.identity import (
    MAX_NAMES,
    NameMatch,
    compare_births,
    match_person,
    names_left_out,
    names_of,
)
from kyb.screening.background.queries import guesses, queries
from kyb.screening.comparisons import compare_country
from kyb.screening.entry import Entry
from kyb.sources.source import Asker
from kyb.sources.wikidata.client import WIKIDATA, Wikidata
from kyb.sources.wikidata.items import BORN, CITIZENSHIP, POSITION, Item

MAX_UNDATED_NAMESAKES = 5
"""They can give only a note, and each costs calls."""


def match_peps(asker: Asker, party: Party) -> Matched:
    wikidata, today = Wikidata(asker), asker.asked_at.date()
    names = names_of(party)[:MAX_NAMES]
    asked = [query for name in names for query in queries(name) if query]
    # Without a birth date, a guess could add only namesakes.
    guessed = [query for name in names for query in guesses(name)] if party.birth_date else []
    hits, notes, undated = [], [], []
    for person in wikidata.people_named(asked, guessed):
        births = compare_births(party, person.values(BORN))
        if births.verdict == "conflicts" or not _may_be_exposed(person, today):
            continue
        name = match_person(party, person.names)
        if name is None:
            continue
        if births.verdict == "missing":
            undated.append(person)
            continue
        found = grounds(wikidata, person, today)
        if counting := [ground.text for ground in found if ground.counts]:
            hits.append(_hit(asker, party, person, name, counting))
        elif found:
            message = (
                f"{party.name} may be {_title(person)}, whose tie to public office is too old, "
                f"too distant or of uncertain rank: {found[0].text}."
            )
            notes.append(_note("pep_distant", party, person, message))
    notes += _namesakes(wikidata, party, undated[:MAX_UNDATED_NAMESAKES], today)
    notes += names_left_out(party, names_of(party), WIKIDATA.title)
    if _may_have_missed_a_hit(wikidata, party):
        message = f"Wikidata has more office holders named {party.name} than were read."
        notes.append(Reason(code="limit_reached", about=f"{party.id} wikidata", message=message))
    elif not wikidata.saw_every_namesake or len(undated) > MAX_UNDATED_NAMESAKES:
        message = f"Wikidata has more namesakes of {party.name} than were read."
        notes.append(Reason(code="pep_search_incomplete", about=party.id, message=message))
    return Matched(hits=tuple(hits), notes=tuple(notes), failure=wikidata.failure)


def _may_have_missed_a_hit(wikidata: Wikidata, party: Party) -> bool:
    """Without a birth date, a namesake who was read would give no more than a note."""
    last_read = wikidata.items(wikidata.last_read).values()
    return bool(party.birth_date) and any(match_person(party, person.names) for person in last_read)


def _may_be_exposed(person: Item, today: date) -> bool:
    return bool(person.stated(POSITION, *FAMILY)) and is_of_our_time(person, today)


def _namesakes(wikidata: Wikidata, party: Party, undated: Sequence[Item], today: date) -> Iterator[Reason]:
    for person in undated:
        if counting := [ground.text for ground in grounds(wikidata, person, today) if ground.counts]:
            message = (
                f"{party.name} has the name of {_title(person)}, "
                f"and there is no birth date to compare: {counting[0]}."
            )
            yield _note("pep_namesake", party, person, message)


def _note(code: str, party: Party, person: Item, message: str) -> Reason:
    return Reason(code=code, about=about(party.id, person.url), message=message, source_url=person.url)


def _title(person: Item) -> str:
    return f"{person.label} (Wikidata, entry {person.id})"


def _hit(asker: Asker, party: Party, person: Item, name: NameMatch, counting: Sequence[str]) -> Hit:
    entry = Entry(
        id=person.id,
        kind="person",
        names=(person.label, name.recorded),
        birth_dates=tuple(person.values(BORN)),
        # Citizenship only informs, so a client of its own keeps a failure here from counting.
        countries=tuple(Wikidata(asker).labels(person.values(CITIZENSHIP))),
        remarks=person.description,
        url=person.url,
    )
    return Hit(
        id=hit_id(party.id, WIKIDATA.name, person.id),
        party=party.id,
        party_name=party.name,
        list=WIKIDATA.name,
        entry_id=person.id,
        matched_name=name.recorded,
        score=name.score,
        status="potential",
        topic="pep",
        grounds=tuple(dict.fromkeys(counting)),
        comparisons=(
            name.comparison,
            compare_births(party, entry.birth_dates),
            compare_country(party, entry),
        ),
        explanation=name.explanation,
        url=person.url,
        entry=entry.model_dump(mode="json", exclude_defaults=True),
        # Labels and descriptions are edited all the time, and should not reopen a cleared hit.
        entry_hash=digest(entry.birth_dates, person.values(POSITION), person.values(*FAMILY))[:16],
    )
