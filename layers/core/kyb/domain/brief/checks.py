"""Which act a model may suggest in place of code's. It can ask for more care, and never for less."""

from kyb.domain.customer.investigation import Suggestion
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.run.research import SuggestedAct

SETTLING: tuple[SuggestedAct, ...] = ("clear", "dismiss", "accept")
_GRAVITY: dict[SuggestedAct, int] = {"escalate": 2, "confirm": 3, "reject": 3}


def gravity(act: SuggestedAct) -> int:
    return 0 if act in SETTLING else _GRAVITY.get(act, 1)


def objection(by_code: Suggestion, act: SuggestedAct) -> str | None:
    if act == by_code.act:
        return None
    if act == "clear":
        return "Code has verified no fact that rules the hit out."
    if act in SETTLING and by_code.act == "review" and _may_settle(by_code, act):
        return None
    if gravity(act) < gravity(by_code.act):
        return f"It is milder than what the facts call for, which is “{by_code.act}”."
    if act not in ("review", "ask", "escalate", "reject"):
        return "Code has found nothing that calls for this act."
    if by_code.act == "confirm":
        return "A true match is to be recorded first."
    return None


def _may_settle(by_code: Suggestion, act: SuggestedAct) -> bool:
    """Only what is a matter of judgement, and no sanctions matter, gap or unread text."""
    code = Code(by_code.code)
    if act == "dismiss":
        return by_code.maybe_namesake
    is_unseen = code.nature == "unknown" or code.has(Trait.HIT | Trait.URGENT | Trait.RESEARCH)
    return not is_unseen and by_code.risk in ("low", "medium")
