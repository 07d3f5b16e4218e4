"""Whether two runs are about the same company, and whether it has the same owners in both."""

import re
from collections.abc import Iterator, Mapping

from kyb.domain.customer.run_record import Holders
from kyb.domain.customer.state import Customer
from kyb.domain.identity.names import compare_company_names
from kyb.domain.run.request import Request
from kyb.domain.run.result import Registration


def is_another_company(one: Registration | None, other: Registration | None) -> bool:
    """Only two identified companies can differ."""
    if one is None or other is None:
        return False
    if not (one.country.startswith(other.country) or other.country.startswith(one.country)):
        return True
    if one.number and other.number:
        return _bare(one.number) != _bare(other.number)
    return compare_company_names(one.name, other.name) == "different"


def is_same_company(customer: Customer, request: Request, company: Registration | None) -> bool:
    """By number where both sides have one, and otherwise by any name that the customer has gone by."""
    if customer.company and company:
        return not is_another_company(customer.company, company)
    subject = company or request
    if customer.number and subject.number:
        return _bare(customer.number) == _bare(subject.number)
    own_names = (customer.name, *customer.other_names)
    return any(
        compare_company_names(own, name) != "different"
        for own in own_names
        for name in (request.name, subject.name)
    )


def owner_changes(before: Mapping[str, Holders], after: Mapping[str, Holders]) -> str:
    """In words, and blank for none. A company that either side knows nothing about is no change."""
    changes = (change for key in before.keys() & after.keys() for change in _changes(before[key], after[key]))
    return "; ".join(sorted(changes))


def _changes(before: Holders, after: Holders) -> Iterator[str]:
    if before.basis == "declared" and not before.holders:
        # The first owners to be declared replace nobody.
        return
    of = f"of {after.company}" if after.basis == "register" else f"of {after.company}, as declared"
    for holder in after.holders:
        shares = {earlier.share for earlier in before.holders if earlier.is_same(holder)}
        if not shares:
            yield f"{holder.name} has come to hold {holder.share} {of}"
        elif holder.share not in shares:
            yield f"{holder.name} has gone from {min(shares)} to {holder.share} {of}"
    for earlier in before.holders:
        if not any(earlier.is_same(holder) for holder in after.holders):
            yield f"{earlier.name} no longer holds {earlier.share} {of}"


def _bare(number: str) -> str:
    """Sources differ in a number's spaces, dots and leading zeros."""
    return re.sub(r"\W", "", number).lstrip("0").upper()
