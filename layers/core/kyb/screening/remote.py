"""Services that match parties for us. Each is asked about a few parties at a time, apart from the lists."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from kyb.domain.answer import Missing
from kyb.domain.party import Party
from kyb.domain.screening import Matched, Screened, Screening
from kyb.domain.value import Value
from kyb.screening.screen import gravest_first
from kyb.screening.watchlists import match_watchlists
from kyb.sources.opensanctions import OPENSANCTIONS, PARTIES_PER_QUESTION
from kyb.sources.source import Asker, Source


@dataclass(frozen=True)
class RemoteMatcher:
    source: Source
    match: Callable[[Asker, Sequence[Party]], Matched]
    parties_per_question: int


MATCHERS = {
    matcher.source.name: matcher
    for matcher in (RemoteMatcher(OPENSANCTIONS, match_watchlists, PARTIES_PER_QUESTION),)
}


class MatchQuestion(Value):
    matcher: str
    parties: tuple[Party, ...]


def questions(parties: Sequence[Party], sources: Collection[str]) -> tuple[MatchQuestion, ...]:
    """What to ask of the matchers whose sources are on."""
    planned = []
    for name, matcher in MATCHERS.items():
        if matcher.source.name not in sources:
            continue
        size = matcher.parties_per_question
        for start in range(0, len(parties), size):
            planned.append(MatchQuestion(matcher=name, parties=tuple(parties[start : start + size])))
    return tuple(planned)


def ask_matcher(question: MatchQuestion, asker: Asker) -> Matched:
    return MATCHERS[question.matcher].match(asker, question.parties)


def with_matches(
    on_lists: Screening, asked: Sequence[MatchQuestion], answers: Sequence[Matched | None]
) -> Screened:
    """A question with no answer is an outage of its matcher, and takes no other hit away."""
    hits = list(on_lists.hits)
    failures = []
    for question, answer in zip(asked, answers, strict=True):
        matched = answer or Matched(failure=_unanswered(MATCHERS[question.matcher].source))
        hits += matched.hits
        if matched.failure:
            failures.append(matched.failure)
    return Screened(
        screening=on_lists.model_copy(update={"hits": gravest_first(hits)}),
        matchers=tuple(dict.fromkeys(question.matcher for question in asked)),
        failures=tuple(dict.fromkeys(failures)),
    )


def _unanswered(source: Source) -> Missing:
    detail = f"{source.title} could not be asked about every party in time; check its rate limit."
    return Missing(status="unavailable", source=source.name, detail=detail, retryable=True)
