"""Companies House's register of disqualified directors."""

from typing import Any

from kyb_local.demo.world import Banned, Firm, World, days_ago, mentions

BAN_DAYS = 2500


def search_rows(world: World, query: str) -> list[dict[str, Any]]:
    return [
        {"title": banned.party.name, **_birth(banned), "links": {"self": link}}
        for link, banned in _by_link(world).items()
        if mentions(banned.party.name, query)
    ]


def record(world: World, link: str) -> dict[str, Any] | None:
    banned = _by_link(world).get(link)
    if banned is None:
        return None
    starts_on, ends_on = days_ago(BAN_DAYS - banned.days_left), days_ago(-banned.days_left)
    ban = {
        "disqualification_type": "undertaking",
        "disqualified_from": starts_on,
        "disqualified_until": ends_on,
    }
    permissions = [
        {"company_names": [name], "granted_on": starts_on, "expires_on": ends_on}
        for name in banned.may_direct
    ]
    return {**_names(banned), **_birth(banned), "disqualifications": [ban], "permissions_to_act": permissions}


def _by_link(world: World) -> dict[str, Banned]:
    links = {}
    for position, banned in enumerate(world.banned):
        kind = "corporate" if isinstance(banned.party, Firm) else "natural"
        links[f"/disqualified-officers/{kind}/Invented{position}"] = banned
    return links


def _names(banned: Banned) -> dict[str, str]:
    if isinstance(banned.party, Firm):
        return {"name": banned.party.name, "company_number": banned.party.number}
    forenames, _, surname = banned.party.name.rpartition(" ")
    return {"forename": forenames, "surname": surname.upper()}


def _birth(banned: Banned) -> dict[str, str]:
    if isinstance(banned.party, Firm) or not banned.party.born:
        return {}
    return {"date_of_birth": banned.party.born}
