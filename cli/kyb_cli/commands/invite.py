"""`kyb invite`."""

from enum import StrEnum
from typing import Annotated

import typer

from kyb_cli.options import Json, Stack


class RoleChoice(StrEnum):
    viewer = "viewer"
    analyst = "analyst"
    approver = "approver"
    none = "none"


def invite(
    email: Annotated[str, typer.Argument(metavar="EMAIL", help="Where the invitation goes.")],
    role: Annotated[RoleChoice, typer.Option(help="It replaces any earlier role. `none` takes access away.")],
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Invite a person to a deployed stack's console, or change their role."""
    from kyb.domain.actor import ROLES
    from kyb.domain.errors import BadInput
    from kyb_cli.output import console, plain, print_json
    from kyb_cli.user_pool import set_role

    if stack is None:
        raise BadInput(
            "Give --stack NAME. For `kyb serve`, people and their groups are kept by your provider."
        )
    member = set_role(stack, email, next((each for each in ROLES if each == role.value), None))
    if as_json:
        return print_json(member)
    if member.invited:
        said = f"Invited {member.email} as {member.role}. They sign in at {member.console_url}"
    elif member.role:
        said = f"From their next sign-in, {member.email} has the {member.role} role."
    else:
        said = f"{member.email} can no longer sign in. A session that is open ends within 8 hours."
    return console.print(plain(said), soft_wrap=True)
