"""Each page that names the company gets a reading of its own: no tools, no history and a fixed schema.

The model answers with a sentence's number, so it cannot invent a quote, and its verdict can only add.
"""

from collections.abc import Iterable
from typing import Literal

from kyb.domain.run.finding import Category, Stage
from kyb.domain.value import Value
from kyb.model import Turn, parse_reply
from kyb.research.pages import SourceText
from kyb.research.subject import Sentence
from kyb.research.transcript import ResearchTurn, Transcript

PART_CHARS = 4_000


class PageReading(Value):
    verdict: Literal["adverse", "not_adverse", "namesake"]
    sentence: int = 0
    category: Category = "other"
    stage: Stage = "alleged"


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
