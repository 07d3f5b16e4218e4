"""Customers that come from an earlier system."""

from hypothesis import strategies as st
from hypothesis.stateful import rule

from tests.sequences.acts.base import Sequence, rarely, staff
from tests.sequences.acts.checking import firms, people, references
from tests.sequences.cast import declared
from tests.sequences.office import ANALYST
from tests.sequences.reading import is_current
from tests.sequences.witness import require

statuses = st.sampled_from(["active", "active", "active", "applicant", "rejected", "closed"])
NEXT_REVIEW = "2027-02-01"


class Importing(Sequence):
    @rule(firm=firms, reference=references, declaring=people, status=statuses, by=staff, dies=rarely)
    def move_in(self, firm, reference, declaring, status, by, dies):
        standing = {
            "status": status,
            "rating": "medium",
            "approved_on": "2020-03-02",
            "next_review": NEXT_REVIEW,
        }

        def send():
            return self.office.move_in(firm, reference, by, list(map(declared, declaring)), **standing)

        written, reply = dict(self.office.written), None
        with self.perhaps_dying(dies):
            reply = send()
        self.witness.look()
        if reply and reply.is_done and reply["is_new"]:
            customer = self.witness.customers[reply["customer_id"]]
            require(by != ANALYST, "An analyst imported a customer.")
            # Being an applicant elsewhere takes nothing from what kyb itself has found.
            is_kept = status == "applicant" and customer["run_ids"]
            require(is_kept or customer["status"] == status, "An import was recorded without its status.")
            require(customer["rating"]["level"] != "low", "An imported rating was softened.")
            is_in_time = not is_current(customer) or customer["next_review_on"] <= NEXT_REVIEW
            require(is_in_time, "An imported review was put off.")
            written = dict(self.office.written)
            require(not send()["is_new"], "An import was recorded twice.")
        if reply:
            require(self.office.written == written, "A refused or repeated import was recorded.")
        self.finish_runs()
