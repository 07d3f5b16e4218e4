"""A short, seeded trial. `python -m tests.sequences.long` makes a long one."""

import pytest
from hypothesis import seed
from hypothesis.stateful import run_state_machine_as_test

from tests.sequences.machine import Customers, trying


@pytest.mark.xfail(reason="The customer model does not keep these rules yet")
def test_no_sequence_of_acts_breaks_a_rule():
    run_state_machine_as_test(seed(1)(lambda: Customers()), settings=trying(60))
