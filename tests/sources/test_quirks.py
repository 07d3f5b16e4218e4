"""Where a service does not mean what it seems to say. Each fault stands beside its innocent twin."""

import pytest

from kyb.domain.identity.identifiers import company_number, vat_number
from kyb.domain.identity.names import compare_company_names
from kyb.domain.lookup import Missing
from kyb.domain.run.request import Request
from kyb.domain.run.result import Run
from kyb.domain.value import now
from kyb.verification.identify import identify
from kyb.verification.tax import vat_check
from kyb_local.demo import Firm, Person, Stake, World
from kyb_local.demo.wire import Response
from tests.support.keyless import InProcess
from tests.support.national import cz_ares, registries_of, sk_rpo, us_sec
from tests.support.national.numbers import cnpj, ico

ADA, BEN = Person("Ada Quillon", "1980-03"), Person("Ben Marrow", "1971-09")
OURS = us_sec.FIRST_CIK


def owners_of(firm, answer=lambda request: None):
    registries = registries_of(World([firm]), answer)
    number = f"CIK {OURS}" if firm.country.startswith("US") else firm.number
    return registries.owners(registries.company(number, firm.country))[0]


def names(answer):
    return [owner.party.name.title() for owner in answer.owners]


def filer(title="Quillon Motors Inc", **profile):
    return Firm(title, "1", "US-DE", exempt=True, profile=profile)


def identified(registries, **fields):
    return identify(Run(run_id="r", request=Request(**fields), created_at=now()), registries)


@pytest.mark.parametrize(("about_others", "numbered"), [(8, False), (70, False), (400, True)])
def test_schedules_about_other_companies_use_up_no_limit(about_others, numbered):
    others = [us_sec.schedule(7, OURS, Stake(BEN, 6))] * about_others
    profile = {"file_numbers": [""] * about_others + ["005-99000"]} if numbered else {}
    answer = owners_of(filer(schedules=[*others, us_sec.schedule(OURS, 1, Stake(ADA, 58))], **profile))
    assert (names(answer), answer.complete) == ([ADA.name], True)


def test_schedules_are_followed_into_a_filers_older_lists():
    schedules = [us_sec.schedule(OURS, 1, Stake(ADA, 58))]
    answer = owners_of(filer(schedules=schedules, filings=us_sec.all_filed_earlier(1)))
    assert (names(answer), answer.complete) == ([ADA.name], True)


@pytest.mark.parametrize(
    ("title", "name", "found"),
    [
        ("COSTCO WHOLESALE CORP /NEW", "Costco Wholesale Corporation", True),
        ("WELLS FARGO & COMPANY/MN", "Wells Fargo & Company", True),
        ("SCHWAB CHARLES CORP", "The Charles Schwab Corporation", True),
        ("MOODYS CORP /DE/", "Moody's Corporation", True),
        ("GAP INC", "The Gap, Inc.", True),
        ("PRICE T ROWE GROUP INC", "T. Rowe Price Group, Inc.", True),
        ("HORTON D R INC /DE/", "D.R. Horton, Inc.", True),
        ("QUILLON BANCORP \\DE\\", "Quillon Bancorp", True),
        ("QUILLON CORP /DE/ /NEW/", "Quillon Corp", True),
        ("QUILLON INC/", "Quillon Inc", True),
        ("QUILLON & COMPANY/MN", "QUILLON & COMPANY/MN", True),
        ("AMERICAN FIRST CORP", "First American Corp", False),
        ("RALPH MARTIN CORP", "Martin Ralph Corp", False),
        ("SCHWAB CHARLES CORP", "Charles Schwab Holdings Corp", False),
        ("COSTCO WHOLESALE CORP /NEW", "New Costco Wholesale Corp", False),
    ],
)
def test_a_title_is_read_as_edgar_writes_it(title, name, found):
    crowd = {
        str(at): {"cik_str": at, "title": f"THE {word} {at} CORP"}
        for at, word in enumerate(name.upper().split() * 30)
    }
    tickers = Response(crowd | {"ours": {"cik_str": OURS, "title": title}})
    registries = registries_of(World([filer(title)]), lambda it: "tickers" in it.path and tickers)
    identity = identified(registries, name=name, country="US")
    codes = {reason.code for checked in identity.checks for reason in checked.reasons}
    assert (identity.company is not None, "name_mismatch" in codes) == (found, False)


def test_a_slash_within_a_name_is_no_tag():
    assert compare_company_names("Quay Sound AC/DC", "Quay Sound AC") == "different"


CANADIAN = {"stateOrCountry": None, "isForeignLocation": 1, "countryCode": "A9", "country": "Ontario, Canada"}
TEXAN = {"stateOrCountry": "TX", "isForeignLocation": 0, "countryCode": None}


