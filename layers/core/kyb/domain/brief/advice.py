"""What the record says of an act and the brief that stood when it was made."""

from difflib import SequenceMatcher
from typing import Literal

from kyb.domain.brief.checks import gravity
from kyb.domain.customer.investigation import Investigation
from kyb.domain.customer.review import Advice

KEPT_SHARE = 0.5
"""Of a draft's words. A reason that keeps fewer is the person's own."""


def advice_on(brief: Investigation, done: str, about: str | None, reason: str) -> Advice | None:
    """`about` is a hit or a finding, and None for a decision.

    It goes by the words themselves, so it holds however a draft got into the reason.
    """
    suggested: str | None
    if about is None:
        acts = [suggestion.act for suggestion in brief.suggestions if suggestion.act != "review"]
        unsettled = max((act for act in acts if gravity(act)), key=gravity, default=None)
        suggested, drafts = brief.decision or unsettled, [brief.memo]
    else:
        own = [it for it in brief.suggestions if about in (it.hit_id, it.finding_id) and it.act != "review"]
        suggested, drafts = own[0].act if own else None, [it.draft for it in own]
    draft = next(filter(None, (_use_of(draft, reason) for draft in drafts)), None)
    if not (suggested or draft):
        return None
    return Advice(
        investigation_id=brief.investigation_id,
        suggested=suggested,
        followed=suggested == done if suggested else None,
        draft=draft,
    )


def _use_of(draft: str, reason: str) -> Literal["unchanged", "edited"] | None:
    drafted, written = draft.split(), reason.split()
    if drafted == written:
        return "unchanged"
    kept = sum(block.size for block in SequenceMatcher(None, drafted, written, False).get_matching_blocks())
    return "edited" if kept >= KEPT_SHARE * len(drafted) > 0 else None
