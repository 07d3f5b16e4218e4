"""Finds the stored reply that bears out a statement about ownership."""

import re
from collections.abc import Sequence
from urllib.parse import unquote_plus

from kyb.domain.run.ownership import Holding
from kyb.domain.run.party import Party
from kyb.dossier.timeline import Step


def reply_stating(steps: Sequence[Step], holding: Holding, owner: Party, owned: Party) -> Step | None:
    """A reply to a question about the company that names its holder. No link is better than a wrong one."""
    naming = [step for step in replies_about(steps, owned) if _names(step.readable_reply, owner)]
    # An owner is often a director too, so the question most like the holding's own address wins.
    address = _words(holding.source_url or "")
    return max(naming, key=lambda step: len(address & _words(step.question)), default=None)


def replies_about(steps: Sequence[Step], party: Party) -> list[Step]:
    """The registers' replies to questions that name the party, or one of its numbers."""
    marks = [_words(mark) for mark in (party.number, party.lei, party.name) if mark]
    asked = [step for step in steps if step.is_from_register]
    return [step for step in asked if any(mark and mark <= _words(step.question) for mark in marks)]


def _names(text: str, party: Party) -> bool:
    """Registers order and punctuate a name in their own ways."""
    folded = text.casefold()
    if party.lei and party.lei.casefold() in folded:
        return True
    return all(word in folded for word in _words(party.name))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", unquote_plus(text).casefold()))