@pytest.mark.parametrize(
    ("state", "addresses", "report", "places"),
    [
        ("", {"business": CANADIAN}, "8-K", None),
        ("", {"business": {"city": None}, "mailing": CANADIAN}, "8-K", None),
        ("DC", {"business": CANADIAN}, "20-F", None),
        ("DE", {"business": CANADIAN}, "10-K", ("US-DE", "CA")),
        ("", {"business": TEXAN}, "10-K", ("US", None)),
    ],
)
def test_a_foreign_filer_is_not_american(state, addresses, report, places):
    recent = {"form": [report], "filingDate": [""], "accessionNumber": [""], "primaryDocument": [""]}
    firm = filer(stateOfIncorporation=state, addresses=addresses, filings={"recent": recent})
    found = registries_of(World([firm])).company(str(OURS), "US")
    assert (None if isinstance(found, Missing) else (found.country, found.address_country)) == places


@pytest.mark.parametrize("bare_first", [True, False])
@pytest.mark.parametrize("source", [{"sourceRegister": {"value": {"code": "1"}}}, {}], ids=["said", "unsaid"])
def test_of_two_slovak_records_the_commercial_registers_is_read(bare_first, source):
    firm = Firm("Vzor s.r.o.", ico(1), "SK", officers=[BEN], owners=[Stake(ADA)])
    bare = {"id": 77, "identifiers": [{"value": firm.number}], "fullNames": [{"value": "VZOR, s. r. o."}]}

    def twice(request):
        if request.path == "/search":
            rows = [bare, sk_rpo.answer(World([firm]), request).body["results"][0] | source]
            return Response({"results": rows if bare_first else rows[::-1]})
        return Response(bare) if request.path == "/entity/77" else None

    assert names(owners_of(firm, twice)) == [ADA.name]
    assert identified(registries_of(World([firm]), twice), name=firm.name, country="SK").company


UNNAMED = "Group registration - This VAT ID corresponds to a Group of Taxpayers"
GROUP = "CZ699001234"


@pytest.mark.parametrize(
    ("holder", "on_record", "expected"),
    [
        (UNNAMED, {"dicSkDph": GROUP}, []),
        (UNNAMED, {"dicSkDph": "N/A"}, ["vat_name_withheld"]),
        (UNNAMED, {}, ["vat_name_withheld"]),
        ("FISCALE EENHEID VZOR B.V. EN QUAY B.V. C.S.", {}, ["vat_name_withheld"]),
        ("GRUPPO IVA MARROW", {}, ["vat_name_mismatch"]),
        ("Marrow Group s.r.o.", {}, ["vat_name_mismatch"]),
    ],
)
@pytest.mark.parametrize("officers", [[ADA], []], ids=["in the public register", "outside it"])
def test_the_vat_number_of_a_group(holder, on_record, expected, officers):
    firm = Firm("Vzor s.r.o.", ico(1), "CZ", officers=officers)

    def answer(request):
        if request.source == "vies":
            return Response({"valid": True, "name": holder})
        reply = cz_ares.answer(World([firm]), request)
        is_basic = request.path.startswith("/ekonomicke-subjekty/")
        return Response(reply.body | {"dic": f"CZ{firm.number}"} | on_record) if is_basic else reply

    registries = InProcess(answer, ("cz_ares", "vies")).registries
    fields = {"name": firm.name, "country": "CZ", "number": firm.number, "vat": GROUP}
    identity = identified(registries, **fields)
    checked = vat_check(Request(**fields), identity.company, registries.vat_status(GROUP))
    assert [reason.code for reason in checked.reasons] == expected
    if holder == UNNAMED:
        assert not identity.checks[0].reasons


@pytest.mark.parametrize(
    "filed",
    [
        "3B.XK7.TRA CELIA TORRES BRAGA",
        "AB.CDE.FGH CELIA TORRES BRAGA",
        "3BXK7TRA CELIA TORRES BRAGA",
        "CELIA TORRES BRAGA 12345678909",
        "CELIA TORRES BRAGA - ME",
        "CELIA TORRES BRAGA",
    ],
)
def test_a_brazilian_sole_trader_is_named_without_her_numbers(filed):
    firm = Firm(filed, "3BXK7TRA000100", "BR", profile={"codigo_natureza_juridica": 2135})
    assert names(owners_of(firm)) == ["Celia Torres Braga"]


@pytest.mark.parametrize(
    "typed", ["NO.4B7.2C1/0001-81", "no4b72c1000181", "CNPJ: NO.4B7.2C1/0001-81", "No. NO.4B7.2C1/0001-81"]
)
def test_a_cnpj_may_begin_like_a_label(typed):
    assert (company_number(typed, "BR"), vat_number(typed, "BR")) == ("NO4B72C1000181", "BRNO4B72C1000181")
    with pytest.raises(ValueError, match="check digit"):
        company_number(f"{typed[:-1]}2", "BR")


def test_brazil_knows_no_company_only_while_it_knows_others():
    down = Response({"message": "CNPJ não encontrado.", "type": "not_found"}, 404)
    assert registries_of(World(), lambda _: down).company(cnpj(1), "BR").status == "unavailable"
    assert registries_of(World()).company(cnpj(1), "BR").status == "not_found"
