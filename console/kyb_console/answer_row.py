"""One person or organisation in the form that a customer fills in.

The rows make a tree. The customer itself is the root, and each organisation has its own people under it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from werkzeug.datastructures import MultiDict

from kyb.domain.customer.declaration import MAX_PEOPLE
from kyb.domain.run import kinds
from kyb_console.check_form import share_of

ROOT = "0"
# Three thirds, each typed as 33.3, are not worth a question.
_ALL_PCT = 99.5


@dataclass(frozen=True)
class Row:
    """Its fields are named as in `pct-3`, after its key."""

    typed: MultiDict[str, str]
    key: str
    body: "Row | None" = None
    """The organisation in which it has its roles."""

    def text(self, field: str) -> str:
        """The page hides the fields that do not apply, and they may still hold what was typed before."""
        hidden = ["country", "number", "ends"] if self.is_person else ["birth_date", "nationality"]
        if not self.has_share:
            hidden.append("pct")
        if self.kind.ends:
            hidden.append("ends")
        return "" if field in hidden else " ".join(self.typed.get(f"{field}-{self.key}", "").split())

    @property
    def name(self) -> str:
        return self.text("name")

    @property
    def kind_name(self) -> str:
        chosen = self.typed.get(f"kind-{self.key}", "")
        return chosen if chosen in kinds.table().kinds else "person" if self.body else "company"

    @property
    def is_person(self) -> bool:
        return self.kind_name == "person"

    @property
    def kind(self) -> kinds.Kind:
        return kinds.kind(None if self.is_person else cast(kinds.EntityKind, self.kind_name))

    @property
    def ends(self) -> kinds.Ending | None:
        return next((cause for cause in kinds.table().ends if cause == self.text("ends")), None)

    @property
    def roles(self) -> list[kinds.Role]:
        offered = self.body.kind.roles if self.body else ()
        return [role for role in offered if role in self.typed.getlist(f"roles-{self.key}")]

    @property
    def has_share(self) -> bool:
        return self.body is not None and self.body.kind.has_shares and "owner" in self.roles

    @property
    def rows(self) -> list["Row"]:
        keys = dict.fromkeys(self.typed.getlist(f"under-{self.key}")[:MAX_PEOPLE])
        return [Row(self.typed, key, self) for key in keys]

    @property
    def members(self) -> list["Row"]:
        """The rows in which anything was typed."""
        fields = ("name", "pct", "birth_date", "nationality", "country", "number")
        return [row for row in self.rows if any(map(row.text, fields))]

    @property
    def total_pct(self) -> float:
        return float(sum(share_of(member.text("pct")) or 0 for member in self.members))

    def doubts(self) -> Iterator[str]:
        """What an organisation's part of the answer lacks. It may be true all the same."""
        named = {role for member in self.members for role in member.roles}
        ends = self.ends or self.kind.ends
        for group in self.kind.lacking(named, ends):
            yield f"No {kinds.table().roles[group[0]].lower()} of {self.name} is named."
        if self.kind.has_shares and not ends:
            # General partners alone are taken to share in all of it.
            if not named & {"owner", "general_partner"}:
                yield f"No owner of {self.name} is named."
            elif "owner" in named and self.total_pct < _ALL_PCT:
                hint = " Write shares in per cent: 50 for a half." if 0 < self.total_pct <= 1 else ""
                yield f"The shares in {self.name} add up to {self.total_pct:g}%, not 100%.{hint}"
        for member in self.members:
            if member.has_share and not member.text("pct"):
                yield f"{member.name} has no share."
            if member.is_person and not member.text("birth_date"):
                yield f"{member.name} has no date of birth."

    def for_check_form(self) -> dict[str, str]:
        fields = ("name", "pct", "birth_date", "nationality", "country", "number", "ends")
        return {field: self.text(field) for field in fields} | {
            "kind": self.kind_name,
            "roles": " ".join(self.roles),
            "owns": self.body.name if self.body and self.body.key != ROOT else "",
        }
