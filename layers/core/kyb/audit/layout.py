"""What a bundle holds, and under which names. docs/audit.md describes the format."""

from typing import Any

from kyb.domain.customer.dismissal import Dismissal, Reinstatement
from kyb.domain.customer.review import Clearance, Decision, Withdrawal
from kyb.domain.run.logs import GuardRejection, ToolCall
from kyb.domain.run.result import Run, Setup
from kyb.domain.value import Root, Value

FORMAT = 1
CUSTOMER_FORMAT = 2

MANIFEST = "manifest.json"
RESULT = "result.json"
RUN = "run.json"
REVIEW = "review.json"
PROVIDER_CALLS = "provider_calls.json"
TOOL_CALLS = "tool_calls.json"
GUARD_REJECTIONS = "guard_rejections.json"
TRANSCRIPT = "transcript.json"
CUSTOMER = "customer.json"
INVESTIGATION = "investigation.json"
SOURCES = "sources.json"
INVESTIGATIONS = "investigations/"


class Manifest(Value):
    format: int
    run_id: str
    """Of a customer, the latest."""
    customer_id: str | None = None
    """Only in a customer's bundle."""
    sha256: dict[str, str]
    """Of every other member."""


class RunRecord(Value):
    run: Run
    setup: Setup | None
    """None for a run that never started."""


class ReviewRecord(Value):
    decisions: tuple[Decision, ...]
    clearances: tuple[Clearance, ...]
    withdrawals: tuple[Withdrawal, ...] = ()
    earlier_decisions: tuple[Decision, ...] = ()
    later_decisions: tuple[Decision, ...] = ()
    dismissals: tuple[Dismissal, ...] = ()
    reinstatements: tuple[Reinstatement, ...] = ()


class StoredReply(Value):
    """In a provider call's row, it stands in place of the `response`."""

    member: str
    sha256: str


ToolCalls = Root[tuple[ToolCall, ...]]
GuardRejections = Root[tuple[GuardRejection, ...]]


def run_folder(run_id: str) -> str:
    """In a customer's bundle."""
    return f"runs/{run_id}/"


def document_folder(document_id: str) -> str:
    return f"documents/{document_id}/"


def extracts(result: dict[str, Any]) -> dict[str, object]:
    """Parts of the result that an auditor asks for by name, each as a member of its own."""
    research, screening = result["research"], result["screening"]
    entry_fields = ("list", "entry_id", "entry_hash", "entry")
    return {
        "request.json": result["request"],
        "versions.json": {
            "code": result["code_version"],
            "policy": result["assessment"]["policy_version"],
            "prompt": research["prompt_version"],
            "model": research["model"],
            "lists": screening["lists"],
        },
        "list_entries.json": [
            {"hit_id": hit["id"], **{field: hit[field] for field in entry_fields}}
            for hit in screening["hits"]
        ],
    }
