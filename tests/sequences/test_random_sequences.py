"""A short, seeded trial. `python -m tests.sequences.long` makes a long one."""

from tests.sequences.machine import Customers, try_sequences


def test_no_sequence_of_acts_breaks_a_rule():
    try_sequences(Customers, 60, chosen_seed=1)
