"""A true match restricts the company under all its references, until it is lifted."""

from tests.sequences.reading import entries, is_current, outcome
from tests.sequences.witness import require


def only_a_lifting_ends_it(witness):
    for customer in witness.changed:
        turns = entries(customer, "true_match", "restriction", "restriction_lifted")
        if turns and turns[-1]["kind"] != "restriction_lifted":
            require(customer["status"] == "restricted", "A restriction ended, and nobody lifted it.")
            later = [run for entry, run in witness.runs_of(customer) if entry["number"] > turns[-1]["number"]]
            require("clear" not in map(outcome, later), "A run of a restricted customer is clear.")
        if customer["status"] == "restricted":
            require(customer["rating"]["level"] == "high", "A restricted customer is not rated high.")
            require(customer["retain_until"] is None, "A restricted customer's retention has begun.")


def it_reaches_the_twins(witness):
    for customer in witness.customers.values():
        if customer["status"] == "restricted":
            statuses = {twin["status"] for twin in witness.twins_of(customer) if is_current(twin)}
            require(statuses <= {"restricted"}, "A restricted company is free under another reference.")
