"""Sources that are asked about parties by name. Each is asked about a few at a time, apart from the lists."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from kyb.domain.identity.people import is_personal
from kyb.domain.lookup import Missing
from kyb.domain.run.company import Company
from kyb.domain.run.party import Officer, Party
from kyb.domain.run.report import Reason
from kyb.domain.run.result import Setup
from kyb.domain.run.screening import Matched, Screened, Screening
from kyb.domain.value import Value
from kyb.screening.screen import gravest_first
from kyb.sources.declared import source_named
from kyb.sources.opensanctions import PARTIES_PER_QUESTION
from kyb.sources.source import Source


class Cast(NamedTuple):
    """Whom a run has found."""

    company: Company | None
    everyone: Sequence[Party]
    own: Sequence[Party]
    """Its owners, its officers and the declared people, without those whom a register hides."""
    officers: Sequence[Officer]


class MatchQuestion(Value):
    matcher: str
    parties: tuple[Party, ...]
    company: Company | None = None


class RemoteMatcher(NamedTuple):
    choose: Callable[[Cast, Setup], Sequence[Party]]
    parties_per_question: int = 1
    screens_sanctions: bool = False


def _people(cast: Cast, setup: Setup) -> list[Party]:
    return _each_once(filter(_is_named_person, cast.own))


def _is_named_person(party: Party) -> bool:
    """A mask, as in `J** K*******`, shows no two letters together."""
    is_masked = not re.search(r"[^\W\d_]{2}", party.name)
    return party.kind == "person" and not is_masked and bool(party.birth_date or is_personal(party.name))


def _british_directors(cast: Cast, setup: Setup) -> list[Party]:
    """A ban forbids running a company. It does not forbid owning one, or being its secretary."""
    if not (setup.searches_disqualified and cast.company and cast.company.country == "GB"):
        return []
    return _each_once(officer for officer in cast.officers if officer.capacity != "auxiliary")


def _each_once(mentions: Iterable[Party]) -> list[Party]:
    """An owner who is also an officer is one party, with every name and the fullest birth date."""
    by_id: dict[str, list[Party]] = {}
    for mention in mentions:
        by_id.setdefault(mention.id, []).append(mention)
    parties = []
    for same in by_id.values():
        fullest = max(same, key=lambda mention: len(mention.birth_date or "")).bare()
        names = dict.fromkeys(name for mention in same for name in (mention.name, *mention.other_names))
        del names[fullest.name]
        parties.append(fullest.model_copy(update={"other_names": tuple(names)}))
    return parties


MATCHERS = {
    "opensanctions": RemoteMatcher(
        lambda cast, setup: cast.everyone, parties_per_question=PARTIES_PER_QUESTION, screens_sanctions=True
    ),
    "companies_house": RemoteMatcher(_british_directors),
    "wikidata": RemoteMatcher(_people),
}
"""By source. The Match step knows how to ask each."""
BACKGROUND_SOURCES = frozenset(name for name, matcher in MATCHERS.items() if not matcher.screens_sanctions)
"""They have no say in the `sanctions` check, whether they answer or fail."""


def questions(cast: Cast, setup: Setup) -> tuple[MatchQuestion, ...]:
    """What to ask of the matchers whose sources are on."""
    planned = []
    for name, matcher in MATCHERS.items():
        if name not in setup.sources:
            continue
        parties, size = matcher.choose(cast, setup), matcher.parties_per_question
        for start in range(0, len(parties), size):
            some = tuple(parties[start : start + size])
            planned.append(MatchQuestion(matcher=name, parties=some, company=cast.company))
    return tuple(planned)


def with_matches(
    on_lists: Screening, asked: Sequence[MatchQuestion], answers: Sequence[Matched | None]
) -> Screened:
    """A question with no answer is an outage of its matcher, and takes no other hit away."""
    hits = list(on_lists.hits)
    failures = []
    notes: list[Reason] = []
    for question, answer in zip(asked, answers, strict=True):
        matched = answer or Matched(failure=_unanswered(source_named(question.matcher)))
        hits += matched.hits
        notes += matched.notes
        if matched.failure:
            failures.append(matched.failure)
    return Screened(
        screening=on_lists.model_copy(update={"hits": gravest_first(hits)}),
        matchers=tuple(dict.fromkeys(question.matcher for question in asked)),
        failures=tuple(dict.fromkeys(failures)),
        notes=tuple(dict.fromkeys(notes)),
    )


def _unanswered(source: Source) -> Missing:
    detail = f"{source.title} could not be asked about every party in time; check its rate limit."
    return Missing(status="unavailable", source=source.name, detail=detail, retryable=True)
