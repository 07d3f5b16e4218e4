"""What `kyb verify` found."""

from kyb.audit.recompute import Recomputed
from kyb.audit.verify import BundleCheck
from kyb.domain.customer.acts.erasure import Erased
from kyb_cli.output import console, plain, print_json
from kyb_cli.views.layout import section, table


def print_verification(
    found: BundleCheck, tombstone: Erased | None, recomputed: Recomputed | None, as_json: bool
) -> None:
    customer = found.customer
    quotes = sum(run.quotes for run in found.runs)
    if as_json:
        print_json(
            {
                "ok": not found.mismatches,
                "digest": found.digest,
                "run_id": found.runs[0].run_id if found.runs and not customer else None,
                "customer_id": customer.customer_id if customer else None,
                "run_ids": [run.run_id for run in found.runs],
                "erased_at": tombstone.at if tombstone else None,
                "members": found.members,
                "quotes": quotes,
                "mismatches": found.mismatches,
                "recomputed": recomputed,
            }
        )
        return
    if not found.mismatches:
        lines = [
            plain(f"Verified: {_subject(found)}", "bold green"),
            plain(f"Checked: the seal, members ({found.members}) and quotes ({quotes})."),
        ]
        if tombstone:
            lines.append(
                plain(f"It was exported from the customer that was erased on {tombstone.at.date()}.")
            )
    else:
        lines = [
            plain("Not verified:", "bold red"),
            *(plain(f"  {it.member} {it.problem}") for it in found.mismatches),
        ]
    console.print(*lines, plain(f"SHA-256 {found.digest}"), sep="\n", soft_wrap=True)
    if recomputed:
        _print_recomputed(recomputed)


def _subject(found: BundleCheck) -> str:
    if customer := found.customer:
        held = (
            f"runs: {len(found.runs)}, entries: {customer.last_entry}, documents: {len(customer.documents)}"
        )
        return f"customer {customer.reference or customer.customer_id}, {customer.name} ({held})"
    result = found.runs[0].read().result
    return f"run {result.run_id}, {result.request.name}"


def _print_recomputed(recomputed: Recomputed) -> None:
    rows = [(it.fact, it.recorded or "none", it.today or "none") for it in recomputed.disagreements]
    if rows:
        console.print(section("Today's code disagrees", table(("Fact", "Recorded", "Today"), rows)))
    else:
        console.print("Today's code derives the same company, checks and ownership verdicts.")
    if recomputed.unanswered:
        console.print(section("Questions with no stored reply", *map(plain, recomputed.unanswered)))
