"""What `kyb verify` found."""

from kyb.audit.recompute import Recomputed
from kyb.audit.verify import Verification
from kyb_cli.output import console, plain, print_json
from kyb_cli.views.layout import section, table


def print_verification(found: Verification, recomputed: Recomputed | None, as_json: bool) -> None:
    contents = found.contents
    quotes = len(contents.quotes) if contents else 0
    if as_json:
        print_json(
            {
                "ok": not found.mismatches,
                "digest": found.digest,
                "run_id": contents.result.run_id if contents else None,
                "members": found.members,
                "quotes": quotes,
                "mismatches": found.mismatches,
                "recomputed": recomputed,
            }
        )
        return
    if contents and not found.mismatches:
        lines = [
            plain(f"Verified: run {contents.result.run_id}, {contents.result.request.name}", "bold green"),
            plain(f"Checked: the seal, members ({found.members}) and quotes ({quotes})."),
        ]
    else:
        lines = [
            plain("Not verified:", "bold red"),
            *(plain(f"  {it.member} {it.problem}") for it in found.mismatches),
        ]
    console.print(*lines, plain(f"SHA-256 {found.digest}"), sep="\n", soft_wrap=True)
    if recomputed:
        _print_recomputed(recomputed)


def _print_recomputed(recomputed: Recomputed) -> None:
    rows = [(it.fact, it.recorded or "none", it.today or "none") for it in recomputed.disagreements]
    if rows:
        console.print(section("Today's code disagrees", table(("Fact", "Recorded", "Today"), rows)))
    else:
        console.print("Today's code derives the same company, checks and ownership verdicts.")
    if recomputed.unanswered:
        console.print(section("Questions with no stored reply", *map(plain, recomputed.unanswered)))
