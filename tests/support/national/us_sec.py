"""Every US firm files with the SEC, and one that is `exempt` is listed. Its CIK is not its number."""

from kyb_local.demo import Firm
from kyb_local.demo.wire import Response
from kyb_local.demo.world import days_ago

FIRST_CIK = 9_900_001


def answer(world, request):
    if "@" not in request.headers.get("user-agent", ""):
        return Response("Undeclared automated tool", 403)
    filers = dict(enumerate((it for it in world.register.values() if it.country[:2] == "US"), FIRST_CIK))
    match request.path.split("/")[1:]:
        case ["files", "company_tickers.json"]:
            titles = {1: "Another Listed Corp"} | {
                cik: it.name.upper() for cik, it in filers.items() if it.exempt
            }
            return Response({str(cik): {"cik_str": cik, "title": title} for cik, title in titles.items()})
        case ["submissions", name] if "-submissions-" in name:
            cik = int(name[3:13])
            return Response(_list_of_filings(cik, filers[cik]))
        case ["submissions", name] if (cik := int(name[3:13])) in filers:
            return Response(_submissions(cik, filers[cik]))
        case ["Archives", "edgar", "data", cik, accession, "primary_doc.xml"]:
            return Response(_filings(int(cik), filers[int(cik)])[int(accession[-6:])][1])
    return Response("<Error><Code>NoSuchKey</Code></Error>", 404)


def _list_of_filings(cik, firm):
    forms = [form for form, _ in _filings(cik, firm)]
    return {
        "form": forms,
        "fileNumber": firm.profile.get("file_numbers", [""] * len(forms)),
        "accessionNumber": [f"0009900000-26-{position:06}" for position in range(len(forms))],
        "filingDate": [days_ago(30)] * len(forms),
        "primaryDocument": ["xslForm/primary_doc.xml"] * len(forms),
    }


def _submissions(cik, firm):
    return {
        "cik": f"{cik:010}",
        "name": firm.name,
        "tickers": ["INVT"] if firm.exempt else [],
        "exchanges": ["Nasdaq"] if firm.exempt else [],
        "stateOfIncorporation": firm.country[3:],
        "addresses": {"business": {"street1": firm.address}},
        "filings": {"recent": _list_of_filings(cik, firm)},
        **{field: value for field, value in firm.profile.items() if field != "schedules"},
    }


def all_filed_earlier(lists):
    """The `filings` of a filer whose newest list holds no schedule, and goes on in so many files."""
    recent = {column: [] for column in ("form", "filingDate", "accessionNumber", "primaryDocument")}
    names = (f"CIK{FIRST_CIK:010}-submissions-{page:03}.json" for page in range(lists))
    return {"recent": recent, "files": [{"name": name, "filingTo": days_ago(30)} for name in names]}


def _filings(cik, firm):
    schedules = [schedule(cik, position, stake) for position, stake in enumerate(firm.owners)]
    reports = [("4", _report(cik, officer)) for officer in firm.officers]
    return [("SCHEDULE 13G", text) for text in firm.profile.get("schedules", schedules)] + reports


def schedule(issuer, filer, *stakes):
    covers = "".join(
        f"<coverPageHeaderReportingPersonDetails><reportingPersonName>{stake.holder.name}</reportingPersonName>"
        f"<classPercent>{stake.pct}</classPercent>"
        f"<typeOfReportingPerson>{'CO' if isinstance(stake.holder, Firm) else 'IN'}</typeOfReportingPerson>"
        "</coverPageHeaderReportingPersonDetails>"
        for stake in stakes
    )
    return (
        '<edgarSubmission xmlns="http://www.sec.gov/edgar/schedule13g">'
        f"<filerCredentials><cik>{filer}</cik></filerCredentials><issuerCik>{issuer}</issuerCik>{covers}"
        "</edgarSubmission>"
    )


def _report(issuer, officer):
    return (
        f"<ownershipDocument><issuer><issuerCik>{issuer}</issuerCik></issuer><reportingOwner>"
        f"<rptOwnerName>{officer.surname_first.replace(',', '')}</rptOwnerName><isDirector>1</isDirector>"
        "</reportingOwner></ownershipDocument>"
    )
