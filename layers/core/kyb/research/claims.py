"""Whether a claim says what its quoted sentences say. Every check can only reject."""

import re
from collections.abc import Iterable, Sequence

from kyb.research.figures import amounts, figures
from kyb.research.places import countries_in, place_pattern
from kyb.research.reading import Reading, Stance, aggravations, fillers, phrases, plain, read
from kyb.research.subject import Sentence, Subject

_GENERAL_TOPICS = ("wrongdoing", "allegation")
"""Any adverse term bears these out."""
_SUPPORTS: dict[Stance, tuple[Stance, ...]] = {
    "asserted": ("asserted",),
    "possible": ("asserted", "possible"),
    "denied": ("denied",),
}
_ACTOR = re.compile(
    r"\b(?<!\bof )(?<!\bin )(?<!\bat )(?<!\bfor )(?<!\bby )(?<![A-Z]\w\w )((?:[A-Z]\w+ )+)"
    r"(?:plc )?(?:was|were|has been|have been|pleaded|admitted)\b"
)


def objection(
    claim: str, quote: str, text: str, page: Sequence[Sentence], quoted: Sequence[Sentence], subject: Subject
) -> str | None:
    """Of `text`, `page` holds the sentences on the subject and `quoted` those that the quote touches."""
    words = subject.unnamed(plain(claim))
    said, passage = read(words), _together(quoted)
    source = _together([*page, *quoted])
    if missing := figures(claim) - figures(text) - figures(" ".join(subject.names)):
        return f"The source does not give {', '.join(sorted(missing)[:5])}."
    quoted_amounts = _amounts_on(said, quoted, text)
    if quoted_amounts and amounts(claim) and not amounts(claim) & quoted_amounts:
        return "The quote gives another amount."
    if not said.content & read(subject.unnamed(plain(quote))).content:
        return "Claim and quote share no words beyond the company's name."
    if said.reversed != passage.reversed or _contradicts(said, passage):
        return "The claim turns the meaning of the quoted sentence around."
    if not _bears_out(said, passage, source) or aggravations(words) - aggravations(plain(text)):
        return "The claim says more than the source does."
    if name := _new_name(words, plain(text), subject):
        return f"The source does not mention {name}."
    if any(_is_about_another(sentence.words, words, subject) for sentence in quoted):
        return "The quoted sentence says this of somebody else."
    return None


def added_words(claim: str, text: str, subject: Subject) -> tuple[str, ...]:
    known = read(plain(text)).content
    words = dict.fromkeys(subject.unnamed(plain(claim)).split())
    return tuple(word for word in words if {stem for stem, _ in read(word).stems} - known)


def _amounts_on(said: Reading, quoted: Sequence[Sentence], text: str) -> set[str]:
    """Those of the sentences on the claim's topic, so that a turnover cannot pass for a fine."""
    topics = {topic for topic, _ in said.topics}
    on_topic = [it for it in quoted if topics & read(it.words).content]
    return {amount for it in on_topic or quoted for amount in amounts(text[it.start : it.end])}


def _together(sentences: Iterable[Sentence]) -> Reading:
    readings = [read(sentence.words) for sentence in sentences]
    return Reading(
        topics=frozenset(topic for it in readings for topic in it.topics),
        stems=frozenset(stem for it in readings for stem in it.stems),
        reversed=any(it.reversed for it in readings),
    )


def _contradicts(said: Reading, passage: Reading) -> bool:
    theirs = {(term, stance == "denied") for term, stance in passage.topics | passage.stems}
    return any(
        (term, stance != "denied") in theirs and (term, stance == "denied") not in theirs
        for term, stance in said.topics | said.stems
    )


def _bears_out(said: Reading, passage: Reading, source: Reading) -> bool:
    def supported(topic: str, stance: Stance, by: Reading) -> bool:
        return any(
            theirs in _SUPPORTS[stance] and (topic == other or topic in _GENERAL_TOPICS)
            for other, theirs in by.topics
        )

    if not all(supported(*topic, source) for topic in said.topics):
        return False
    if said.topics and not any(supported(*topic, passage) for topic in said.topics):
        return False
    # Rewording is fair; a claim that is mostly new words is a new claim.
    new = {stem for stem, _ in said.stems} - source.content
    return len(new) < 2 or 2 * len(new) <= len(said.content) - (not said.topics)


def _new_name(claim: str, source: str, subject: Subject) -> str | None:
    if countries_in(claim) - countries_in(source) - {subject.country}:
        return "that country"
    known = {*source.lower().split(), *plain(" ".join(subject.names)).lower().split(), *fillers()}
    # The first word has its capital anyway, and a month is a figure.
    names = re.findall(r"(?<= )[A-Z][a-z]+\b", place_pattern().sub("it", claim))
    return next(
        (name for name in names if name.lower() not in known and not figures(f"1 {name}") - {"1"}), None
    )


def _is_about_another(sentence: str, claim: str, subject: Subject) -> bool:
    claim_words = set(claim.lower().split())
    outsider = re.search(rf"\bit (?:\w+ )?s (?:\w+ )?{phrases('outsiders').pattern}", sentence)
    if outsider and not phrases("outsiders").search(claim.lower()):
        return True
    own_words = {*plain(" ".join(subject.names)).lower().split(), *fillers()}
    for actor in _ACTOR.findall(sentence):
        named = set(actor.lower().split()) - own_words
        as_insider = subject.names_a_party(actor) and phrases("insiders").search(claim.lower())
        if named and not named & claim_words and not as_insider:
            return True
    return False
