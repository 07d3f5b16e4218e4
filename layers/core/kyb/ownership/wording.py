"""Holdings in words, the same in the terminal and on the page."""

from decimal import Decimal

from kyb.domain.run.ownership import Holding

LAWS = {"eu": "EU AMLR", "uk": "UK PSC", "us": "US CDD"}

_CONTROL = {
    "board": "appoints the board",
    "influence": "significant influence",
    "direct_parent": "accounting parent",
    "ultimate_parent": "ultimate accounting parent",
}


def describe_holding(holding: Holding) -> str:
    if holding.interest == "control":
        text = (holding.role or "").replace("_", " ") or _CONTROL.get(str(holding.control), "control")
    elif holding.min_pct is None and holding.max_pct is None:
        text = f"{holding.interest} of unknown size"
    else:
        most = 100 if holding.max_pct is None else holding.max_pct
        text = f"{pct_range(holding.min_pct or 0, most)} {holding.interest}"
    qualifiers = [
        holding.via and f"as {holding.via}",
        "indirect" if holding.directness == "indirect" else None,
        None if holding.basis == "register" else holding.basis,
        "corroborated" if holding.corroborated else None,
    ]
    return text + "".join(f" ({qualifier})" for qualifier in qualifiers if qualifier)


def pct_range(low: float | Decimal, high: float | Decimal) -> str:
    return "–".join(dict.fromkeys(f"{round(float(end), 4):g}" for end in (low, high))) + "%"
