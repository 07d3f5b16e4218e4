"""Checks one run's members against each other: every reply's hash, every act and every quote."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from pydantic_core import from_json

from kyb.audit import layout
from kyb.audit.archive import Mismatch, sha256
from kyb.domain.run.logs import Calls, ProviderCall
from kyb.domain.run.research import Evidence
from kyb.domain.run.result import Result
from kyb.research.grounding import evidence_stands
from kyb.sources.tavily import TAVILY

T = TypeVar("T")
REPLY_DIFFERS = f"differs from its hash in {layout.PROVIDER_CALLS}"
UNREADABLE = "is missing or cannot be read"

# The last line of a page as the researcher sees it. Its wording is ours, so no raw reply holds it.
_DATE_LINE = re.compile(r"(^|\n)(Published)?[ \d.-]*$")


@dataclass(frozen=True)
class Contents:
    result: Result
    result_hash: str
    record: layout.RunRecord
    review: layout.ReviewRecord
    calls: Calls
    opening_message: str

    @property
    def quotes(self) -> tuple[Evidence, ...]:
        return *self.result.research.evidence, *self.result.research.overlooked


@dataclass(frozen=True)
class CheckedRun:
    """All that stays in memory of a run, since a customer's bundle can hold many."""

    run_id: str
    result_hash: str
    quotes: int
    members: Mapping[str, bytes]

    @classmethod
    def of(cls, contents: Contents, members: Mapping[str, bytes]) -> Self:
        return cls(contents.result.run_id, contents.result_hash, len(contents.quotes), members)

    def read(self) -> Contents:
        """The bundle's file must still be open."""
        return _contents(self.members)


class Unreadable(Exception):
    """Its argument names the member."""


def verify_run(members: Mapping[str, bytes], run_id: str) -> tuple[Contents | None, list[Mismatch]]:
    """The contents are None when the members cannot all be read."""
    contents, mismatches = None, []
    try:
        contents = _contents(members)
        mismatches += _against_result(members, run_id, contents)
        mismatches += _replies(members)
        mismatches += _quotes(contents)
    except Unreadable as error:
        mismatches.append(Mismatch(member=str(error), problem=UNREADABLE))
    return contents, mismatches


def parse(members: Mapping[str, bytes], name: str, read: Callable[[bytes], T]) -> T:
    try:
        return read(members[name])
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Unreadable(name) from None


def _contents(members: Mapping[str, bytes]) -> Contents:
    def provider_call(row: dict[str, Any]) -> ProviderCall:
        return ProviderCall(**row, response=parse(members, row["reply"]["member"], bytes.decode))

    def opening_message(transcript: bytes) -> str:
        return str((from_json(transcript) or {"message": ""})["message"])

    return Contents(
        result=parse(members, layout.RESULT, Result.model_validate_json),
        result_hash=sha256(members[layout.RESULT]),
        record=parse(members, layout.RUN, layout.RunRecord.model_validate_json),
        review=parse(members, layout.REVIEW, layout.ReviewRecord.model_validate_json),
        calls=Calls(
            provider_calls=parse(
                members, layout.PROVIDER_CALLS, lambda rows: tuple(map(provider_call, from_json(rows)))
            ),
            tool_calls=parse(members, layout.TOOL_CALLS, layout.ToolCalls.model_validate_json).root,
            guard_rejections=parse(
                members, layout.GUARD_REJECTIONS, layout.GuardRejections.model_validate_json
            ).root,
        ),
        opening_message=parse(members, layout.TRANSCRIPT, opening_message),
    )


def _against_result(members: Mapping[str, bytes], run_id: str, contents: Contents) -> list[Mismatch]:
    result, review = contents.result, contents.review
    extracts = parse(members, layout.RESULT, lambda body: layout.extracts(from_json(body)))
    agrees = {name: parse(members, name, from_json) == value for name, value in extracts.items()}
    agrees[layout.MANIFEST] = run_id == result.run_id
    run = contents.record.run
    agrees[layout.RUN] = (run.run_id, run.request) == (result.run_id, result.request)
    problems = [(name, f"disagrees with {layout.RESULT}") for name, same in agrees.items() if not same]
    # A clearance that an earlier run passed on is bound to that run's result, and an imported one to none.
    on_hits = (*review.clearances, *review.withdrawals)
    acts = (*review.decisions, *(it for it in on_hits if it.run_id == result.run_id and it.result_hash))
    problems += (
        (layout.RESULT, f"is not the result that {act.by} saw on {act.at:%Y-%m-%d at %H:%M} UTC")
        for act in acts
        if act.result_hash != contents.result_hash
    )
    return [Mismatch(member=member, problem=problem) for member, problem in problems]


def _replies(members: Mapping[str, bytes]) -> list[Mismatch]:
    def stored_replies(rows: bytes) -> list[layout.StoredReply]:
        return [layout.StoredReply.model_validate(row["reply"]) for row in from_json(rows)]

    return [
        Mismatch(member=reply.member, problem=REPLY_DIFFERS)
        for reply in parse(members, layout.PROVIDER_CALLS, stored_replies)
        if sha256(members[reply.member]) != reply.sha256
    ]


def _quotes(contents: Contents) -> Iterator[Mismatch]:
    for evidence in contents.quotes:
        if not _stands(evidence, contents):
            problem = f"quotes “{evidence.quote[:200]}”, which does not stand in {evidence.source_url}"
            yield Mismatch(member=layout.RESULT, problem=problem)


def _stands(evidence: Evidence, contents: Contents) -> bool:
    """A web page's words must be in the raw reply. A record is quoted as a tool worded it."""
    from_page = _DATE_LINE.sub("", evidence.quote)
    if evidence.source == TAVILY.name and from_page:
        raw = Calls(provider_calls=contents.calls.provider_calls)
        return evidence_stands(evidence.model_copy(update={"quote": from_page}), raw)
    return evidence_stands(evidence, contents.calls, contents.opening_message)
