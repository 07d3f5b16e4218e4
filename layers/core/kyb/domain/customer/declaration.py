"""What a customer's answer does to the people whom it declared before."""

from collections.abc import Iterable, Sequence

from kyb.domain.errors import BadInput
from kyb.domain.identity.names import compare_company_names
from kyb.domain.run.request import DeclaredParty, owning_nothing_named

MAX_PEOPLE = 100


def is_owner(entry: DeclaredParty) -> bool:
    return bool("owner" in entry.roles or entry.pct or (entry.owns and not entry.roles))


def after_answer(
    earlier: Sequence[DeclaredParty],
    answered: Sequence[DeclaredParty],
    company_names: Iterable[str],
) -> tuple[DeclaredParty, ...]:
    """Its owners replace the owners, its directors the directors, and so on. All else stays as it was."""
    own_names = list(company_names)
    people = _owning_by_default(answered, own_names)
    replaced = {str(role) for entry in people if not entry.owns for role in entry.roles} - {"applicant"}
    if any(is_owner(entry) for entry in people):
        replaced.add("owner")
    answered_count = len(people)
    for before in _owning_by_default(earlier, own_names):
        rest = _without(before, replaced)
        has_part = bool(rest.roles) or is_owner(rest)
        again = next((n for n in range(answered_count) if _restates(people[n], rest)), None)
        if again is not None and not is_owner(rest):
            roles = tuple(dict.fromkeys((*people[again].roles, *rest.roles)))
            people[again] = people[again].model_copy(update={"roles": roles})
        elif (has_part or rest == before) and rest not in people:
            people.append(rest)
    # Whoever held or ran a replaced organisation, such as a corporate trustee, goes with it.
    while orphans := [place for place in owning_nothing_named("", people) if place >= answered_count]:
        del people[orphans[-1]]
    for place in owning_nothing_named("", people):
        raise BadInput(f"people.{place}.owns: names neither the company nor an entry of kind company")
    if len(people) > MAX_PEOPLE:
        raise BadInput(f"people: with those declared earlier, there would be more than {MAX_PEOPLE}")
    return tuple(people)


def _owning_by_default(people: Sequence[DeclaredParty], own_names: Sequence[str]) -> list[DeclaredParty]:
    """`owns` may spell a company in any way, and the customer by any name that no parent has too."""
    parents = [entry.name for entry in people if entry.kind == "company"]
    tidy = []
    for entry in people:
        owns = entry.owns
        if owns and owns.casefold() not in map(str.casefold, parents):
            parent = _spelt_as(owns, parents)
            if parent and owns.casefold() not in map(str.casefold, own_names):
                entry = entry.model_copy(update={"owns": parent})
            elif _spelt_as(owns, own_names):
                entry = entry.model_copy(update={"owns": None, "roles": entry.roles or ("owner",)})
        tidy.append(entry)
    return tidy


def _spelt_as(typed: str, names: Sequence[str]) -> str | None:
    return next((name for name in names if compare_company_names(name, typed) == "same"), None)


def _without(entry: DeclaredParty, replaced: set[str]) -> DeclaredParty:
    """Whoever holds or runs a company further up belongs to the chain of owners."""
    if entry.owns:
        is_gone = "owner" in replaced
        roles = tuple(role for role in entry.roles if role == "applicant" or not is_gone)
    else:
        roles = tuple(role for role in entry.roles if role not in replaced)
    holding = {"pct": None, "owns": None} if "owner" in replaced else {}
    return entry.model_copy(update={"roles": roles, **holding})


def _restates(entry: DeclaredParty, earlier: DeclaredParty) -> bool:
    """It may add a date of birth or a number. With another one, it is someone else."""
    return (
        (entry.kind, entry.name.casefold()) == (earlier.kind, earlier.name.casefold())
        and earlier.birth_date in (None, entry.birth_date)
        and earlier.number in (None, entry.number)
        and (entry.owns == earlier.owns or not earlier.roles)
    )
