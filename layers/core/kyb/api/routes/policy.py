"""The policy: which one is in force, what another would change, and putting that in force."""

from itertools import islice

from pydantic import ConfigDict, Field

from kyb.api.routing import Area, Caller
from kyb.customers.set_policy import set_policy, validated
from kyb.domain.customer.review import Justification
from kyb.domain.value import Value
from kyb.monitoring.policy_change import Preview, preview_page
from kyb.storage import policies
from kyb.storage.policies import PolicySource, SetPolicy

routes = Area()
MAX_HISTORY = 20


class PolicyFile(Value):
    model_config = ConfigDict(extra="forbid")

    text: str
    """As TOML."""


class NewPreview(PolicyFile):
    demo: bool = False
    cursor: str | None = Field(None, pattern=r"^c-[0-9a-f]{32}$")


class NewPolicy(PolicyFile):
    reason: Justification


class PolicyInForce(Value):
    version: str
    source: PolicySource
    history: tuple[SetPolicy, ...]
    """The last twenty that were set, newest first."""
    proposals: tuple[SetPolicy, ...]
    """Each comes into force when another approver sets the same text."""


@routes.get("/v1/policy")
def get_policy() -> PolicyInForce:
    """The policy in force, who has set which, and those that wait for a second approver."""
    policy, source = policies.in_force()
    history = tuple(islice(policies.history(), MAX_HISTORY))
    return PolicyInForce(version=policy.version, source=source, history=history, proposals=policies.waiting())


@routes.post("/v1/policy")
def put_policy_in_force(actor: Caller, sent: NewPolicy) -> SetPolicy:
    """New runs follow it at once, and the next pass applies it to the book."""
    return set_policy(actor, sent.text, sent.reason)


@routes.post("/v1/policy/previews")
def preview_policy(actor: Caller, sent: NewPreview) -> Preview:
    """What this policy would change in a part of the book. Repeat it with each `next_cursor`."""
    actor.require("analyst")
    return preview_page(validated(sent.text), "demo" if sent.demo else "real", sent.cursor or "")
