"""The national registers' readers, on their real replies."""

from decimal import Decimal

import pytest

from kyb.sources.lv_ur import client as latvia
from kyb.verification.sanctions import unscreened_officers
from kyb_local.demo import World
from kyb_local.demo.wire import Response
from tests.support.national import registries_of


@pytest.fixture
def replaying(reference_data):
    """Registers that answer a call with the first sample whose key stands in its path or parameters."""

    def registries(samples, edit=lambda text: text):
        def answer(request):
            asked = f"{request.path} {dict(request.params)}"
            folder = reference_data / "providers" / request.source / "samples"
            name = next(name for key, name in samples.items() if key in asked)
            (file,) = folder.glob(f"{name}*")
            status = int(name[6:9]) if name.startswith("error_") else 200
            return Response(edit(file.read_text(encoding="utf-8")), status)

        return registries_of(World(), answer)

    return registries


def read(registries, number, country):
    company = registries.company(number, country)
    return company, registries.officers(company), registries.owners(company)[0]


def shares(answer):
    return [owner.interests[0].min_pct for owner in answer.owners]


def test_a_czech_subsidiary(replaying):
    company, officers, owners = read(replaying({"": "vr_27435148"}), "27435148", "CZ")
    assert (company.name, company.status, len(company.former_names)) == (
        "Vodňanské kuře, s.r.o.",
        "active",
        1,
    )
    assert (len(officers.officers), officers.complete) == (6, True)
    assert {party.name for party in officers.former} == {"CYRIL PŘÍKLADNÝ", "FILIP NÁHRADNÍK"}
    assert ([owner.party.number for owner in owners.owners], shares(owners)) == (["26185610"], [100])


def test_a_czech_trustee_holds_for_others(replaying):
    _, officers, owners = read(replaying({"": "vr_26185610"}), "26185610", "CZ")
    (interest,) = owners.owners[0].interests
    assert (len(owners.owners), interest.via, interest.min_pct, len(officers.officers)) == (1, "trust", 0, 15)
    assert [str(it.left_on) for it in owners.former if it.kind == "person"] == ["2026-02-20"]


def test_a_bankrupt_czech_company_with_a_british_parent(replaying):
    company, _, owners = read(replaying({"": "vr_45193258"}), "45193258", "CZ")
    parent = owners.owners[0].party
    assert (company.status, parent.name, parent.country, parent.number) == (
        "insolvent",
        "LIBERTY OSTRAVA LIMITED",
        "GB",
        None,
    )


def test_three_ways_to_write_a_czech_share(replaying):
    assert shares(read(replaying({"": "vr_people"}), "87654326", "CZ")[2]) == [60, 27.5, 12.5]


@pytest.mark.parametrize(("number", "status"), [("26185610", "active"), ("45193258", "insolvent")])
def test_a_czech_basic_record(replaying, number, status):
    company = replaying({"-vr": "error_404", "": f"subject_{number}"}).company(number, "CZ")
    assert (company.status, company.vat) == (status, f"CZ{number}")


def test_czech_searches(replaying):
    found = replaying({"": "search_paged"}).search("Liberty", "CZ", lambda _: True)
    assert ([it.status for it in found.companies].count("insolvent"), found.complete) == (2, False)
    too_many = replaying({"": "error_400_too_many"}).search("Stavby", "CZ", lambda _: True)
    assert (too_many.status, "IČO" in too_many.detail) == ("not_covered", True)
    assert replaying({"": "error_404"}).company("99999994", "CZ").status == "not_found"


def test_a_slovak_deposit_that_is_listed_twice_counts_once(replaying):
    company, officers, owners = read(
        replaying({"search": "search_3133", "": "entity_937053"}), "31333532", "SK"
    )
    assert (company.name, company.status, company.address) == (
        "ESET, spol. s r.o.",
        "active",
        "Einsteinova 24, 85101 Bratislava",
    )
    assert sorted(shares(owners)) == [9, 12.125, 12.125, 22, 22, 22.75]
    assert [it.capacity for it in officers.officers] == ["director"] * 3 + ["auxiliary"] * 3
    assert "Ervín Modelový" in [it.name for it in officers.officers]


def as_search_row(entity_id, number):
    return lambda text: text.replace("937053", entity_id).replace("31333532", number)


def test_an_ended_slovak_company_takes_its_name_from_the_search(replaying):
    registries = replaying(
        {"search": "search_3133", "": "entity_297265"}, as_search_row("297265", "35681039")
    )
    company = registries.company("35681039", "SK")
    assert (company.name, company.status, str(company.dissolved_on)) == (
        "ESET, spol. s r.o.",
        "dissolved",
        "2023-07-05",
    )


def test_a_slovak_board_is_no_member(replaying):
    registries = replaying(
        {"search": "search_3133", "": "entity_foreign"}, as_search_row("700001", "87654326")
    )
    _, officers, owners = read(registries, "87654326", "SK")
    assert [(it.party.name, it.party.country, it.party.number) for it in owners.owners] == [
        ("Minta Holding Zrt.", "HU", None)
    ]
    assert (shares(owners), officers.officers[0].role) == ([100], "predseda predstavenstva")


