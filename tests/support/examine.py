"""A run's hard facts and verdict on an invented world, without the stack and so many times faster."""

import json
from dataclasses import dataclass

from kyb.audit.replay import Replay
from kyb.domain.customer.verification import Verification, fingerprint
from kyb.domain.run.country_risk import load_country_lists
from kyb.domain.run.policy import load_policy
from kyb.domain.run.request import parse_request
from kyb.domain.run.result import Facts, Run, Setup
from kyb.domain.run.screening import Screened
from kyb.domain.value import now
from kyb.screening.screen import screen
from kyb.steps.check import check
from kyb.steps.identify import identify
from kyb.steps.lookup import lookup
from kyb.steps.screen import stored_lookups
from kyb.steps.trace import trace
from kyb.storage.lists import FolderStore
from kyb.verification.facts import derive_facts


@dataclass
class Examined:
    facts: Facts

    def __post_init__(self):
        assessment = load_policy().assess(self.facts.reasons)
        self.outcome, self.reasons = assessment.outcome, assessment.reasons
        self.codes = {reason.code for reason in self.reasons}
        self.checks = {check.check: check.status for check in self.facts.report.checks}
        self.ownership = self.facts.ownership


def vouch(request):
    return Verification(by="analyst", at=now(), document_id="d-1", declaration=fingerprint(request))


def examine(asker, sources, lists_dir, fields, *, verified=False):
    request = parse_request(json.dumps(fields))
    verification = vouch(request) if verified else None
    setup = Setup(
        sources=sources,
        lists=["ofac_sdn"],
        model=None,
        max_tool_hops=0,
        owner_threshold_pct=25,
        reads_parents_officers=True,
        country_lists=load_country_lists(),
        code_version="test",
    )
    context = Replay(Run(run_id="r", request=request, created_at=now(), verification=verification), setup, ())
    context.gateway = asker
    for capability in identify(context)["capabilities"]:
        check(context, capability)
    traced = trace(context, 0)
    while traced["pending"]:
        for position in traced["lookups"]:
            lookup(context, traced["layer"], position)
        traced = trace(context, traced["layer"])
    lookups = stored_lookups(context)
    screening = screen(lookups.parties, FolderStore(lists_dir), setup.lists)
    return Examined(derive_facts(lookups, Screened(screening=screening), setup.owner_threshold_pct))
