"""`kyb eval`."""

import os
from pathlib import Path
from typing import Annotated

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
    as_json: Json = False,
) -> None:
    """Measure the configured researcher, on invented companies or on your own sentences or documents."""
    from kyb.domain.errors import BadInput
    from kyb_cli.output import error_console, plain, print_json, warn
    from kyb_cli.views.evaluation import show_document_scores, show_scores, show_sentence_scores

    if file and strict:
        raise BadInput("--strict judges the invented companies, and takes no file.")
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

    from kyb_cli.evaluation.cases import load_cases
    from kyb_cli.evaluation.scores import evaluate_researcher

    with error_console.status("Starting") as status:
        scores = evaluate_researcher(load_cases(), os.environ, lambda name: status.update(plain(name)))
    if as_json:
        print_json(scores)
    else:
        show_scores(scores)
    if strict and not scores.passed:
        raise typer.Exit(1)
