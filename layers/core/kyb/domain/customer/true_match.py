"""A hit that a person has found to be the listed party."""

from kyb.domain.customer.review import Signed


class TrueMatch(Signed):
    customer_id: str
    """On which it was confirmed. The company's other references have a copy."""
    hit_id: str
    party_name: str
    list: str
    entry_id: str
    reason: str

    def __str__(self) -> str:
        return f"{self.party_name} is the party listed as entry {self.entry_id} of {self.list}"
