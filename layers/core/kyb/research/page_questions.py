"""What the model is asked about each page. The guard sees every question first."""

from collections.abc import Iterator, Sequence

from kyb.domain.value import Value
from kyb.guard import flag
from kyb.research.dispatch import to_text
from kyb.research.grounding import grounded_report
from kyb.research.page_reading import unread_parts
from kyb.research.pages import SourceText, adverse_sentences, by_address
from kyb.research.subject import Sentence, Subject
from kyb.research.transcript import Transcript
from kyb.research.website import READING_KEY, website_of

MAX_OTHER_NAMES = 5
CHARS_PER_TOKEN = 3
PROMPT_AND_REPLY_TOKENS = 400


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


def website_questions(transcript: Transcript, subject: Subject) -> Iterator[PageQuestion]:
    """A reading of its own costs the page once. In the loop, every later turn would send it again."""
    site, expected = website_of(transcript, subject), transcript.opening.expectation
    if site is None or expected is None or flag(expected.declared):
        return
    given: dict[str, object] = {
        "declared": expected.declared or None,
        "restricted": list(expected.restricted),
    }
    for part in unread_parts(site, transcript.readings_of(READING_KEY)):
        if asked := numbered_question(READING_KEY, given, part):
            yield asked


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
