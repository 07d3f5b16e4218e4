"""What acts would do, worked out by the rules that would record them."""

from kyb.domain.customer.review import Effects
from kyb.domain.run.policy import FourEyesAct
from kyb.domain.value import Value


class Forecast(Value):
    refusal: str | None = None
    """Why it would be refused."""
    needs_two: FourEyesAct | None = None
    """It would be only a proposal, on this ground."""
    effects: tuple[Effects, ...] = ()
    """One for each entry that it would make."""


class Forecasts(Value):
    last_entry: int
    """They hold until the customer has a newer one."""
    run_id: str | None
    """The run on which to decide."""
    acts: dict[str, Forecast]
    """By act: `approve`, `reject`, `escalate`, `close`, `reopen`, `check`, `lift`, `erase`, `lift`,
    `clear HIT_ID`, `clear HIT_ID HIT_ID...` for all of a party's, `confirm HIT_ID...`,
    `withdraw HIT_ID`, `dismiss FINDING_ID` and `reinstate FINDING_ID`."""
