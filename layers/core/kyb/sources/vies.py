"""VIES, which passes a VAT number on to its member state's tax office."""

from kyb.domain.identity.identifiers import EU_VAT_PREFIXES
from kyb.domain.lookup import Missing
from kyb.domain.run.company import VatStatus
from kyb.domain.run.logs import CallOutcome
from kyb.sources.registry import Registry
from kyb.sources.source import Question, Reply, Source, by_status

_PAGE = "https://ec.europa.eu/taxation_customs/vies/#/vat-validation"
_ERRORS: dict[str, CallOutcome] = {
    "MAX_CONCURRENT_REQ": "throttled",
    "_UNAVAILABLE": "outage",
    "TIMEOUT": "outage",
    "_BLOCKED": "refused",
    "INVALID_REQUESTER_INFO": "refused",
    "INVALID_INPUT": "refused",
}


def _classify(status: int, body: str) -> CallOutcome:
    """VIES reports most failures with HTTP 200."""
    if '"errorWrappers"' in body or '"userError"' in body:
        for code, outcome in _ERRORS.items():
            if code in body:
                return outcome
    return by_status(status, body)


def _check(vat: str) -> Question:
    return Question("vat_status", "/check-vat-number", body={"countryCode": vat[:2], "vatNumber": vat[2:]})


class Vies(Registry):
    source = Source(
        name="vies",
        title="EU VIES",
        base_url="https://ec.europa.eu/taxation_customs/vies/rest-api",
        offers="Whether an EU VAT number is valid and, in most member states, whose it is",
        probe=_check("BE0244142664"),
        probe_field="valid",
        classify=_classify,
    )
    countries = EU_VAT_PREFIXES
    capabilities = frozenset({"vat_status"})

    def vat_status(self, vat: str) -> VatStatus | Missing:
        return self.asker.ask(self.source, _check(vat), lambda reply: _status(reply, vat))


def _status(reply: Reply, vat: str) -> VatStatus:
    verdict = reply.json()
    valid = verdict["valid"]
    if not isinstance(valid, bool) or verdict.get("errorWrappers"):
        raise ValueError("no verdict")
    if verdict.get("vatNumber", vat[2:]) != vat[2:]:
        raise ValueError("a verdict on another number")
    return VatStatus(
        vat=vat,
        valid=valid,
        status_text="valid" if valid else "not registered for trade within the EU",
        name=_disclosed(verdict.get("name")),
        address=_disclosed(verdict.get("address")),
        # A French VAT number is a key and the SIREN.
        number=vat[4:] if valid and vat.startswith("FR") else None,
        provenance=reply.provenance(_PAGE),
    )


def _disclosed(text: str | None) -> str | None:
    lines = (" ".join(line.split()) for line in (text or "").splitlines())
    return ", ".join(line for line in lines if line.strip("-")) or None
