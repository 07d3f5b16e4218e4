"""A page that the model passed over gets a reading of its own: no tools, no history and a fixed schema.

The model answers with a sentence's number, so it cannot invent a quote. Keywords have already found nothing
on the page, so its verdict can only add.
"""

from dataclasses import dataclass
from typing import Literal

from kyb.domain.run.finding import Category, Stage
from kyb.domain.value import Value
from kyb.guard import flag
from kyb.model import Conversation, Turn, parse_reply
from kyb.research.dispatch import to_text
from kyb.research.grounding import grounded_report
from kyb.research.pages import SourceText, adverse_sentences, by_address, most_telling
from kyb.research.prompt import Prompt
from kyb.research.subject import Sentence, Subject
from kyb.research.transcript import Transcript

MAX_PAGES = 24
MAX_PAGE_CHARS = 4_000
MAX_OTHER_NAMES = 5
CHARS_PER_TOKEN = 3
PROMPT_AND_REPLY_TOKENS = 400


class PageReading(Value):
    verdict: Literal["adverse", "not_adverse", "namesake"]
    sentence: int = 0
    category: Category = "other"
    stage: Stage = "alleged"


@dataclass(frozen=True)
class PageQuestion:
    url: str
    text: str

    @property
    def expected_tokens(self) -> int:
        return len(self.text) // CHARS_PER_TOKEN + PROMPT_AND_REPLY_TOKENS

    def conversation(self, prompt: Prompt) -> Conversation:
        return Conversation(prompt.page_reading, [self.text], PageReading)


def passed_over(transcript: Transcript, subject: Subject) -> list[PageQuestion]:
    """For the pages that name the company, and that neither the model nor keywords found adverse."""
    evidence, _ = grounded_report(transcript, subject)
    cited = {it.source_url for it in evidence if it.adverse}
    questions = (
        question(page, subject)
        for page in by_address(transcript.pages, subject).values()
        if page.names_subject and page.url not in cited and not adverse_sentences(page)
    )
    return [asked for asked in questions if asked][:MAX_PAGES]


def question(page: SourceText, subject: Subject) -> PageQuestion | None:
    """None if the guard objects to the company's name, or to the page's fragments once they are together."""
    sentences = most_telling(page.sentences, MAX_PAGE_CHARS)
    people = [owner for owner in subject.owners if not flag(owner)]
    if flag(subject.names[0]) or flag("\n".join(sentences.values())):
        return None
    company: dict[str, object] = {"company": subject.names[0], "country": subject.country}
    if other_names := [name for name in subject.names[1 : MAX_OTHER_NAMES + 1] if not flag(name)]:
        company["other_names"] = other_names
    if people:
        company["owners"] = people[:MAX_OTHER_NAMES]
    numbered = {str(position + 1): text for position, text in sentences.items()}
    return PageQuestion(page.url, to_text(company | {"page": numbered}))


def parse_reading(turn: Turn) -> PageReading | None:
    reading = None if turn.failure else parse_reply(turn.text, PageReading)
    return reading if isinstance(reading, PageReading) else None


def chosen_sentence(reading: PageReading, page: SourceText) -> Sentence:
    """A wrong number must not lose the verdict, so the first mention then stands for the page."""
    if 1 <= reading.sentence <= len(page.sentences):
        return page.sentences[reading.sentence - 1]
    return next(sentence for sentence in page.sentences if sentence.about != "nobody")
