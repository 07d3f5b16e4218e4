"""A verdict is worked out against the timeline that it is appended to."""

from tests.sequences.reading import codes, entries, open_hits, outcome
from tests.sequences.witness import require, suspects_in, time_of


def clear_agrees_with_the_timeline(witness):
    for customer, entry, run in new_clear_runs(witness):
        if standing := what_stands_against(witness, customer, entry, run):
            require(False, f"A run is clear although its own timeline holds {standing}.")


def new_clear_runs(witness):
    for before, after in witness.changes:
        for entry, run in witness.runs_of(after):
            if entry["number"] > (before["last_entry"] if before else 0) and outcome(run) == "clear":
                yield after, entry, run


def what_stands_against(witness, customer, clear_entry, clear_run):
    """What this customer's timeline held at the time, which nobody had settled."""

    def came_before(owner, entry):
        if owner["customer_id"] == clear_run["customer_id"]:
            return entry["number"] < clear_entry["number"]
        return time_of(entry["at"]) < time_of(clear_entry["at"])

    family = (customer, *witness.twins_of(customer))
    acts = [entry for each in family for entry in each["timeline"] if came_before(each, entry)]
    kinds = {act["kind"] for act in acts}
    decisions = sorted((act for act in acts if act["kind"] == "decision"), key=lambda act: time_of(act["at"]))
    verdicts = [act for act in decisions if act["decision"] != "escalate"]
    if verdicts and verdicts[-1]["decision"] == "reject" and verdicts[-1] in entries(customer, "decision"):
        return "a rejection"
    if verdicts or kinds & {"closure", "choice", "release"}:
        return None
    earlier = [run for entry, run in witness.runs_of(customer) if came_before(customer, entry)]
    if "dismissal" not in kinds and any("adverse_finding" in codes(run) for run in earlier):
        return "an undecided finding"
    # A run may fairly miss an entry that was off the list for any part of it.
    if "clearance" not in kinds and witness.list_changed_at < time_of(clear_run["created_at"]):
        hit = suspects_in([hit["party_name"] for run in earlier for hit in open_hits(run)])
        if hit & witness.office.outside.listed.keys():
            return "an open hit"
    return None
