"""A short, seeded trial. `python -m tests.sequences.long` makes a long one."""

import pytest

from tests.sequences.machine import Customers, try_sequences


@pytest.mark.xfail(reason="The customer model does not keep these rules yet")
def test_no_sequence_of_acts_breaks_a_rule():
    try_sequences(Customers, 60, chosen_seed=1)
