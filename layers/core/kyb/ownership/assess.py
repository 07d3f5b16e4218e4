"""The `ownership` check, and the reasons that follow from the traced graph and the screening."""

from collections.abc import Iterator

from kyb.domain.run.ownership import SUBJECT, Gap, Ownership, SanctionsRegime
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Check, Checked, CheckStatus, Reason, about
from kyb.domain.run.screening import Screening
from kyb.ownership.analysis import analyse, describe_loop
from kyb.ownership.blocking import FrozenParties
from kyb.ownership.managers import with_senior_managers
from kyb.ownership.stops import flagged
from kyb.ownership.walk import Walk

_FREEZE_LISTS: dict[SanctionsRegime, str] = {"ofac": "ofac_sdn", "uk": "uk", "eu": "eu"}
_RULES: dict[SanctionsRegime, str] = {
    "ofac": "OFAC's 50 Percent Rule",
    "uk": "the UK's ownership and control test",
    "eu": "the EU's ownership and control test",
}


def assess(
    walk: Walk, screening: Screening, threshold_pct: float
) -> tuple[Ownership, Checked, tuple[Reason, ...]]:
    """The ownership, its check, and the reasons that belong to the `sanctions` check."""
    graph = Ownership(
        parties=walk.parties,
        holdings=walk.holdings,
        gaps=walk.gaps,
        ends=walk.ends,
        associates=walk.associates,
        verification=walk.verification,
        notes=walk.notes,
    )
    listed = {regime: _listed(regime, walk, screening) for regime in _FREEZE_LISTS}
    ownership = with_senior_managers(analyse(graph, SUBJECT, listed, threshold_pct), walk)
    reasons = tuple(dict.fromkeys((*_findings(ownership), *walk.reasons)))
    check = Check(
        check="ownership",
        status=_status(ownership, reasons),
        summary=_summary(ownership),
        source_url=walk.source_url,
    )
    return ownership, Checked(check=check, reasons=reasons), tuple(_sanctions(ownership, walk))


def _listed(regime: SanctionsRegime, walk: Walk, screening: Screening) -> FrozenParties:
    hits = [hit for hit in screening.hits if regime in hit.freezes_in]
    # The register that marks owners as sanctioned is the UK's, and it does not say which measure applies.
    flagged = walk.flagged_as_sanctioned if regime == "uk" else ()
    return FrozenParties(
        confirmed={hit.party for hit in hits if hit.status == "confirmed"},
        potential={hit.party for hit in hits if hit.status == "potential"}.union(flagged),
        searched=any(it.list == _FREEZE_LISTS[regime] and it.status != "missing" for it in screening.lists),
    )


def _findings(ownership: Ownership) -> Iterator[Reason]:
    names = ownership.names()
    for gap in ownership.gaps:
        name = names[gap.party]
        yield Reason(
            code=_code(gap),
            about=f"{gap.party} {gap.cause}",
            message=f"{name}: {gap.reason}",
            next_action=gap.ask_for and f"About {name}, ask the customer for {gap.ask_for}.",
            retryable=gap.retryable,
        )
    for end in ownership.ends:
        message = f"{names[end.party]}: {end.reason}"
        if end.cause == "declared":
            proof = ownership.proof_of(end)
            action = proof and f"Verify what is declared of {names[end.party]} against {proof}."
            yield Reason(
                code=Code.ownership_declared_only, about=end.party, message=message, next_action=action
            )
        elif end.cause == "small":
            yield Reason(code=Code.ownership_small_holder, about=end.party, message=message)
    for loop in ownership.loops:
        yield Reason(code=Code.ownership_loop, about=about(sorted(loop)), message=describe_loop(loop, names))
    for party in ownership.over_allocated:
        message = f"The holdings filed for {names[party]} come to more than 100%."
        yield Reason(code=Code.ownership_inconsistent, about=party, message=message)
    if ownership.senior_manager_fallback:
        message = "Every branch is complete, and no natural person qualifies as a beneficial owner."
        if managers := ", ".join(manager.name for manager in ownership.senior_managers):
            message += f" Its senior managers stand in: {managers}."
        yield Reason(code=Code.ownership_no_beneficial_owner, about=SUBJECT, message=message)


def _code(gap: Gap) -> Code:
    if gap.cause == "outage":
        return Code.source_unavailable
    if gap.cause == "dissolved":
        return Code.ownership_chain_broken
    has_no_register = (gap.party, gap.cause) == (SUBJECT, "not_covered")
    return Code.ownership_not_covered if has_no_register else Code.ownership_gap


def _status(ownership: Ownership, reasons: tuple[Reason, ...]) -> CheckStatus:
    codes = {reason.code for reason in reasons if reason.kind.nature != "note"}
    if codes == {Code.ownership_not_covered}:
        return "not_covered"
    if ownership.gaps:
        return "inconclusive"
    return "warning" if codes or any(end.cause == "no_owner" for end in ownership.ends) else "pass"


def _summary(ownership: Ownership) -> str:
    names = ownership.names()
    owners = [owner for found in ownership.beneficial_owners.values() for owner in found]
    met = dict.fromkeys(owner.party for owner in owners if owner.verdict == "met")
    possible = dict.fromkeys(owner.party for owner in owners if owner.party not in met)
    sentences = [
        f"{label}: {', '.join(names[party] for party in parties)}."
        for label, parties in (("Beneficial owners", met), ("Possible beneficial owners", possible))
        if parties
    ]
    stopped = [f"{names[stop.party]}: {stop.reason.rstrip('.')}." for stop in ownership.stops()]
    sentences += stopped[:3] + ([f"{len(stopped) - 3} more branches stop."] if len(stopped) > 3 else [])
    return " ".join(sentences) or "No natural person qualifies as a beneficial owner."


def _sanctions(ownership: Ownership, walk: Walk) -> Iterator[Reason]:
    names = ownership.names()
    for party in walk.flagged_as_sanctioned:
        yield flagged(party, names[party])
    for regime, paths in ownership.blocked_paths.items():
        # A hit on the company itself is the screening's to report.
        if through := ", ".join(dict.fromkeys(names[path[0]] for path in paths if len(path) > 1)):
            met = ownership.blocked[regime] == "met"
            caught = "is caught" if met else "may be caught"
            yield Reason(
                code=Code.blocked_by_ownership if met else Code.possibly_blocked_by_ownership,
                about=about(regime, sorted({path[0] for path in paths})),
                message=f"{names[SUBJECT]} {caught} by {_RULES[regime]} through {through}.",
            )
