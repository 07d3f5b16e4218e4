"""What every act is written with."""

from contextlib import nullcontext
from pathlib import Path

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition

from tests.sequences import rules
from tests.sequences.office import ANALYST, APPROVER, OPERATOR, OTHER_APPROVER, Office
from tests.sequences.rules.effects import took_effect_or_was_refused
from tests.sequences.witness import Witness

POLICY = Path(__file__).parents[1] / "policy.toml"

places = st.integers(0, 3)
"""Which of the things that an act could be done to, counted back from the newest."""
staff = st.sampled_from([APPROVER, OPERATOR, ANALYST, OTHER_APPROVER])
rarely = st.sampled_from([False] * 7 + [True])


def given_any(find):
    """The act is tried only while `find(machine)` has something to do it to."""
    return precondition(lambda machine: bool(find(machine)))


def pick(things, place):
    return things[-1 - place % len(things)]


class Sequence(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.office = Office({"KYB_POLICY": str(POLICY)}).__enter__()
        self.witness = Witness(self.office)

    def customers(self):
        return [each for each in self.witness.customers.values() if each["status"] != "erased"]

    def runs(self):
        return [run for customer in self.customers() for _, run in self.witness.runs_of(customer)]

    def customer_of(self, run):
        return self.witness.customers[run["customer_id"]]

    def act(self, customer, send, effect, dies=False):
        """Returns the reply, or None if the writer died. See `took_effect_or_was_refused` for `effect`."""
        reply = None
        with self.perhaps_dying(dies):
            reply = send()
        self.witness.look()
        if reply:
            took_effect_or_was_refused(customer, reply, self.customer_of(customer), effect)
        self.hold(rules.AFTER_EVERY_STEP)
        return reply

    def perhaps_dying(self, dies):
        if not dies:
            return nullcontext()
        self.office.story.append("the next writer dies after its entry")
        return self.office.dying()

    def finish_runs(self, dies=False):
        with self.perhaps_dying(dies):
            self.office.drain()
        self.hold(rules.AFTER_EVERY_STEP)

    def settle(self):
        """Ends every run, and lets the sweep finish what dead writers left."""
        self.finish_runs()
        self.office.story.append("the sweep")
        self.office.sweep()
        self.witness.look(at_all=self.office.deaths > 0)
        self.hold((*rules.AFTER_EVERY_STEP, *rules.AFTER_A_SWEEP))

    def hold(self, checks):
        self.witness.look()
        for check in checks:
            check(self.witness)
        self.witness.changes.clear()
        assert not self.office.failures, self.office.failures
