"""A concern is keyed by its code and what it is about, and its nature says what can settle it."""

from tests.sequences.reading import entries, is_unattended, open_case
from tests.sequences.witness import require

FOUND = {"adverse_finding", "company_insolvent", "filings_overdue", "ownership_discrepancy", "owners_changed"}
ABOUT_A_PAGE = {"adverse_finding", "page_not_read"}


def only_a_person_settles_a_finding(witness):
    """And nobody is left alone with an unread page that no person has seen."""
    for customer in filter(is_unattended, witness.changed):
        runs = witness.runs_of(customer)
        latest = max((run["created_at"] for _, run in runs), default=None)
        first_seen = {}
        for entry, run in runs:
            for reason in run["assessment"]["reasons"]:
                if reason["outcome"] == "clear":
                    continue
                code = reason["code"]
                concern = code, reason["source_url"] if code in ABOUT_A_PAGE else None
                first_seen.setdefault(concern, entry["number"])
                if code in FOUND or (code == "page_not_read" and run["created_at"] == latest):
                    # A change of owners can happen twice.
                    since = entry["number"] if code == "owners_changed" else first_seen[concern]
                    acts = entries(
                        customer, "decision", "dismissal", "closure", "release", "choice", after=since
                    )
                    is_settled = any(act["kind"] != "release" or act["dismissed"] for act in acts)
                    require(is_settled, f"Nobody decided on {code}, and it is in no case.")


def case_follows_its_concerns(witness):
    for customer in witness.changed:
        still_open = [case for case in customer["cases"] if case["state"] != "closed"]
        case = open_case(customer)
        require(still_open == ([case] if case else []), "More than the one case is open.")
        if case and "concerns" in case:
            is_left = any(concern["state"] == "open" for concern in case["concerns"])
            require(case["ready"] != is_left, "A case is ready with a concern open, or not ready with none.")
