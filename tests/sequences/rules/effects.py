"""An act takes effect or is refused, and what has once needed two people still does."""

from tests.sequences.reading import entries, is_current, is_unattended
from tests.sequences.witness import require


def took_effect_or_was_refused(before, reply, after, effect):
    """`effect` says of the customer afterwards whether the act has done what it is for."""
    is_recorded = after["last_entry"] > before["last_entry"]
    if reply.is_refused:
        require(reply.body["detail"], "A refusal gives no cause.")
        require(not is_recorded, "An act was refused, and recorded all the same.")
    elif reply.is_proposal:
        require(after["proposals"], "A proposal waits for nobody.")
    elif is_recorded:
        require(effect(after), f"An act was recorded and did nothing: {after['timeline'][-1]['kind']}.")


def two_people_are_still_needed(witness):
    for before, after in witness.changes:
        if not before or is_unattended(before) or not is_unattended(after):
            continue
        proposer = None
        for entry in after["timeline"]:
            is_seconded = entry.get("decision") == "approve" and entry["by"] != proposer
            has_ended = entry["kind"] == "closure" or entry.get("decision") == "reject"
            if entry["kind"] == "proposal" and entry["act"] == "approve":
                proposer = entry["by"]
            elif is_seconded or has_ended:
                proposer = None
        require(proposer is None, "What needed two people was accepted without the second.")


def an_ended_relationship_stays_ended(witness):
    for before, after in witness.changes:
        if before and before["status"] in ("closed", "rejected"):
            news = entries(after, "run", "decision", after=before["last_entry"])
            if after["status"] in ("closed", "rejected") and not news:
                require(after["retain_until"] == before["retain_until"], "Retention started again.")
        if is_current(after) and (closures := entries(after, "closure")):
            runs = entries(after, "run", after=closures[-1]["number"])
            is_asked = any(run["run_id"] not in witness.office.repeats for run in runs)
            is_reopened = entries(after, "reopening", after=closures[-1]["number"])
            require(is_asked or is_reopened, "A closed customer came back with no new request or reason.")
