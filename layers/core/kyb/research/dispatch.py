"""Runs a tool call between the guards. No tool screens anything itself, so none can forget to."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from pydantic import ValidationError

from kyb.domain.errors import describe
from kyb.domain.lookup import Missing
from kyb.domain.run.logs import GuardRejection
from kyb.domain.value import now
from kyb.guard import flag
from kyb.model import ToolRequest
from kyb.research.tool import Found, Refused, Tool, Workbench
from kyb.research.transcript import Citable, ToolResult

MAX_SHOWN_CHARS = 8_000
KEPT_CHARS = 300
"""Of withheld text, in the guard's ledger."""


def dispatch(
    call: ToolRequest, offered: Sequence[Tool[Any]], bench: Workbench, hop: int, position: int
) -> ToolResult:
    def result(shown: dict[str, Any], **rest: Any) -> ToolResult:
        return ToolResult(hop=hop, position=position, shown=to_text(shown), called_at=now(), **rest)

    def refusal(why: object, *rejections: GuardRejection) -> ToolResult:
        return result({"error": f"Refused: {why}"}, refused=True, rejections=rejections)

    tool = next((tool for tool in offered if tool.name == call.tool), None)
    if tool is None:
        return refusal("no such tool was offered.")
    arguments = call.read_arguments()
    values = arguments.values() if isinstance(arguments, dict) else [arguments]
    if rejection := _reject(f"{tool.source or 'registry'}-query-withheld", map(str, values), hop):
        return refusal("the guard withheld this query.", rejection)
    try:
        found = _run(tool, call, bench)
    except Refused as why:
        return refusal(why)
    missing = {}
    if isinstance(found, Missing):
        missing = {"outage" if found.status == "unavailable" and found.retryable else "absence": found}
        found = Found(note=f"{found.status.replace('_', ' ').capitalize()}: {found.detail}")
    entries, rejections = screen(found.entries, hop)
    shown = present(entries, withheld=len(rejections), note=found.note)
    # The last net: outside text that a tool put in its note, or an order split between two entries.
    rows = (text for row in shown["results"] for field, text in row.items() if field != "source_url")
    whole = "\n".join([*rows, found.note])
    if rejection := _reject("tool-result-withheld", [whole], hop):
        shown, entries = {"error": "The guard withheld this result."}, []
        rejections.append(rejection)
    withheld = [
        entry.url for entry in found.entries if entry.concerns_subject is None and entry not in entries
    ]
    return result(
        shown,
        entries=entries,
        rejections=rejections,
        withheld_urls=withheld,
        cut_short=found.cut_short,
        **missing,
    )


def screen(entries: Iterable[Citable], hop: int | None = None) -> tuple[list[Citable], list[GuardRejection]]:
    """The entries that may be shown, and a rejection for each of the others."""
    passed, rejections = [], []
    # Many entries share an address and a title.
    harmless: set[str] = set()
    for entry in entries:
        texts = [text for text in (entry.text, entry.title or "", entry.url) if text not in harmless]
        if rejection := _reject(f"{entry.source}-result-withheld", texts, hop):
            rejections.append(rejection)
        else:
            passed.append(entry)
            harmless.update(texts)
    return passed, rejections


def present(
    entries: Sequence[Citable], *, withheld: int, note: str = "", max_chars: int = MAX_SHOWN_CHARS
) -> dict[str, Any]:
    """What the researcher sees, with each URL once."""
    results: dict[str, dict[str, str]] = {}
    left_out = 0
    for entry in entries:
        text = entry.excerpt or entry.text
        if (
            size := len(text) + (0 if entry.url in results else len(entry.url + (entry.title or "")))
        ) > max_chars:
            left_out += 1
            continue
        max_chars -= size
        title = {"title": entry.title} if entry.title else {}
        row = results.setdefault(entry.url, {"source_url": entry.url, **title})
        row["text"] = f"{row['text']}\n{text}" if "text" in row else text
    notes = [note]
    if withheld:
        notes.append(f"Entries withheld by the guard: {withheld}.")
    if left_out:
        notes.append(f"Entries left out for length: {left_out}.")
    remarks = {"note": " ".join(notes).strip()} if any(notes) else {}
    return {"results": list(results.values()), **remarks}


def to_text(shown: dict[str, Any]) -> str:
    return json.dumps(shown, ensure_ascii=False, separators=(",", ":"))


def _run(tool: Tool[Any], call: ToolRequest, bench: Workbench) -> Found | Missing:
    try:
        arguments = tool.arguments.model_validate_json(call.arguments)
    except ValidationError as error:
        raise Refused(f"bad arguments ({describe(error)}).") from None
    return tool.run(bench, arguments)


def _reject(code: str, texts: Iterable[str], hop: int | None) -> GuardRejection | None:
    for text in texts:
        if text and (rule := flag(text)):
            return GuardRejection(code=code, rule=rule, text=text[:KEPT_CHARS], hop=hop)
    return None
