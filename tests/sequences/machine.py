"""Random sequences of acts, judged by the seven rules for a customer.

To add an act, write one `@rule` in a file of `acts/`, and name its class here if it is a new one. To add a
check, write a function in `rules/`, and list it in `rules/__init__.py`.
"""

import sys
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.internal.conjecture.engine import ConjectureRunner
from hypothesis.stateful import run_state_machine_as_test

from tests.sequences import rules
from tests.sequences.acts.asking import Asking
from tests.sequences.acts.checking import Checking
from tests.sequences.acts.deciding import Deciding
from tests.sequences.acts.importing import Importing
from tests.sequences.acts.investigating import Investigating
from tests.sequences.acts.keeping import Keeping
from tests.sequences.acts.policy import Governing
from tests.sequences.acts.restricting import Restricting
from tests.sequences.acts.settling import Settling
from tests.sequences.acts.world import World
from tests.sequences.cast import SUSPECTS

STEPS = 10


class Customers(
    Asking, Checking, Deciding, Governing, Importing, Investigating, Keeping, Restricting, Settling, World
):
    def teardown(self):
        try:
            if failure := sys.exception():
                failure.add_note("\n".join(self.office.story))
            else:
                self._list_everyone()
        finally:
            self.office.__exit__()

    def _list_everyone(self):
        """Whoever has slipped out of watching shows now."""
        try:
            self.settle()
            if any(map(self.witness.last_named, self.customers())):
                self.change_the_list(SUSPECTS, is_renumbered=False)
                self.monitor(recheck=False)
            self.hold(rules.AT_THE_END)
        except AssertionError as failure:
            failure.add_note("\n".join(self.office.story))
            raise


def try_sequences(machine, how_many, chosen_seed):
    """A failure is not shrunk, which would take minutes. Its story is in its notes."""
    trial = settings(
        max_examples=how_many,
        stateful_step_count=STEPS,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    # Otherwise two sequences in three are near copies of the one before.
    with patch.object(ConjectureRunner, "generate_mutations_from"):
        run_state_machine_as_test(seed(chosen_seed)(lambda: machine()), settings=trial)
