"""Sentences and refusals hold ids, which a command can take. For a reader, each is put into words here."""

import re
from collections.abc import Iterable, Mapping

from kyb.domain.customer.concerns import CaseReason

ID = re.compile(
    r"\b(?:(?:hit|run|finding|customer) )?(?P<id>[hfrdc]-[0-9a-f]{12,32}|proposal \d+)\b"
    r"(?: (?:in|of) run (?P<within>r-[0-9a-f]{20}))?"
)
_UNKNOWN = {
    "h": "a hit",
    "f": "a finding",
    "r": "another check",
    "d": "a document",
    "c": "another customer",
    "p": "a proposal",
}


def names_behind(reasons: Iterable[CaseReason]) -> dict[str, str]:
    """The hits and findings that they rest on."""
    names: dict[str, str] = {}
    for reason in reasons:
        names |= {hit.hit_id: hit.title for hit in reason.hits}
        if finding := reason.seen_finding:
            names[finding.id] = finding.title
    return names


def name_of(id: str, names: Mapping[str, str]) -> str:
    return names.get(id) or _UNKNOWN[id[0]]


def in_words(text: str, names: Mapping[str, str]) -> str:
    return ID.sub(lambda found: name_of(found["id"], names), text)
