"""An approver tries a policy and puts it in force, and a pass applies it."""

from hypothesis import strategies as st
from hypothesis.stateful import rule

from tests.sequences import rules
from tests.sequences.acts.base import POLICY, Sequence
from tests.sequences.office import REASON
from tests.sequences.reading import entries
from tests.sequences.witness import require

POLICIES = {
    "as at first": "",
    "lax": """
        [reasons]
        filings_overdue = { outcome = "clear", risk = "low" }
        ownership_gap = { outcome = "clear", risk = "low" }
        registration_not_covered = { outcome = "clear", risk = "low" }
    """,
    "strict": """
        reasons.ownership_gap = { outcome = "review", risk = "high" }
        reasons.research_not_repeated = { risk = "medium" }
        rating = { medium = 1, high = 2, many_layers = 1 }
        reviews = { high = 6 }
    """,
}


class Governing(Sequence):
    @rule(name=st.sampled_from(list(POLICIES)))
    def change_the_policy(self, name):
        self.settle()
        office, own = self.office, POLICY.read_text(encoding="utf-8").replace("version =", "# version =")
        text = f"{POLICIES[name]}\n{own}"
        office.story.append(f"the policy becomes: {name}")

        def preview():
            changes = office.call("POST", "policy/previews", body={"text": text})["changes"]
            return {change["customer_id"]: change for change in changes}

        before, foreseen = dict(self.witness.customers), preview()
        assert office.call("POST", "policy", body={"text": text, "reason": REASON}).is_done
        office.monitor()
        self.hold((*rules.AFTER_EVERY_STEP, *rules.AFTER_A_PASS))
        for customer_id, earlier in before.items():
            _is_as_foreseen(earlier, self.witness.customers[customer_id], foreseen.get(customer_id))
        require(not preview(), "A pass left a part of the policy unapplied.")


def _is_as_foreseen(before, after, change):
    """The pass applies the policy before it starts any run."""
    standing = {"rating": before["rating"]["level"], "case_open": bool(before["open_case_id"])}
    foreseen = {field: change["after"][field] for field in standing} if change else standing
    for entry in entries(after, "policy", after=before["last_entry"]):
        standing = {"rating": entry["rating"]["level"], "case_open": bool(entry["effects"]["case_id"])}
    require(standing == foreseen, "A pass did not do what the preview said.")
