"""Each page that names the company gets a reading of its own: no tools, no history and a fixed schema.

The model answers with a sentence's number, so it cannot invent a quote, and its verdict can only add.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from kyb.domain.run.finding import Category, Stage
from kyb.domain.value import Value
from kyb.guard import flag
from kyb.model import Turn, parse_reply
from kyb.research.dispatch import to_text
from kyb.research.grounding import grounded_report
from kyb.research.pages import SourceText, adverse_sentences, by_address
from kyb.research.subject import Sentence, Subject
from kyb.research.transcript import ResearchTurn, Transcript

PART_CHARS = 4_000
MAX_OTHER_NAMES = 5
CHARS_PER_TOKEN = 3
PROMPT_AND_REPLY_TOKENS = 400


class PageReading(Value):
    verdict: Literal["adverse", "not_adverse", "namesake"]
    sentence: int = 0
    category: Category = "other"
    stage: Stage = "alleged"


class PageQuestion(Value):
    url: str
    text: str
    sentences: tuple[str, ...]
    """Their fingerprints, in the order of their numbers."""

    @property
    def expected_tokens(self) -> int:
        return len(self.text) // CHARS_PER_TOKEN + PROMPT_AND_REPLY_TOKENS


def page_questions(transcript: Transcript, subject: Subject) -> Iterator[PageQuestion]:
    """About what has not been asked yet, of the pages that neither the model nor keywords found adverse."""
    evidence, _ = grounded_report(transcript, subject)
    cited = {it.source_url for it in evidence if it.adverse}
    pages = by_address(transcript.pages, subject).values()
    # If the tokens run out, it is on the pages that matter least.
    for page in sorted(pages, key=lambda page: page.is_of_namesake):
        if page.names_subject and page.url not in cited and not adverse_sentences(page):
            for part in unread_parts(page, transcript.readings_of(page.url)):
                if asked := question(page, part, subject):
                    yield asked


def unread_parts(page: SourceText, readings: Iterable[ResearchTurn]) -> list[list[Sentence]]:
    """A long page is read in parts, and a later search can bring more of a page that has been read."""
    parts: list[list[Sentence]] = []
    for sentence in page.sentences:
        if not parts or sentence.end - parts[-1][0].start > PART_CHARS:
            parts.append([])
        parts[-1].append(sentence)
    if page.is_web_page:
        parts = [part for part in parts if any(sentence.about != "nobody" for sentence in part)]
    seen = {fingerprint for reading in readings for fingerprint in reading.sentences}
    return [part for part in parts if any(sentence.fingerprint not in seen for sentence in part)]


def question(page: SourceText, part: Sequence[Sentence], subject: Subject) -> PageQuestion | None:
    if flag(subject.names[0]):
        return None
    company: dict[str, object] = {"company": subject.names[0], "country": subject.country}
    if other_names := [name for name in subject.names[1 : MAX_OTHER_NAMES + 1] if not flag(name)]:
        company["other_names"] = other_names
    if people := [owner for owner in subject.owners if not flag(owner)]:
        company["owners"] = people[:MAX_OTHER_NAMES]
    # A later part may speak only of "the firm".
    lead = [] if page.first_mention in part else [page.first_mention]
    return numbered_question(page.url, company, [*lead, *part])


def numbered_question(url: str, given: dict[str, object], part: Sequence[Sentence]) -> PageQuestion | None:
    """None if the guard objects to the page's fragments once they are together."""
    if flag("\n".join(sentence.text for sentence in part)):
        return None
    numbered = {str(number): sentence.text for number, sentence in enumerate(part, 1)}
    fingerprints = tuple(sentence.fingerprint for sentence in part)
    return PageQuestion(url=url, text=to_text(given | {"page": numbered}), sentences=fingerprints)


def parse_reading(turn: Turn) -> PageReading | None:
    reading = None if turn.failure else parse_reply(turn.text, PageReading)
    return reading if isinstance(reading, PageReading) else None


def answered(transcript: Transcript, page: SourceText) -> list[tuple[ResearchTurn, PageReading]]:
    return [(turn, reading) for turn in transcript.readings_of(page.url) if (reading := parse_reading(turn))]


def is_read_whole(transcript: Transcript, page: SourceText) -> bool:
    return not unread_parts(page, (turn for turn, _ in answered(transcript, page)))


def chosen_sentence(turn: ResearchTurn, number: int, page: SourceText) -> Sentence:
    """A wrong number must not lose the verdict, so the first mention then stands for the page."""
    chosen = dict(enumerate(turn.sentences, 1)).get(number)
    return next((it for it in page.sentences if it.fingerprint == chosen), page.first_mention)
