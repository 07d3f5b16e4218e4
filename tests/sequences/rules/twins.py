"""What is known of a company is known under all its references."""

from tests.sequences.reading import entries, is_unattended
from tests.sequences.rules.verdicts import new_clear_runs, what_stands_against
from tests.sequences.witness import require, time_of


def clear_agrees_with_the_twins(witness):
    for customer, entry, run in new_clear_runs(witness):
        for twin in witness.twins_of(customer):
            identified_at = next(time_of(it["at"]) for it, own in witness.runs_of(twin) if own["company"])
            if identified_at > time_of(entry["at"]):
                continue
            if standing := what_stands_against(witness, twin, entry, run):
                require(False, f"A run is clear although another reference holds {standing}.")


def a_rejection_reaches_the_twins(witness):
    for rejected in witness.customers.values():
        if not rejected["rejection"]:
            continue
        twins = witness.twins_of(rejected)
        is_overturned = any(
            entry["decision"] == "approve" and time_of(entry["at"]) > time_of(rejected["rejection"]["at"])
            for twin in twins
            for entry in entries(twin, "decision")
        )
        if not is_overturned:
            require(
                not any(map(is_unattended, twins)), "A rejected company is active under another reference."
            )
