"""The case rules over random lives: runs in any order, outages, delistings and every act."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from kyb.domain.customer.case_rules import apply, fold, history_reasons
from kyb.domain.customer.run_record import CaseReason, SeenHit
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Cleared, Closed, Decided, RunEnded, Withdrawn
from kyb.domain.run.policy import load_policy
from kyb.domain.run.report import Reason
from kyb.domain.run.request import Request
from kyb.domain.run.result import Registration

POLICY = load_policy()
START = datetime(2030, 1, 1, tzinfo=UTC)
REQUEST = Request(name="Acme Ltd", country="GB", reference="one")
COMPANY = Registration(name="ACME LTD", country="GB", number="99000001")
FOUND = ("company_inactive", "ownership_inconsistent")
NOT_KNOWN = ("ownership_gap", "officers_incomplete", "source_unavailable")
HITS = ("h-1", "h-2")


class Life:
    """Makes entries, and keeps its own account of what still waits for a person."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.customer = Customer(customer_id="c-1")
        self.waiting, self.accepted, self.cleared = set(), set(), set()
        self.run()

    def step(self):
        self.random.choice([*[self.run] * 4, self.decide, self.decide, self.clear, self.withdraw])()
        if self.random.random() < 0.02:
            self.add(Closed, reason="Left.")
            self.waiting = set()

    def run(self):
        run_id = f"r-{self.customer.last_entry}"
        is_down = self.random.random() < 0.2
        codes = ["source_unavailable"] if is_down else self.some(FOUND + NOT_KNOWN)
        hits = [self.hit(hit_id, run_id) for hit_id in self.some(HITS)]
        open_hits = [hit for hit in hits if hit.hit_id not in self.cleared]
        reasons = [self.reason(code, code, run_id) for code in codes]
        reasons += [self.reason("sanctions_potential", hit.hit_id, run_id, (hit,)) for hit in open_hits]
        delisted = set(self.some(HITS)) - {hit.hit_id for hit in hits}
        run = RunEnded(
            at=self.now,
            by="kyb",
            run_id=run_id,
            cause="request",
            # Some runs end after one that started later.
            started_at=self.now - timedelta(hours=self.random.choice([0, 0, 0, 5])),
            request=REQUEST,
            status="completed",
            outcome="review" if reasons else "clear",
            risk="unknown",
            company=None if is_down else COMPANY,
            reasons=tuple(reasons),
            hits=tuple(hits),
            delisted=tuple(delisted),
        )
        past = [self.reason(it.code, it.message, run_id) for it in history_reasons(self.customer, run, ())]
        self.waiting -= delisted
        if self.waiting:
            assert reasons or past, "a run came out clear over a finding that nobody decided"
        self.add(RunEnded, **dict(run) | {"reasons": (*reasons, *past)})
        self.waiting |= (set(codes) & set(FOUND)) - self.accepted
        self.waiting |= {hit.hit_id for hit in open_hits}

    def decide(self):
        decision = self.random.choice(["approve", "approve", "approve", "reject", "escalate"])
        run = self.customer.runs[self.customer.run_ids[-1]]
        self.act(Decided, decision=decision, run_id=run.run_id)
        if decision == "reject":
            self.waiting = set()
        elif decision == "approve" and run.company and not self.waiting & set(HITS):
            self.accepted |= set(FOUND) & (self.waiting | self.ever_found())
            self.waiting = set()

    def clear(self):
        hit_id = self.random.choice(HITS)
        self.act(Cleared, hit_id=hit_id, basis=hit_id)
        self.cleared.add(hit_id)
        self.waiting.discard(hit_id)

    def withdraw(self):
        for hit_id in sorted(self.cleared)[:1]:
            self.act(Withdrawn, hit_id=hit_id, basis=hit_id)
            self.cleared.remove(hit_id)
            if hit_id in self.ever_found():
                self.waiting.add(hit_id)

    def ever_found(self):
        return {reason.message for run in self.customer.runs.values() for reason in run.reasons}

    def some(self, choices):
        return [choice for choice in choices if self.random.random() < 0.15]

    def hit(self, hit_id, run_id):
        listing = {"list": "ofac_sdn", "entry_id": hit_id, "topic": "sanction", "status": "potential"}
        return SeenHit(hit_id=hit_id, run_id=run_id, party_name="Ada", bases=(hit_id,), **listing)

    def reason(self, code, message, run_id, hits=()):
        [assessed] = POLICY.assess([Reason(code=code, message=message)]).reasons
        return CaseReason(**dict(assessed), run_id=run_id, hits=hits)

    def act(self, kind, **fields):
        self.add(kind, **{"run_id": self.customer.run_ids[-1], "result_hash": "", "reason": "So."} | fields)

    def add(self, kind, /, **fields):
        signed = {"number": self.customer.last_entry + 1, "at": self.now, "by": "ann"}
        self.customer = apply(self.customer, kind(**fields | signed))

    @property
    def now(self):
        return START + timedelta(hours=self.customer.last_entry)


@pytest.mark.parametrize("seeds", [range(100), range(100, 200)])
def test_what_was_found_waits_in_the_one_open_case_until_a_person_acts_or_the_entry_is_delisted(seeds):
    steps_with_findings = 0
    for seed in seeds:
        life = Life(seed)
        for _ in range(20):
            life.step()
            customer = life.customer
            open_cases = [case.case_id for case in customer.cases if case.state != "closed"]
            assert open_cases in ([], [customer.open_case_id]), seed
            assert life.waiting <= {reason.message for reason in customer.unresolved}, seed
            if life.waiting:
                steps_with_findings += 1
                assert open_cases, seed
        assert fold("c-1", customer.timeline) == customer
    assert steps_with_findings > 500
