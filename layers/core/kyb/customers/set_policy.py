"""An approver puts another policy in force, with no build and no restart."""

from kyb.customers.acts import signed
from kyb.domain.actor import Actor
from kyb.domain.errors import BadInput
from kyb.domain.run.policy import Policy, parse_policy
from kyb.storage import policies
from kyb.storage.policies import SetPolicy


def validated(text: str) -> Policy:
    try:
        return parse_policy(text)
    except ValueError as error:
        raise BadInput(f"The policy is not valid: {error}") from None


def set_policy(actor: Actor, text: str, reason: str) -> SetPolicy:
    """Setting the policy that was set last changes nothing, so that a request can be repeated."""
    actor.require("approver")
    version, file_digest = validated(text).version, policies.file_digest()
    newest = next(policies.history(), None)
    if newest and (newest.text, newest.replaces_file) == (text, file_digest):
        return newest
    made = SetPolicy(
        **signed(actor),
        number=newest.number + 1 if newest else 1,
        reason=reason,
        version=version,
        text=text,
        replaces_file=file_digest,
    )
    policies.add(made)
    return made
