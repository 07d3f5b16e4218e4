"""Requests, overlapping runs and choices among namesakes."""

from hypothesis import strategies as st
from hypothesis.stateful import precondition, rule

from tests.sequences.acts.base import Sequence, given_any, pick, places, rarely
from tests.sequences.cast import (
    ACME,
    ALDER,
    BIRCH,
    CEDAR,
    EITHER_ACME,
    MULLER,
    NELL,
    OTHER_ACME,
    OTHER_MULLER,
    XAVER,
    YELENA,
    declared,
)
from tests.sequences.reading import entries, is_current
from tests.sequences.witness import require

firms = st.sampled_from([ALDER, ALDER, ALDER, BIRCH, CEDAR, EITHER_ACME, MULLER, OTHER_MULLER])
pairs = firms.map(lambda firm: (firm, firm)) | st.tuples(firms, firms)
references = st.sampled_from(["a", None, "a", "b"])
people = st.sampled_from([[XAVER], [], [NELL], [], [XAVER], [YELENA]])
ORDERS = ("first", "last", "as the second is stored")
statements = st.sampled_from(
    [
        {
            "entity_kind": "trust",
            "people": [declared(XAVER) | {"roles": ["settlor", "trustee", "beneficiary"]}],
        },
        {"entity_kind": "charity", "people": [declared(YELENA) | {"roles": ["senior_manager"]}]},
        {"ends": "dispersed"},
        {"entity_kind": "fund"},
        {"business": {"mcc": "7995", "countries": ["KE"]}},
    ]
)


def ambiguous_runs(machine):
    return [run for run in machine.runs() if run["status"] == "needs_input"]


class Checking(Sequence):
    @rule(firm=firms, reference=references, declaring=people, dies=rarely)
    def check(self, firm, reference, declaring, dies):
        self.office.start(firm, reference, declaring, fresh=True)
        self.finish_runs(dies)

    @rule(firm=firms, reference=references, stated=statements, dies=rarely)
    def check_with_a_kind_or_a_business(self, firm, reference, stated, dies):
        self.office.start(firm, reference, fresh=True, **stated)
        self.finish_runs(dies)

    @given_any(Sequence.customers)
    @rule(place=places, stated=statements, dies=rarely)
    def answer_with_a_kind_or_a_business(self, place, stated, dies):
        before = pick(self.customers(), place)
        route = f"customers/{before['customer_id']}/answers"
        self.act(before, lambda: self.office.post(route, **stated), lambda it: entries(it, "answer"), dies)
        after = self.customer_of(before)
        is_same = all(before[field] == after[field] for field in ("entity_kind", "ends", "people"))
        require(is_same or not after["verification"], "A verification outlived what it vouched for.")
        self.finish_runs()

    @given_any(Sequence.runs)
    @rule(place=places, reference=st.sampled_from(["same", "same", "b", None]), declaring=people)
    def send_the_company_again(self, place, reference, declaring):
        request = pick(self.runs(), place)["request"]
        about = {name: request[name] for name in ("name", "country", "number")}
        self.office.start(
            ALDER, request["reference"] if reference == "same" else reference, declaring, fresh=True, **about
        )
        self.finish_runs()

    @rule(
        firm=firms,
        reference=references,
        declaring=people,
        until=st.sampled_from(["Conclude", "Screen", "Identify"]),
    )
    def leave_a_run_under_way(self, firm, reference, declaring, until):
        self.office.advance(self.office.start(firm, reference, declaring, fresh=True), until)
        self.office.story.append(f"it waits before {until}")

    @rule(pair=pairs, reference=references, declaring=people, first_ends=st.sampled_from(ORDERS))
    def race_two_runs(self, pair, reference, declaring, first_ends):
        first = self.office.start(pair[0], reference, declaring, fresh=True)
        second = self.office.start(pair[1], reference, fresh=True)
        for run_id in (first, second):
            self.office.advance(run_id, until="Conclude")
        self.office.story.append(f"both are about to conclude, and the first ends {first_ends}")
        if first_ends == "first":
            self.office.advance(first)
        elif first_ends == "as the second is stored":
            self.office.before_entry = lambda: self.office.advance(first)
        self.office.advance(second)
        self.office.before_entry = None
        self.finish_runs()

    @precondition(lambda self: self.office.workflows.running())
    @rule()
    def kill_a_run(self):
        execution = self.office.workflows.running()[-1]
        execution.status = "ABORTED"
        self.office.story.append(f"{execution.name} is killed")

    @given_any(Sequence.customers)
    @rule(place=places)
    def check_again(self, place):
        self.office.repeat(pick(self.customers(), place))
        self.finish_runs()

    @given_any(ambiguous_runs)
    @rule(place=places, in_turn=st.lists(st.sampled_from([ACME, OTHER_ACME]), min_size=1, max_size=3))
    def choose(self, place, in_turn):
        asked = pick(ambiguous_runs(self), place)
        for firm in in_turn:
            self.finish_runs()
            reply = self.office.choose(asked, firm)
            self.finish_runs()
            if reply.is_done:
                self._require_one_standing(asked, self.office.result(reply["run_id"]))

    def _require_one_standing(self, asked, chosen):
        for customer in filter(is_current, self.customers()):
            runs = [run for _, run in self.witness.runs_of(customer) if run["company"]]
            is_only_chosen = runs and all(run["previous_run_id"] == asked["run_id"] for run in runs)
            if is_only_chosen and not entries(customer, "decision") and chosen["company"]:
                is_the_one = customer["number"] == chosen["company"]["number"]
                require(is_the_one, "A company that is no longer the chosen one is still a customer.")
