"""The columns that a batch adds, which are no input when its file is read again."""

from collections.abc import Sequence

VERDICT_COLUMNS = ["run_id", "status", "outcome", "risk", "review_required", "reasons"]
CUSTOMER_COLUMNS = ["customer_id", "customer_status", "case_id", "case_state", "changes"]
RESULT_COLUMNS = [*VERDICT_COLUMNS, *CUSTOMER_COLUMNS, "warnings"]

_PREFIX = "input_"


def beside_results(title: str) -> str:
    """An input column's title in a file of results."""
    return _PREFIX + title if title in RESULT_COLUMNS else title


def own_titles(titles: Sequence[str]) -> dict[int, str]:
    """By position, as they were before any batch added its columns."""
    own = dict(enumerate(titles))
    if "run_id" not in titles:
        return own
    start = titles.index("run_id")
    for added in (RESULT_COLUMNS, VERDICT_COLUMNS):
        if titles[start : start + len(added)] == added:
            originals = {beside_results(title): title for title in added}
            ours = range(start, start + len(added))
            return {at: originals.get(title, title) for at, title in own.items() if at not in ours}
    return own
