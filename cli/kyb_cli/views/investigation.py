"""What `kyb investigate` prints."""

from collections.abc import Iterable

from rich.padding import Padding

from kyb.domain.customer.investigation import Investigation, Statement, Suggestion
from kyb_cli.output import console, plain

_COMMANDS = {
    "clear": "kyb clear {run_id} {hit_id} --reason TEXT",
    "confirm": "kyb confirm {run_id} {hit_id} --reason TEXT",
    "dismiss": "kyb dismiss {run_id} {finding_id} --reason TEXT",
    "ask": "kyb customers ask {customer_id}",
    "verify": "kyb customers verify-owners {customer_id} --document ID --reason TEXT",
    "choose": "kyb choose {run_id} CANDIDATE",
}


def show_investigation(found: Investigation) -> None:
    author = f"{found.model}, checked by code" if found.model else "code"
    is_answer = found.question and found.model
    _heading(f"{found.question}" if is_answer else f"Brief of {found.case_id or found.customer_id}")
    _lines("Written by", [author])
    _lines("Incomplete" if found.status == "incomplete" else "Problem", found.problems, "yellow")
    for number, suggestion in enumerate(found.suggestions, 1):
        _show_suggestion(number, suggestion, found.customer_id)
    if quoted := [it for it in found.statements if it.by == "model"]:
        _heading("Verified quotes")
        for statement in quoted:
            _show_statement(statement)
    elif is_answer:
        _heading("No source bears out an answer")
    if found.findings:
        _heading("Findings")
        _lines("Found", (f"“{it.quote}” {it.sources[0].url}" for it in found.findings))
    if found.ungrounded:
        _heading("Said by the model, with nothing behind it")
        _lines("Refused", (f"{it.claim} ({it.reason})" for it in found.ungrounded), "dim")
    if found.memo:
        title = "Answer" if is_answer else f"Draft reason{f' to {found.decision}' if found.decision else ''}"
        _heading(title + (", in the model's own words (unverified)" if found.memo_by == "model" else ""))
        _lines("", found.memo.splitlines())
    if found.model:
        _heading(f"Looked at, in {found.tokens:,} tokens")
        _lines("", ("The company's record and its open concerns", *found.looked_at))


def _show_suggestion(number: int, it: Suggestion, customer_id: str) -> None:
    _heading(f"{number}. {it.message}")
    _lines("For", it.facts_for)
    _lines("Against", it.facts_against)
    _lines("Missing", it.missing)
    grounds = "" if it.grounds in ((it.message,), it.facts_for) else it.draft
    _lines("Suggested", [f"{it.act}. {grounds}"], "bold")
    _lines("Unverified", filter(None, [it.unverified_wording]), "dim")
    if command := _COMMANDS.get(it.act):
        _lines("", [command.format(**dict(it), customer_id=customer_id)], "cyan")


def _show_statement(statement: Statement) -> None:
    _lines("", [f"“{' '.join(statement.quote.split())}”"])
    _lines("Source", [" ".join(filter(None, (statement.title, statement.source)))], "dim")
    _lines("Unverified", filter(None, [statement.unverified_wording]), "dim")


def _heading(text: str) -> None:
    console.print()
    console.print(plain(text, "bold"))


def _lines(label: str, texts: Iterable[str], style: str = "") -> None:
    for text in texts:
        console.print(Padding.indent(plain(f"{label}: {text}" if label else text, style), 2))
