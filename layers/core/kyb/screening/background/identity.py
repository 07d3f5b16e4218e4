"""Whether a record that a search finds is the party's."""

from collections.abc import Sequence
from typing import NamedTuple

from kyb.domain.identity.people import same_person_name
from kyb.domain.run.party import Party
from kyb.domain.run.report import Reason, about
from kyb.domain.run.screening import Comparison, Verdict
from kyb.screening.entry import Entry
from kyb.screening.hits import find_hits
from kyb.screening.index import Index

MAX_NAMES = 8
"""Of one party."""
# The matcher wants the name of a sanctions list, which decides only fields that are not read here.
_ANY_LIST = "un"
_EVERYDAY_SCORE = 0.9


class NameMatch(NamedTuple):
    written: str
    recorded: str
    score: float
    explanation: str

    @property
    def comparison(self) -> Comparison:
        return Comparison(field="name", party=self.written, entry=self.recorded, verdict="agrees")


def names_of(party: Party) -> tuple[str, ...]:
    return tuple(dict.fromkeys((party.name, *party.other_names)))


def names_left_out(party: Party, names: Sequence[str], register: str) -> list[Reason]:
    if len(names) <= MAX_NAMES:
        return []
    message = f"{register} was searched for only {MAX_NAMES} of the {len(names)} names of {party.name}."
    return [Reason(code="limit_reached", about=about(register, party.id, sorted(names)), message=message)]


def match_person(party: Party, recorded: Sequence[str]) -> NameMatch | None:
    """By the name alone, as a sanctions list would be matched, or as two registers' spellings are."""
    if not recorded:
        return None
    index = Index.build([Entry(id="record", kind="person", names=tuple(recorded))])
    bare = Party(id=party.id, name=party.name, kind="person", other_names=party.other_names)
    for hit in find_hits(bare, _ANY_LIST, index):
        return NameMatch(hit.comparisons[0].party or party.name, hit.matched_name, hit.score, hit.explanation)
    for written in names_of(party):
        for name in recorded:
            if same_person_name(written, name):
                explanation = "The same but for a middle name, a title or an everyday form."
                return NameMatch(written, name, _EVERYDAY_SCORE, explanation)
    return None


def compare_births(party: Party, recorded: Sequence[str]) -> Comparison:
    """By year and month, or by year where one side gives no more. A day and a month may be swapped."""
    verdict: Verdict = "missing"
    if party.birth_date and recorded:
        own, months = _month(party.birth_date), map(_month, recorded)
        agrees = any(own.startswith(month) or month.startswith(own) for month in months)
        year, *month_and_day = party.birth_date.split("-")
        swapped = "-".join((year, *reversed(month_and_day)))
        verdict = "agrees" if agrees or swapped in recorded else "conflicts"
    entry = "; ".join(recorded) or None
    return Comparison(field="birth_date", party=party.birth_date, entry=entry, verdict=verdict)


def _month(born: str) -> str:
    """Whoever knows only the year often writes its 1 January."""
    return born.removesuffix("-01-01")[:7]
