"""Confirming a true match, and lifting the restriction."""

from hypothesis.stateful import rule

from tests.sequences.acts.base import Sequence, given_any, pick, places, rarely, staff
from tests.sequences.acts.settling import hits
from tests.sequences.office import OPERATOR
from tests.sequences.witness import require


def restricted(machine):
    return [customer for customer in machine.customers() if customer["status"] == "restricted"]


class Restricting(Sequence):
    @given_any(hits)
    @rule(place=places, by=staff, dies=rarely)
    def confirm_a_match(self, place, by, dies):
        run, hit_id = pick(hits(self), place)
        self.act(
            self.customer_of(run),
            lambda: self.office.on_run(run, "true-matches", by, hit_id=hit_id),
            lambda it: it["status"] == "restricted",
            dies,
        )

    @given_any(restricted)
    @rule(place=places, by=staff, dies=rarely)
    def lift_a_restriction(self, place, by, dies):
        customer = pick(restricted(self), place)
        reply = self.act(
            customer,
            lambda: self.office.on_customer(customer, "lifting", by),
            lambda it: it["status"] != "restricted",
            dies,
        )
        if reply and reply.is_done and by != OPERATOR:
            proposers = {it["by_name"] for it in customer["proposals"] if it["act"] == "lift"}
            require(proposers - {by}, "One person who was signed in lifted a restriction.")