def test_slovak_searches(replaying):
    first, _ = replaying({"": "search_by_name"}).search("Slovak Telekom", "SK", lambda _: True).companies
    assert (first.name, len(first.former_names)) == ("Slovak Telekom, a.s.", 2)
    assert replaying({"": "search_empty"}).company("99999901", "SK").status == "not_found"


def test_a_latvian_company(replaying):
    tables = (latvia.COMPANIES, latvia.OFFICERS, latvia.MEMBERS, latvia.BENEFICIAL_OWNERS)
    samples = {table.resource_id: table.operation for table in tables} | {"": "empty"}
    company, officers, owners = read(replaying(samples), "49999000103", "LV")
    assert (company.status, [it.name for it in officers.officers]) == ("active", ["Aija Paraudziņa"])
    assert shares(owners) == [60, 30, 10, None]
    assert [it.party.birth_date or it.party.number for it in owners.owners] == [
        "1980-01-01",
        "49999000207",
        None,
        "1975-06-07",
    ]


def test_a_latvian_search(replaying):
    found = replaying({'{"name":"Latvenergo"}': "search_"}).search("Latvenergo AS", "LV", lambda _: True)
    assert [(it.status, it.is_branch) for it in found.companies] == [("dissolved", True)] * 2 + [
        ("active", False)
    ] * 2


def test_a_greek_joint_stock_company_has_a_board_and_no_owners(replaying):
    registries = replaying({"afm": "search_by_afm", "": "company_3031"})
    company, officers, owners = read(registries, "3031801000", "GR")
    assert (company.status, len(officers.officers), owners.owners) == ("active", 7, ())
    assert officers.officers[0].name == "ARETI DEIGMATIDOU"
    assert registries.company_by_vat("EL094447184", "GR").number == company.number


def test_a_greek_partnership(replaying):
    _, officers, owners = read(replaying({"": "company_partnership"}), "999999922000", "GR")
    assert [it.party.name for it in owners.owners] == ["ORESTIS PARADEIGMAS", "RODOULA EPINOITOU"]
    assert (shares(owners), len(officers.officers)) == ([70, 30], 2)


def test_a_brazilian_companys_foreign_partners_are_not_brazilian(replaying):
    company, officers, owners = read(replaying({"": "0699"}), "06990590000123", "BR")
    assert (company.status, "lag" in company.provenance.publisher) == ("active", True)
    assert [(it.party.country, it.party.number) for it in owners.owners] == [("US", None)] * 2
    assert [it.name for it in officers.officers if it.capacity == "director"] == ["BENEDITO FICTICIO AMOSTRA"]


def test_a_brazilian_association_has_no_owner_on_record(replaying):
    _, officers, owners = read(replaying({"": "1913"}), "19131243000197", "BR")
    assert (len(officers.officers), owners.owners) == (1, ())
    assert replaying({"": "error_404"}).company("19131243000197", "BR").status == "unavailable"


@pytest.mark.parametrize(
    ("schedule", "issuer", "least"),
    [("schedule13d", "1422142", [Decimal("9.9"), 0]), ("schedule13g", "1909747", [Decimal("5.1"), 0])],
)
def test_a_listed_companys_holders_are_not_added_up(replaying, schedule, issuer, least):
    samples = {"submissions": "submissions_1881551", "105610": schedule, "000007": "form4", "": "error_404"}
    registries = replaying(
        samples, lambda text: text.replace(issuer, "1881551").replace("0933972", "1881551")
    )
    company, officers, owners = read(registries, "1881551", "US")
    assert (company.country, company.status, "Nasdaq" in owners.exemption) == ("US-DE", "unknown", True)
    assert (shares(owners), officers.complete) == (least, False)


def test_a_filing_about_another_company_names_no_holder(replaying):
    samples = {"submissions": "submissions_1881551", "1678511": "form4", "": "schedule13g"}
    _, officers, owners = read(replaying(samples), "1881551", "US")
    assert (officers.officers, owners.owners) == ((), ())


def test_an_insider_is_read_from_a_form_4(replaying):
    def as_of_today(text):
        return text.replace("0933972", "1881551").replace('"2025-', '"2999-')

    registries = replaying({"submissions": "submissions_1881551", "": "form4"}, as_of_today)
    board = registries.officers(registries.company("1881551", "US"))
    (officer,) = board.officers
    assert (officer.name, officer.role) == ("Dana Lee Fablewick", "Chief Technology Officer")
    assert "does not name the whole board" in unscreened_officers(board)[0].message
    masked = board.model_copy(update={"masked": (officer,)})
    assert "could not be read" in unscreened_officers(masked)[0].message


def test_a_private_fund_is_not_listed(replaying):
    assert read(replaying({"": "submissions_1800903"}), "1800903", "US")[2].status == "not_covered"
