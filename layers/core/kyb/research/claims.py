"""Compares a model's claim with the sentences that it quotes.

No rule can tell a fair rewording from a lie, so a rewording is never evidence: the quote is. These rules only
catch the claims that plainly have nothing behind them, whose quotes are then not worth showing as findings.
"""

from collections.abc import Sequence

from kyb.domain.run.finding import STAGES
from kyb.research.figures import amounts, figures
from kyb.research.pages import SourceText
from kyb.research.reading import content, read
from kyb.research.subject import Sentence, Subject
from kyb.research.text import plain


def objection(claim: str, quoted: Sequence[Sentence], source: SourceText, subject: Subject) -> str | None:
    if says_the_same(claim, quoted):
        return None
    words = subject.unnamed(plain(claim))
    if missing := figures(claim) - figures(source.text) - figures(" ".join(subject.names)):
        return f"The source does not give {', '.join(sorted(missing)[:5])}."
    if not content(words) & _content(quoted):
        return "Claim and quote share no words beyond the company's name."

    said = read(words)
    readings = [read(sentence.words) for sentence in quoted]
    adverse = [reading for reading in readings if reading.is_adverse]
    is_excused = any(reading.excuse for reading in readings)
    if (said.is_adverse and is_excused and not adverse) or (said.excuse and adverse and not is_excused):
        return "The claim turns the meaning of the quoted sentence around."
    if not said.is_adverse:
        return None

    on_topic = [it.text for it in quoted if read(it.words).topics & said.topics]
    quoted_amounts = amounts(" ".join(on_topic))
    if quoted_amounts and amounts(claim) and not amounts(claim) & quoted_amounts:
        return "The quote gives another amount."
    furthest = max((STAGES.index(reading.stage) for reading in adverse), default=0)
    conduct = {f"#{topic}" for topic in said.topics - {*STAGES, "other"}}
    if STAGES.index(said.stage) > furthest or not conduct <= _content(source.sentences):
        return "The claim says more than the source does."
    return None


def says_the_same(claim: str, quoted: Sequence[Sentence]) -> bool:
    """Word for word, with only case and punctuation set aside."""
    text = " ".join(sentence.text for sentence in quoted)
    return plain(claim).lower() == plain(text).lower() and figures(claim) == figures(text)


def added_words(claim: str, quoted: Sequence[Sentence], subject: Subject) -> tuple[str, ...]:
    known = _content(quoted)
    words = dict.fromkeys(subject.unnamed(plain(claim)).split())
    return tuple(word for word in words if content(word) - known)


def _content(sentences: Sequence[Sentence]) -> set[str]:
    return {term for sentence in sentences for term in content(sentence.words)}
