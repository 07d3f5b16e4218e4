"""Who does something."""

from typing import Literal, get_args

from kyb.domain.errors import Forbidden
from kyb.domain.value import Value

Role = Literal["viewer", "analyst", "approver"]
"""Each may do all that the ones before it may."""
ROLES: tuple[Role, ...] = get_args(Role)


class Actor(Value):
    id: str
    """Stable: an IAM ARN, `oidc:ISSUER#SUB`, `local:USER`, or `kyb` for what kyb does by itself."""
    name: str
    """For showing only, since an e-mail address can change hands."""
    roles: tuple[Role, ...] = ()
    signed_in: bool = False

    @classmethod
    def trusted(cls, id: str) -> "Actor":
        """A caller whom IAM or the operating system has let in, and who holds every role."""
        return cls(id=id, name=id, roles=ROLES)

    def has(self, role: Role) -> bool:
        return any(held in self.roles for held in ROLES[ROLES.index(role) :])

    def require(self, role: Role) -> None:
        if not self.has(role):
            raise Forbidden(f"This needs the {role} role, which you do not have.")


KYB = Actor.trusted("kyb")
