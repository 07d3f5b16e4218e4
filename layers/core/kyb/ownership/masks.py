"""Puts declared people behind the masks that a register shows in place of names."""

from collections.abc import Sequence

from kyb.domain.identity.people import fits_mask
from kyb.domain.run.company import Officers
from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.party import Officer, Owner, Party
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Reason
from kyb.domain.run.request import DeclaredParty


class Masks:
    def __init__(self, declared: Sequence[tuple[DeclaredParty, Party]]) -> None:
        self._people = [(entry, party) for entry, party in declared if party.kind == "person"]
        self._fitted: dict[str, None] = {}

    def knows(self, party: Party) -> bool:
        return any(party.id == declared.id for _, declared in self._people)

    def owners(self, owners: Sequence[Owner]) -> list[Owner]:
        """One company's owners. A declared person stands behind at most one of them."""
        unmasked, taken = [], set[str]()
        for owner in owners:
            party = self._fit(owner.party, taken, owner) if owner.masked else None
            shown = {"party": party, "protected": False, "masked": False}
            unmasked.append(owner.model_copy(update=shown) if party else owner)
        return unmasked

    def officers(self, board: Officers) -> Officers:
        """The board is complete once all who run the company are named."""
        named, masked = list(board.officers), []
        taken: dict[str, set[str]] = {}
        for officer in board.masked:
            if party := self._fit(officer, taken.setdefault(officer.role, set())):
                named.append(Officer(**dict(party), role=officer.role, capacity=officer.capacity))
            else:
                masked.append(officer)
        if len(named) == len(board.officers):
            return board
        complete = not board.failure and all(officer.capacity == "auxiliary" for officer in masked)
        return board.model_copy(
            update={"officers": tuple(named), "masked": tuple(masked), "complete": complete}
        )

    def reasons(self) -> list[Reason]:
        message = (
            "The register masks people's names. Their initials and lengths corroborate those that were "
            f"declared: {', '.join(self._fitted)}."
        )
        return (
            [Reason(code=Code.ownership_corroborated, about=SUBJECT, message=message)] if self._fitted else []
        )

    def _fit(self, mask: Party, taken: set[str], owner: Owner | None = None) -> Party | None:
        fitting = [
            (entry, party)
            for entry, party in self._people
            if party.id not in taken and fits_mask(party.name, mask.name)
        ]
        if not fitting:
            return None
        # Relatives can share a mask, and are told apart by their shares.
        shares = [interest.min_pct for interest in owner.interests if interest.min_pct] if owner else []
        _, party = min(fitting, key=lambda fit: [abs((fit[0].pct or 0) - pct) for pct in shares])
        taken.add(party.id)
        self._fitted[party.name] = None
        return party
