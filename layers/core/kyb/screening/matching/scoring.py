"""Scores two names: the signs that they are one party's, less the signs that they are not."""

import math
import tomllib
from functools import cache
from pathlib import Path

from kyb.screening.matching import companies, people
from kyb.screening.matching.alignment import Alignment, Signs
from kyb.screening.matching.vocabulary import NameKind

THRESHOLD = 0.8
WEIGHTS_FILE = Path(__file__).with_name("weights.toml")

_OTHER_FORM = 0.9
_MISSING_FORM = 0.98
_BEST_INEXACT = 0.97
# A margin of this much takes a score most of the way from the threshold to the best.
_WIDE_MARGIN = 6


def score(names: Alignment) -> float:
    """From 0 to 1. At `THRESHOLD` or above, someone should look."""
    asked, listed = names.asked, names.listed
    if "".join(asked.words) == "".join(listed.words):
        if companies.has_other_form(asked, listed):
            return _OTHER_FORM
        if names.read_as:
            return _BEST_INEXACT
        return 1.0 if bool(asked.forms) == bool(listed.forms) else _MISSING_FORM
    if not names.pairs:
        return 0.0
    lead = margin(names)
    if lead < 0 and not _holds(names):
        return THRESHOLD * math.exp(lead / _WIDE_MARGIN)
    return THRESHOLD + (_BEST_INEXACT - THRESHOLD) * math.tanh(max(0, lead) / _WIDE_MARGIN)


def _holds(names: Alignment) -> bool:
    """Extra words never end a match, so long as what they stand around is distinctive."""
    if names.asked.kind == "company":
        return companies.holds(names)
    core = people.core(names) if names.asked_left else None
    return core is not None and margin(core) >= 0


def margin(names: Alignment) -> float:
    own = weights(names.asked.kind)
    return sum([own[sign] * value for sign, value in signs(names).items() if value])


def signs(names: Alignment) -> Signs:
    return people.signs(names) if names.asked.kind == "person" else companies.signs(names)


@cache
def weights(kind: NameKind) -> dict[str, float]:
    """Those of the signs against are negative."""
    table = tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))[kind]
    return {**table["for"], **{sign: -float(weight) for sign, weight in table["against"].items()}}
