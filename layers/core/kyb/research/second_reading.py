"""Where a claim has words that its source lacks, the model is asked afresh whether the quote bears it out.

It sees only the pairs: no page, no tool and nothing that it said before. It can reject, and nothing else.
"""

from collections.abc import Sequence

from pydantic import ValidationError

from kyb.domain.research import Evidence
from kyb.domain.value import Value
from kyb.research.dispatch import to_text
from kyb.research.grounding import ground
from kyb.research.prompt import Answer
from kyb.research.subject import Subject
from kyb.research.transcript import Transcript


class Verdict(Value):
    number: int
    supported: bool


class Verdicts(Value):
    verdicts: tuple[Verdict, ...]


def in_doubt(transcript: Transcript, subject: Subject) -> list[Evidence]:
    if not (transcript.opening.model and isinstance(answer := transcript.ending, Answer)):
        return []
    grounded = dict.fromkeys(ground(finding, transcript.shown, subject) for finding in answer.findings)
    return [it for it in grounded if isinstance(it, Evidence) and it.added_words]


def question(doubts: Sequence[Evidence]) -> str:
    pairs = [
        {"number": number, "quote": it.quote, "claim": it.claim, "added": it.added_words}
        for number, it in enumerate(doubts, 1)
    ]
    return to_text({"pairs": pairs})


def rejected(transcript: Transcript, subject: Subject) -> list[Evidence]:
    """Without a readable reply the claims stand as code left them, with their added words shown."""
    if transcript.second_reading is None:
        return []
    try:
        verdicts = Verdicts.model_validate_json(transcript.second_reading.text).verdicts
    except ValidationError:
        return []
    numbers = {verdict.number for verdict in verdicts if not verdict.supported}
    return [it for number, it in enumerate(in_doubt(transcript, subject), 1) if number in numbers]
