"""Clearing hits and dismissing findings, and taking either back."""

from hypothesis.stateful import rule

from tests.sequences.acts.base import Sequence, given_any, pick, places, rarely, staff
from tests.sequences.reading import open_hits


def hits(machine):
    return [(run, hit["id"]) for run in machine.runs() for hit in open_hits(run)]


def findings(machine):
    return [(run, finding["id"]) for run in machine.runs() for finding in run["research"]["findings"]]


def cleared_hits(machine):
    return [(run, hit_id) for run, hit_id in hits(machine) if machine.customer_of(run)["clearances"]]


def dismissed_findings(machine):
    return [(run, found) for run, found in findings(machine) if machine.customer_of(run)["dismissals"]]


class Settling(Sequence):
    @given_any(hits)
    @rule(place=places, by=staff, dies=rarely)
    def clear(self, place, by, dies):
        run, hit_id = pick(hits(self), place)
        self.act(
            self.customer_of(run),
            lambda: self.office.on_run(run, "clearances", by, hit_id=hit_id),
            lambda it: hit_id in [clearance["hit_id"] for clearance in it["clearances"]],
            dies,
        )

    @given_any(cleared_hits)
    @rule(place=places, by=staff, dies=rarely)
    def withdraw(self, place, by, dies):
        run, hit_id = pick(cleared_hits(self), place)
        before = self.customer_of(run)
        self.act(
            before,
            lambda: self.office.on_run(run, "withdrawals", by, hit_id=hit_id),
            lambda it: len(it["clearances"]) < len(before["clearances"]),
            dies,
        )

    @given_any(findings)
    @rule(place=places, by=staff, dies=rarely)
    def dismiss(self, place, by, dies):
        run, finding_id = pick(findings(self), place)
        self.act(
            self.customer_of(run),
            lambda: self.office.on_run(run, "dismissals", by, finding_id=finding_id),
            lambda it: finding_id in [dismissal["finding_id"] for dismissal in it["dismissals"]],
            dies,
        )

    @given_any(dismissed_findings)
    @rule(place=places, by=staff, dies=rarely)
    def reinstate(self, place, by, dies):
        run, finding_id = pick(dismissed_findings(self), place)
        before = self.customer_of(run)
        self.act(
            before,
            lambda: self.office.on_run(run, "reinstatements", by, finding_id=finding_id),
            lambda it: len(it["dismissals"]) < len(before["dismissals"]),
            dies,
        )

    @given_any(hits)
    @rule(by=staff, dies=rarely)
    def clear_and_think_again(self, by, dies):
        self.clear(0, by, dies=False)
        if cleared_hits(self):
            self.withdraw(0, by, dies)

    @given_any(findings)
    @rule(by=staff, dies=rarely)
    def dismiss_and_think_again(self, by, dies):
        self.dismiss(0, by, dies=False)
        if dismissed_findings(self):
            self.reinstate(0, by, dies)
