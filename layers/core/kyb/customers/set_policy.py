"""An approver puts another policy in force, with no build and no restart."""

from kyb.customers.acts import acts_for_two, signed
from kyb.domain.actor import Actor
from kyb.domain.errors import AwaitsSecondPerson, BadInput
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
    # Not only `[four_eyes]`: a reason made clear, a rating's bar or automatic erasure would get round it too.
    if acts_for_two(actor):
        made = _seconded(made)
    policies.add(made)
    return made


def _seconded(made: SetPolicy) -> SetPolicy:
    first = policies.propose(made)
    if first.by == made.by:
        raise AwaitsSecondPerson(
            f"Nothing has changed yet: where four eyes apply, a policy takes two approvers. {made.version} "
            "comes into force when another approver sets the same file."
        )
    return made.model_copy(update={"proposed_by": first.by, "proposed_by_name": first.by_name})
