"""Plain readings of the API's replies."""

HIT_CODES = {"sanctions_potential", "sanctions_confirmed", "document_names_listed_party"}


def outcome(run):
    return run["assessment"]["outcome"]


def codes(run):
    return {reason["code"] for reason in run["assessment"]["reasons"]}


def open_hits(run):
    return [hit for hit in run["screening"]["hits"] if hit["status"] in ("potential", "confirmed")]


def open_case(customer):
    return next((case for case in customer["cases"] if case["case_id"] == customer["open_case_id"]), None)


def open_codes(customer):
    case = open_case(customer)
    return set(case["reasons"]) if case else set()


def entries(customer, *kinds, after=0):
    return [entry for entry in customer["timeline"] if entry["kind"] in kinds and entry["number"] > after]


def is_current(customer):
    return customer["status"] in ("applicant", "active", "restricted")


def is_unattended(customer):
    """Business goes on, and nobody is asked to look."""
    return customer["status"] == "active" and not customer["open_case_id"] and not customer["held_since"]


def what_is_open(customer):
    """An approval that changes none of this has accepted nothing."""
    case = open_case(customer) or {}
    concerns = case.get("concerns", customer.get("unresolved"))
    return customer["status"], customer["open_case_id"], customer["held_since"], concerns
