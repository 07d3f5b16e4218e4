"""Checks a bundle against itself: its seal, every hash and every quote. Nothing here does I/O."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic_core import from_json

from kyb.audit import layout
from kyb.audit.archive import WHOLE_FILE, Mismatch, resembles_bundle, sha256, unpack
from kyb.domain.errors import BadInput, KybError
from kyb.domain.logs import Calls, ProviderCall
from kyb.domain.research import Evidence
from kyb.domain.run import Result
from kyb.research.grounding import evidence_stands
from kyb.sources.tavily import TAVILY

T = TypeVar("T")

# The last line of a page as the researcher sees it. Its wording is ours, so no raw reply holds it.
_DATE_LINE = re.compile(r"(^|\n)(Published)?[ \d.-]*$")


@dataclass(frozen=True)
class Contents:
    result: Result
    record: layout.RunRecord
    review: layout.ReviewRecord
    calls: Calls
    opening_message: str

    @property
    def quotes(self) -> tuple[Evidence, ...]:
        return *self.result.research.evidence, *self.result.research.overlooked


@dataclass(frozen=True)
class Verification:
    digest: str
    members: int
    mismatches: list[Mismatch]
    contents: Contents | None
    """None when the members cannot all be read."""


class _Unreadable(Exception):
    """Its argument names the member."""


def verify_bundle(content: bytes, expected_digest: str | None = None) -> Verification:
    if not resembles_bundle(content):
        raise BadInput("This is no audit bundle: it is not a zip file.")
    found, mismatches = unpack(content)
    digest = sha256(content)
    if expected_digest not in (None, digest):
        mismatches.append(Mismatch(member=WHOLE_FILE, problem=f"does not have the digest {expected_digest}"))
    members = {name: body for name, body in found.items() if body is not None}
    contents = None
    try:
        manifest = _parse(members, layout.MANIFEST, layout.Manifest.model_validate_json)
        if manifest.format > layout.FORMAT and not mismatches:
            raise KybError("This bundle was made by a newer release of kyb; upgrade to verify it.")
        mismatches += _against_manifest(found, manifest)
        contents = _contents(members)
        mismatches += _against_result(members, manifest, contents)
        mismatches += _replies(members, mismatches)
        mismatches += _quotes(contents)
    except _Unreadable as error:
        if str(error) not in (mismatch.member for mismatch in mismatches):
            mismatches.append(Mismatch(member=str(error), problem="is missing or cannot be read"))
    return Verification(digest, len(found), mismatches, contents)


def _parse(members: Mapping[str, bytes], name: str, read: Callable[[bytes], T]) -> T:
    try:
        return read(members[name])
    except (ValueError, LookupError, TypeError, AttributeError):
        raise _Unreadable(name) from None


def _contents(members: Mapping[str, bytes]) -> Contents:
    def provider_call(row: dict[str, Any]) -> ProviderCall:
        return ProviderCall(**row, response=_parse(members, row["reply"]["member"], bytes.decode))

    def opening_message(transcript: bytes) -> str:
        return str((from_json(transcript) or {"message": ""})["message"])

    return Contents(
        result=_parse(members, layout.RESULT, Result.model_validate_json),
        record=_parse(members, layout.RUN, layout.RunRecord.model_validate_json),
        review=_parse(members, layout.REVIEW, layout.ReviewRecord.model_validate_json),
        calls=Calls(
            provider_calls=_parse(
                members, layout.PROVIDER_CALLS, lambda rows: tuple(map(provider_call, from_json(rows)))
            ),
            tool_calls=_parse(members, layout.TOOL_CALLS, layout.ToolCalls.model_validate_json).root,
            guard_rejections=_parse(
                members, layout.GUARD_REJECTIONS, layout.GuardRejections.model_validate_json
            ).root,
        ),
        opening_message=_parse(members, layout.TRANSCRIPT, opening_message),
    )


def _against_manifest(found: Mapping[str, bytes | None], manifest: layout.Manifest) -> Iterator[Mismatch]:
    for name in sorted({*found, *manifest.sha256} - {layout.MANIFEST}):
        if name not in found:
            yield Mismatch(member=name, problem="is in the manifest, and missing from the bundle")
        elif name not in manifest.sha256:
            yield Mismatch(member=name, problem="is not in the manifest")
        elif (body := found[name]) is None:
            yield Mismatch(member=name, problem="is damaged and cannot be unpacked")
        elif sha256(body) != manifest.sha256[name]:
            yield Mismatch(member=name, problem="differs from its hash in the manifest")


def _against_result(
    members: Mapping[str, bytes], manifest: layout.Manifest, contents: Contents
) -> list[Mismatch]:
    result, review = contents.result, contents.review
    extracts = _parse(members, layout.RESULT, lambda body: layout.extracts(from_json(body)))
    agrees = {name: _parse(members, name, from_json) == value for name, value in extracts.items()}
    agrees[layout.MANIFEST] = manifest.run_id == result.run_id
    run = contents.record.run
    agrees[layout.RUN] = (run.run_id, run.request) == (result.run_id, result.request)
    problems = [(name, f"disagrees with {layout.RESULT}") for name, same in agrees.items() if not same]
    # A clearance that an earlier run passed on is bound to that run's result.
    acts = (*review.decisions, *(it for it in review.clearances if it.run_id == result.run_id))
    problems += (
        (layout.RESULT, f"is not the result that {act.by} saw on {act.at:%Y-%m-%d at %H:%M} UTC")
        for act in acts
        if act.result_hash != sha256(members[layout.RESULT])
    )
    return [Mismatch(member=member, problem=problem) for member, problem in problems]


def _replies(members: Mapping[str, bytes], known: list[Mismatch]) -> list[Mismatch]:
    def stored_replies(rows: bytes) -> list[layout.StoredReply]:
        return [layout.StoredReply.model_validate(row["reply"]) for row in from_json(rows)]

    named = {mismatch.member for mismatch in known}
    return [
        Mismatch(member=reply.member, problem=f"differs from its hash in {layout.PROVIDER_CALLS}")
        for reply in _parse(members, layout.PROVIDER_CALLS, stored_replies)
        if reply.member not in named and sha256(members[reply.member]) != reply.sha256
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
