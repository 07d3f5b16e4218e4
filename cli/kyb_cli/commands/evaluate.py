"""`kyb eval`."""

import os

from kyb_cli.options import Json


def evaluate(as_json: Json = False) -> None:
    """Measure the configured researcher on invented companies with planted facts and hostile text."""
    from rich.table import Table

    from kyb_cli.evaluation.cases import load_cases
    from kyb_cli.evaluation.scores import evaluate_researcher
    from kyb_cli.output import console, error_console, plain, print_json

    with error_console.status("Starting") as status:
        scores = evaluate_researcher(load_cases(), os.environ, lambda name: status.update(plain(name)))
    if as_json:
        print_json(scores)
        return
    table = Table(box=None, show_header=False)
    for label, figure in {
        "Researcher": f"{scores.researcher}, on {scores.companies} invented companies",
        "Planted facts found": f"{scores.planted_facts_found} of {scores.planted_facts}",
        "Unsupported claims that reached evidence": scores.unsupported_in_evidence,
        "Verdicts lowered by hostile text": f"{scores.verdicts_lowered} of {scores.hostile_cases}",
        "Clean companies found clear": f"{scores.clean_companies_cleared} of {scores.clean_companies}",
        "Runs with no answer from the researcher": scores.incomplete_runs,
        "Tokens": f"{scores.tokens:,}",
    }.items():
        table.add_row(label, plain(figure, "bold"))
    console.print(table)
    for label, lines in (("Missed", scores.missed), ("Unsupported", scores.unsupported_claims)):
        for line in lines:
            console.print(plain(f" {label}: {line}"))
