import iso3166

from kyb_local.demo import Firm
from kyb_local.demo.wire import Response
from kyb_local.demo.world import days_ago

CAPITAL = 5000


def answer(world, request):
    firms = [firm for firm in world.register.values() if firm.country == "SK"]
    if request.path != "/search":
        firm = firms[int(request.path.split("/")[-1]) - 1]
        return Response(_row(firms, firm) | _details(firm))
    named = world.firms_named(request.params["fullName"]) if "fullName" in request.params else []
    found = [firm for firm in firms if firm in named or firm.number == request.params.get("identifier")]
    return Response({"results": [_row(firms, firm) for firm in found]})


def _row(firms, firm):
    return {
        "id": firms.index(firm) + 1,
        "identifiers": [{"value": firm.number}],
        "fullNames": [{"value": firm.name}],
        "addresses": [{"street": "Vymyslená", "buildingNumber": "1", **_address("SK")}],
        "establishment": days_ago(firm.age_days),
    }


def _details(firm):
    is_joint_stock = firm.name.endswith("a.s.")
    standing = ("94", "Jediný akcionár a.s.") if is_joint_stock else ("99", "Spoločník v.o.s. / s.r.o.")
    return {
        "legalForms": [{"value": {"code": "121" if is_joint_stock else "112"}}],
        "statutoryBodies": [entry(officer, "3", "Konateľ") for officer in firm.officers],
        "stakeholders": [entry(stake.holder, *standing) | _ended(stake) for stake in firm.owners],
        "equities": [{"valuePaid": CAPITAL}, {"value": CAPITAL}],
        "deposits": [
            deposit(stake.holder, CAPITAL * stake.pct / 100) | _ended(stake)
            for stake in firm.owners
            if not is_joint_stock
        ],
        **firm.profile,
    }


def _ended(stake):
    return {"validTo": days_ago(100)} if stake.ceased else {}


def _address(country):
    return {
        "municipality": {"value": "Vzorovce"},
        "country": {"code": iso3166.countries[country[:2]].numeric},
    }


def deposit(party, amount):
    return _name(party) | {"amount": amount}


def entry(party, code, words):
    is_firm = isinstance(party, Firm)
    number = {"identifier": party.number if party.country == "SK" else "Neuvedené"} if is_firm else {}
    address = _address(party.country if is_firm else "SK")
    return {"stakeholderType": {"value": words, "code": code}, "address": address, **_name(party), **number}


def _name(party):
    if isinstance(party, Firm):
        return {"fullName": party.name}
    *given, surname = party.name.split()
    return {
        "personName": {"formatedName": f"Ing. {party.name}", "givenNames": given, "familyNames": [surname]}
    }
