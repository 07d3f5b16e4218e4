"""What a declaration says of one organisation besides its shares: its kind, its roles and why it ends."""

from dataclasses import dataclass, field

from kyb.domain.run.kinds import Ending, EntityKind, Kind, kind, table
from kyb.domain.run.ownership import End, Gap


@dataclass
class Claim:
    party: str
    entity_kind: EntityKind | None
    stated: Ending | None
    is_verified: bool
    is_kind_declared: bool = False
    roles: set[str] = field(default_factory=set)
    """Those that a person fills, or an organisation that is traced in its turn."""
    joint_holdings: dict[str, str] = field(default_factory=dict)

    @property
    def kind(self) -> Kind:
        return kind(self.entity_kind)

    @property
    def ends(self) -> Ending | None:
        """A kind that only the register gives is no statement of the customer's."""
        return self.stated or (self.kind.ends if self.is_kind_declared else None)

    def end(self) -> End:
        if self.ends:
            cause = table().ends[self.ends].title
            verified = f"{cause}. A person verified that against a document."
            declared = f"{cause}, by the customer's word alone."
        else:
            who = "owners" if self.kind.has_shares else "parties"
            verified = f"A person verified the declared {who} against a document."
            declared = f"Its {who} are known only from the customer's declaration."
        if self.is_verified:
            return End(party=self.party, cause="verified", reason=verified, stated=self.ends)
        return End(party=self.party, cause="declared", reason=declared, stated=self.ends)

    def unnamed(self) -> Gap | None:
        """A gap for the roles that its kind has, and that nobody is said to fill."""
        lacking = self.kind.lacking(self.roles, self.stated)
        if not lacking:
            return None
        roles = ", and no ".join(" or ".join(group).replace("_", " ") for group in lacking)
        reason = f"The declaration names no {roles}."
        return Gap(party=self.party, cause="no_data", reason=reason, ask_for=self.kind.document)
