"""The policies that approvers have set, all of which stay on record, and the one that is in force."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from kyb.domain.errors import BadSetting, Conflict
from kyb.domain.run.policy import Policy, load_policy, parse_policy
from kyb.domain.value import Value, digest
from kyb.settings import load_settings
from kyb.storage.folder import Document, Folder

PolicySource = Literal["shipped", "KYB_POLICY", "set"]


class SetPolicy(Value):
    number: int
    at: datetime
    by: str
    by_name: str
    reason: str
    version: str
    text: str
    replaces_file: str | None
    """The digest of the file that `KYB_POLICY` named at the time."""
    proposed_by: str | None = None
    proposed_by_name: str | None = None


_RECORD = Folder("policies")
_POLICY = Document("policy", SetPolicy)
_PROPOSED = Document("proposed", SetPolicy)


def current_policy() -> Policy:
    return in_force()[0]


def in_force() -> tuple[Policy, PolicySource]:
    """Of `KYB_POLICY` and a policy that was set, the one that changed last, so that neither is ignored."""
    file, newest = load_settings().policy, next(history(), None)
    if newest is None or (file and file_digest() != newest.replaces_file):
        return load_policy(file), "KYB_POLICY" if file else "shipped"
    try:
        return parse_policy(newest.text), "set"
    except ValueError as error:
        raise BadSetting(f"The policy {newest.version} does not fit this release: {error}") from None


def file_digest() -> str | None:
    file = load_settings().policy
    try:
        return digest(file.read_bytes()) if file else None
    except OSError as error:
        raise BadSetting(f"KYB_POLICY ({file}): {error}") from None


def history() -> Iterator[SetPolicy]:
    """Newest first."""
    rows = _RECORD.rows(_POLICY, page=1, backwards=True)
    return (SetPolicy.model_validate_json(body) for _, body in rows)


def propose(policy: SetPolicy) -> SetPolicy:
    """Gives the first proposal of these lines. Another policy that is set meanwhile voids it."""
    return _RECORD.put(_PROPOSED, policy, policy.number, digest(policy.text.splitlines()))


def waiting() -> list[SetPolicy]:
    """The proposals that no policy has come after, oldest first."""
    newest = next(history(), None)
    return sorted(_RECORD.all(_PROPOSED, newest.number + 1 if newest else 1), key=lambda it: it.at)


def add(policy: SetPolicy) -> None:
    if _RECORD.put(_POLICY, policy, policy.number) != policy:
        raise Conflict("Someone else has just set a policy; `kyb policy show` gives it.")
