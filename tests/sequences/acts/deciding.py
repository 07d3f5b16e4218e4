"""Decisions, and the proposals that some of them become."""

from hypothesis import strategies as st
from hypothesis.stateful import rule

from tests.sequences.acts.base import Sequence, given_any, pick, places, rarely, staff
from tests.sequences.office import APPROVER
from tests.sequences.reading import is_unattended, open_case, what_is_open
from tests.sequences.witness import require


def proposals(machine):
    return [(customer, proposal) for customer in machine.customers() for proposal in customer["proposals"]]


def waiting_customers(machine):
    return [customer for customer in machine.customers() if customer["open_case_id"]]


class Deciding(Sequence):
    @given_any(Sequence.runs)
    @rule(place=places, by=staff, dies=rarely)
    def approve(self, place, by, dies):
        self._approve(pick(self.runs(), place), by, dies)

    @given_any(waiting_customers)
    @rule(place=places, by=staff)
    def approve_and_meet_the_same_again(self, place, by):
        customer = pick(waiting_customers(self), place)
        run = self._check_again(customer)
        if not run or self.witness.twins_of(customer):
            return
        self._approve(run, by)
        if is_unattended(self.customer_of(run)) and self._check_again(customer):
            require(is_unattended(self.customer_of(run)), "What was approved came back unchanged, as new.")

    @given_any(Sequence.runs)
    @rule(place=places, by=staff, dies=rarely)
    def reject(self, place, by, dies):
        run = pick(self.runs(), place)
        self.act(
            self.customer_of(run),
            lambda: self.office.decide(run, "reject", by),
            lambda it: it["rejection"],
            dies,
        )

    @given_any(waiting_customers)
    @rule(place=places, by=staff)
    def escalate(self, place, by):
        customer = pick(waiting_customers(self), place)
        self.act(
            customer,
            lambda: self.office.decide({"run_id": customer["latest_run_id"]}, "escalate", by),
            lambda it: open_case(it)["state"] == "escalated",
        )

    @given_any(proposals)
    @rule(place=places, by=staff, answer=st.sampled_from(["refusal", "confirmation"]), dies=rarely)
    def answer_a_proposal(self, place, by, answer, dies):
        customer, proposal = pick(proposals(self), place)
        reply = self.act(
            customer,
            lambda: self.office.on_customer(customer, f"proposals/{proposal['number']}/{answer}", by),
            lambda it: proposal["number"] not in [each["number"] for each in it["proposals"]],
            dies,
        )
        if reply and answer == "confirmation" and proposal["by_name"] == by:
            require(reply.is_refused, "A proposal was confirmed by its author.")

    @given_any(proposals)
    @rule(place=places)
    def lower_the_rating_and_try_again(self, place):
        customer, proposal = pick(proposals(self), place)
        self.act(customer, lambda: self.office.on_customer(customer, "rating", APPROVER, level="low"), bool)
        if proposal["act"] == "approve":
            self._approve(self.witness.runs[proposal["run_id"]], proposal["by_name"])

    def _approve(self, run, by, dies=False):
        before = self.customer_of(run)
        self.act(
            before,
            lambda: self.office.decide(run, "approve", by),
            # On a customer with nothing open, an approval is a person's sign-off.
            lambda after: what_is_open(after) != what_is_open(before) or not before["open_case_id"],
            dies,
        )

    def _check_again(self, customer):
        self.finish_runs()
        reply = self.office.repeat(customer)
        self.finish_runs()
        return reply.is_done and self.witness.runs[reply["run_id"]]
