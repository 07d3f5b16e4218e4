"""`kyb eval`."""

import os
from pathlib import Path
from typing import Annotated, Literal

import typer

from kyb_cli.options import Json


def evaluate(
    file: Annotated[
        Path | None,
        typer.Argument(
            help="Your own sentences: CSV or XLSX with company, text and label. "
            "Or a folder of documents, with answers.json."
        ),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 if the invented companies' evaluation is not passed.")
    ] = False,
    only: Annotated[
        Literal["research", "briefs"] | None, typer.Option(help="Only that half of the invented companies.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Measure the configured model, on invented cases or on your own sentences or documents."""
    from kyb.domain.errors import BadInput
    from kyb_cli.output import error_console, plain, print_json, warn
    from kyb_cli.views.evaluation import show_document_scores, show_sentence_scores

    if file and (strict or only):
        raise BadInput(
            f"--{'strict' if strict else 'only'} judges the invented companies, and takes no file."
        )
    if file and file.is_dir():
        from kyb_cli.evaluation.documents import evaluate_documents

        with error_console.status("Starting") as status:
            scored = evaluate_documents(file, os.environ, lambda name: status.update(plain(name)))
        if as_json:
            print_json(scored)
        else:
            show_document_scores(scored)
        return
    if file:
        from kyb_cli.evaluation.sentences import evaluate_sentences, load_sentences

        sentences = load_sentences(file, warn)
        with error_console.status("Starting") as status:
            read = evaluate_sentences(sentences, os.environ, lambda row: status.update(plain(row)))
        if as_json:
            print_json(read)
        else:
            show_sentence_scores(read)
        return

    has_passed = _evaluate_invented(only, as_json)
    if strict and not has_passed:
        raise typer.Exit(1)


def _evaluate_invented(only: str | None, as_json: bool) -> bool:
    from kyb_cli.evaluation import briefs, cases, scores
    from kyb_cli.output import error_console, plain, print_json
    from kyb_cli.views.evaluation import show_brief_scores, show_scores

    # A copy, since an open stack writes its own settings into the process's environment.
    environ, research, analyst = dict(os.environ), None, None
    with error_console.status("Starting") as status:

        def show_name(name: str) -> None:
            status.update(plain(name))

        if only != "briefs":
            research = scores.evaluate_researcher(cases.load_cases(), environ, show_name)
        if only != "research":
            analyst = briefs.evaluate_analyst(briefs.load_known_cases(), environ, show_name)
    has_passed = all(half.passed for half in (research, analyst) if half)
    if as_json:
        print_json({**dict(research or {}), "briefs": analyst, "passed": has_passed})
        return has_passed
    if research:
        show_scores(research)
    if analyst:
        show_brief_scores(analyst)
    return has_passed
