"""The people in the Cognito pool that a deployed stack made for its console."""

import re
from typing import TYPE_CHECKING

from kyb.domain.actor import ROLES, Role
from kyb.domain.errors import BadInput
from kyb.domain.value import Value
from kyb_cli.deployed import aws_errors, describe_stack
from kyb_console.signin.settings import default_group

if TYPE_CHECKING:
    from mypy_boto3_cognito_idp import CognitoIdentityProviderClient


class Member(Value):
    email: str
    role: Role | None
    invited: bool
    """Whether an invitation was sent just now."""
    console_url: str


def set_role(stack: str, email: str, role: Role | None) -> Member:
    email = email.strip().lower()
    if not re.fullmatch(r"[^@\s<>]+@[^@\s<>]+\.[^@\s<>]+", email):
        raise BadInput("EMAIL: write one plain address, such as ann@example.com.")
    session, outputs = describe_stack(stack)
    if "ConsoleUrl" not in outputs:
        raise BadInput(f"Stack {stack} has no console. Deploy it with the parameter Console=on.")
    if "UserPoolId" not in outputs:
        raise BadInput(f"Stack {stack} signs people in with your own provider. Add them to a group there.")
    cognito, pool = session.client("cognito-idp"), outputs["UserPoolId"]
    with aws_errors(f"The role of {email} was not set"):
        invited = role is not None and _send_invitation(cognito, pool, email)
        held = cognito.admin_list_groups_for_user(UserPoolId=pool, Username=email)["Groups"]
        others = {default_group(other) for other in ROLES if other != role}
        # First, so that a failure half-way leaves too little access and not too much.
        for group in others & {group["GroupName"] for group in held}:
            cognito.admin_remove_user_from_group(UserPoolId=pool, Username=email, GroupName=group)
        if role:
            cognito.admin_add_user_to_group(UserPoolId=pool, Username=email, GroupName=default_group(role))
    return Member(email=email, role=role, invited=invited, console_url=outputs["ConsoleUrl"])


def _send_invitation(cognito: "CognitoIdentityProviderClient", pool: str, email: str) -> bool:
    """False for a person who has signed in already. One who has not is sent a new temporary password."""
    try:
        cognito.admin_create_user(
            UserPoolId=pool,
            Username=email,
            UserAttributes=[{"Name": "email", "Value": email}, {"Name": "email_verified", "Value": "true"}],
            DesiredDeliveryMediums=["EMAIL"],
        )
    except cognito.exceptions.UsernameExistsException:
        if cognito.admin_get_user(UserPoolId=pool, Username=email)["UserStatus"] != "FORCE_CHANGE_PASSWORD":
            return False
        cognito.admin_create_user(
            UserPoolId=pool, Username=email, MessageAction="RESEND", DesiredDeliveryMediums=["EMAIL"]
        )
    return True
