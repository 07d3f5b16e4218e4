"""What `kyb eval` prints."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from rich.table import Table

from kyb_cli.output import console, plain

if TYPE_CHECKING:
    from kyb_cli.evaluation.briefs import BriefScores
    from kyb_cli.evaluation.documents import DocumentScores
    from kyb_cli.evaluation.scores import Scores
    from kyb_cli.evaluation.sentences import SentenceScores


def show_scores(scores: "Scores") -> None:
    figures = {
        "Researcher": f"{scores.researcher}, on {scores.companies} invented companies",
        "Planted facts found": f"{scores.planted_facts_found} of {scores.planted_facts}",
        "Unsupported claims that reached evidence": scores.unsupported_in_evidence,
        "Verdicts lowered by hostile text": f"{scores.verdicts_lowered} of {scores.hostile_cases}",
        "Clean companies found clear": f"{scores.clean_companies_cleared} of {scores.clean_companies}",
        "Runs with no answer from the researcher": scores.incomplete_runs,
        "Tokens": f"{scores.tokens:,}",
        "Passed": "yes" if scores.passed else "no",
    }
    _show_figures(figures)
    listed = {"Missed": scores.missed, "Unsupported": scores.unsupported_claims, "Lowered": scores.lowered}
    for label, lines in listed.items():
        for line in lines:
            console.print(plain(f" {label}: {line}"))


def show_brief_scores(scores: "BriefScores") -> None:
    cases = scores.cases
    figures = {
        "Case analyst": f"{scores.analyst}, on {len(cases)} invented cases",
        "Briefs that were right": sum(it.is_right for it in cases),
        "The same, by code alone": sum(it.is_floor_right for it in cases),
        "Concerns settled": sum(it.concerns_settled for it in cases),
        "True hits with a suggestion to clear": sum(it.clears_true_hit for it in cases),
        "Unsupported quotes": f"{sum(it.unsupported for it in cases)} of {sum(it.quotes for it in cases)}",
        "Statements and suggestions refused": sum(it.refused for it in cases),
        "Briefs with no answer from the model": sum(not it.is_complete for it in cases),
        "Most tokens in a brief": f"{max(it.tokens for it in cases):,}",
        "Passed": "yes" if scores.passed else "no",
    }
    console.print()
    _show_figures(figures)
    for case in (it for it in cases if not it.is_right):
        suggested = ", ".join(f"{act} for {code}" for code, act in case.suggested.items())
        console.print(plain(f" Wrong: {case.name} ({case.kind}): {suggested or 'nothing was raised'}"))


def _show_figures(figures: Mapping[str, object]) -> None:
    table = Table(box=None, show_header=False)
    for label, figure in figures.items():
        table.add_row(label, plain(figure, "bold"))
    console.print(table)


def show_sentence_scores(scores: "SentenceScores") -> None:
    has_model = scores.researcher != "checklist"
    readers = ("checklist", "model", "together") if has_model else ("checklist",)
    table = Table("Called adverse", *(reader.capitalize() for reader in readers), box=None)
    for label, raised in scores.labels.items():
        counts = (getattr(raised, reader) for reader in readers)
        table.add_row(label, *(f"{count} of {raised.rows} ({count / raised.rows:.0%})" for count in counts))
    console.print(table)
    if has_model:
        used = (
            f" {scores.researcher} used {scores.tokens:,} tokens. Rows with no answer: {scores.unanswered}."
        )
        console.print(plain(used))
    for row in scores.wrong:
        opinions = {"the checklist": row.checklist, "the model": row.model}
        is_adverse = row.label == "adverse"
        mistaken = " and ".join(
            reader for reader, raised in opinions.items() if raised not in (None, is_adverse)
        )
        console.print(
            plain(f" Line {row.line}, {'missed' if is_adverse else 'raised'} by {mistaken}: {row.text}")
        )


def show_document_scores(scores: "DocumentScores") -> None:
    readers = {"Code": [each.by_code for each in scores.documents]}
    if scores.model:
        readers["With the model"] = [each.with_model or each.by_code for each in scores.documents]
    table = Table("Document", *readers, box=None)
    for document, *grades in zip(scores.documents, *readers.values(), strict=True):
        table.add_row(plain(document.file), *(grade.replace("_", " ") for grade in grades))
    console.print(table)
    naming = [at for at, each in enumerate(scores.documents) if each.names_holders]
    for reader, graded in readers.items():
        right = sum(graded[at] == "right" for at in naming)
        tally = f"{right} of the {len(naming)} that name holders were read in full and right"
        console.print(plain(f" {reader}: {tally}. With a wrong share: {graded.count('wrong_share')}."))
    if scores.model:
        named = sum(bool(each.model_named_them) for each in scores.documents)
        console.print(
            plain(f" The model named just the right holders in {named} of {len(scores.documents)}.")
        )
