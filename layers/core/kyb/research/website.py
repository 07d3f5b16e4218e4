"""Whether a company's own website shows an activity that is restricted, or that it did not declare."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Literal

from kyb.domain.run.activity import declared_codes, has_phrase, registered_codes, risky_activities
from kyb.domain.run.company import Company
from kyb.domain.run.finding import Activity, Finding, FindingSource
from kyb.domain.run.monitoring_policy import RatingRules
from kyb.domain.run.request import Business
from kyb.domain.run.research import Evidence
from kyb.domain.value import Value, digest
from kyb.model import parse_reply
from kyb.research.page_reading import chosen_sentence, unread_parts
from kyb.research.pages import SourceText, by_address
from kyb.research.subject import Sentence, Subject
from kyb.research.transcript import Expectation, ResearchTurn, Transcript

MAX_DESCRIPTION_CHARS = 400
LEAST_WORDS, LEAST_SENTENCES = 2, 2
"""Of a restricted industry. A baker may well have one "casino night" cake."""
READING_KEY = "urn:kyb:website"

_DISCLAIMS = re.compile(r"\b(no|not|never|cannot|prohibit\w*|forbid\w*|exclud\w*)\b|n['’]t\b", re.IGNORECASE)

Pointed = tuple[Activity, Sequence[Sentence]]
"""What a model says that some sentences of the website show."""


class WebsiteReading(Value):
    verdict: Literal["fits", "restricted_activity", "undeclared_activity"]
    sentence: int = 0


def declared_business(business: Business | None) -> str:
    description = (business and business.description) or ""
    titles = (code.title for code in declared_codes(business))
    return "; ".join(filter(None, (description[:MAX_DESCRIPTION_CHARS], *titles)))


def expectation(business: Business | None, company: Company | None, rules: RatingRules) -> Expectation:
    """An industry that the request or the register shows has its own reason already."""
    known = {activity.name for activity in risky_activities(business, registered_codes(company), rules)}
    restricted = {
        name.replace("_", " "): rule.words
        for name, rule in rules.industries.items()
        if rule.restricted and name not in known
    }
    return Expectation(declared=declared_business(business), restricted=restricted)


def website_of(transcript: Transcript, subject: Subject) -> SourceText | None:
    entries = [entry for entry in transcript.fetched if entry.is_website]
    return next(iter(by_address(entries, subject).values()), None)


def pointed_by_reading(transcript: Transcript, site: SourceText) -> Iterator[Pointed]:
    for turn, reading in _answered(transcript):
        if reading.verdict != "fits":
            yield reading.verdict, [chosen_sentence(turn, reading.sentence, site)]


def is_website_read(transcript: Transcript, site: SourceText) -> bool:
    return not unread_parts(site, (turn for turn, _ in _answered(transcript)))


def _answered(transcript: Transcript) -> Iterator[tuple[ResearchTurn, WebsiteReading]]:
    for turn in transcript.readings_of(READING_KEY):
        if isinstance(reading := parse_reply(turn.text, WebsiteReading), WebsiteReading):
            yield turn, reading


def activity_findings(
    site: SourceText, expected: Expectation, by_model: Sequence[Pointed], today: date
) -> dict[Finding, Evidence]:
    """At most one of each kind. Keywords come first, so a model can add to them and take nothing away."""
    can_show = {"restricted_activity": expected.restricted, "undeclared_activity": expected.declared}
    quotes: dict[Activity, Evidence] = {}
    for activity, sentences in (*_by_keywords(site, expected), *by_model):
        if can_show[activity]:
            quotes.setdefault(activity, site.evidence(sentences))
    return {_finding(activity, evidence, today): evidence for activity, evidence in quotes.items()}


def _by_keywords(site: SourceText, expected: Expectation) -> Iterator[Pointed]:
    offers = [sentence for sentence in site.sentences if not _DISCLAIMS.search(sentence.text)]
    for phrases in expected.restricted.values():
        found = [(it, phrase) for it in offers for phrase in phrases if has_phrase(it.text, phrase)]
        sentences, words = {it.text for it, _ in found}, {phrase for _, phrase in found}
        if len(sentences) >= LEAST_SENTENCES and len(words) >= LEAST_WORDS:
            yield "restricted_activity", [found[0][0]]


def _finding(activity: Activity, evidence: Evidence, today: date) -> Finding:
    return Finding(
        id="f-" + digest(evidence.source_url, activity)[:12],
        category=activity,
        stage="alleged",
        found_on=today,
        quote=evidence.quote,
        sources=(FindingSource(url=evidence.source_url, quote=evidence.quote),),
    )
