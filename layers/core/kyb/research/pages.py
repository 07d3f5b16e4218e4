"""All that one address returned in a run, and the sentences in it that keywords find adverse."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from kyb.domain.run.research import Evidence
from kyb.research.reading import read
from kyb.research.subject import Sentence, Subject
from kyb.research.transcript import Citable

CONTEXT_CHARS = 300
MAX_QUOTES_PER_PAGE = 3


class SourceText(NamedTuple):
    entries: Sequence[Citable]
    text: str
    """Title first."""
    sentences: Sequence[Sentence]

    @property
    def url(self) -> str:
        return self.entries[0].url

    @property
    def link(self) -> str:
        return self.entries[0].link or self.url

    @property
    def title(self) -> str | None:
        return self.entries[0].title

    @property
    def published_on(self) -> date | None:
        return next((entry.published_on for entry in self.entries if entry.published_on), None)

    @property
    def is_web_page(self) -> bool:
        return self.entries[0].concerns_subject is None

    @property
    def names_subject(self) -> bool:
        """The company or a beneficial owner, or a namesake of either. An officer's name is not enough."""
        return any(sentence.about not in ("party", "nobody") for sentence in self.sentences)

    @property
    def is_of_namesake(self) -> bool:
        return all(sentence.about in ("namesake", "nobody") for sentence in self.sentences)

    @property
    def first_mention(self) -> Sentence:
        return next((it for it in self.sentences if it.about != "nobody"), self.sentences[0])

    @property
    def is_cut(self) -> bool:
        """Whether it names the subject, perhaps only in the part that was too long to keep."""
        return any(entry.cut for entry in self.entries)

    def touched(self, start: int, end: int) -> list[Sentence]:
        return [sentence for sentence in self.sentences if sentence.start < end and start < sentence.end]

    def whole_lines(self, quoted: Sequence[Sentence]) -> Sequence[Sentence]:
        """A record's line says whose words it holds, so no quote may leave its beginning out."""
        if self.is_web_page or self.entries[0].excerpt:
            return quoted
        end = self.text.find("\n", quoted[-1].end - 1)
        return self.touched(self.text.rfind("\n", 0, quoted[0].start) + 1, end if end > 0 else len(self.text))

    def evidence(self, quoted: Sequence[Sentence], *, adverse: bool = True) -> Evidence:
        """Of whole sentences, since a clipped one can say the opposite."""
        start = quoted[0].start
        quote = self.text[start : quoted[-1].end].rstrip()
        end = start + len(quote)
        in_doubt = not self.names_subject or any(it.about in ("namesake", "maybe_namesake") for it in quoted)
        return Evidence(
            claim=quote,
            quote=quote,
            source_url=self.url,
            adverse=adverse,
            maybe_namesake=self.is_web_page and in_doubt,
            source=self.entries[0].source,
            title=self.title,
            before=self.text[max(0, start - CONTEXT_CHARS) : start],
            after=self.text[end : end + CONTEXT_CHARS],
        )


def by_address(entries: Sequence[Citable], subject: Subject) -> dict[str, SourceText]:
    grouped: dict[str, list[Citable]] = {}
    for entry in entries:
        grouped.setdefault(entry.url, []).append(entry)
    sources = {}
    for url, group in grouped.items():
        text = "\n".join(dict.fromkeys(part for entry in group for part in (entry.title, entry.text) if part))
        sources[url] = SourceText(group, text, subject.sentences(text))
    return sources


def adverse_sentences(page: SourceText) -> list[Sentence]:
    """The gravest few, and of web pages alone: what registers state is already in the report."""
    if not (page.is_web_page and page.names_subject):
        return []
    ours = [it for it in page.sentences if it.refers and it.about not in ("namesake", "nobody")]
    adverse = {sentence.words: sentence for sentence in ours if read(sentence.words).is_adverse}
    # A headline mostly repeats its page.
    body = [sentence for sentence in adverse.values() if sentence.text != page.title]
    return sorted(body or adverse.values(), key=lambda sentence: read(sentence.words).rank)[
        :MAX_QUOTES_PER_PAGE
    ]


def most_telling(sentences: Sequence[Sentence], max_chars: int) -> dict[int, str]:
    """As many as fit, by their position. Bad news of the company is taken first."""

    def dullness(position: int) -> tuple[bool, bool, bool]:
        sentence = sentences[position]
        is_ours = sentence.about != "nobody"
        is_adverse = is_ours and sentence.refers and read(sentence.words).is_adverse
        return not is_ours, not is_adverse, not sentence.refers

    kept: dict[int, str] = {}
    for position in sorted(range(len(sentences)), key=dullness):
        text = sentences[position].text
        if len(text) <= max_chars or not kept:
            kept[position] = text[:max_chars]
            max_chars -= len(kept[position])
    return dict(sorted(kept.items()))
