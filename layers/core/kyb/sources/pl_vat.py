"""Poland's VAT white list: who holds a NIP, their KRS number, and their bank accounts."""

import re
from zoneinfo import ZoneInfo

from kyb.domain.lookup import Missing, Provenance
from kyb.domain.run.company import BankAccountMatch, VatStatus
from kyb.domain.run.logs import CallOutcome
from kyb.settings import RateLimit
from kyb.sources.fields import require_same
from kyb.sources.registry import Registry
from kyb.sources.source import Question, Reply, Source, by_status, segment

_BASE_URL = "https://wykazpodatnikowvat.mf.gov.pl"
_REGISTERED = {"Czynny": True, "Zwolniony": True, "Niezarejestrowany": False}
_ASSIGNED = {"TAK": True, "NIE": False}


def _classify(status: int, body: str) -> CallOutcome:
    # The only limit is a daily one, so waiting is no use.
    if status == 429 or re.search(r'"code"\s*:\s*"WL-191', body):
        return "quota_spent"
    if re.search(r'"code"\s*:\s*"WL-195', body):
        return "outage"
    return by_status(status, body)


class PolishVatList(Registry):
    source = Source(
        name="pl_vat",
        title="Poland's VAT white list",
        base_url=_BASE_URL,
        offers="Polish VAT status, the KRS number behind a NIP, and whether a bank account is the company's",
        probe=Question("vat_status", "/api/search/nip/5260250274", {"date": "2026-01-02"}),
        probe_field="result",
        rate_limits=(RateLimit(calls=100, window_s=24 * 3600),),
        classify=_classify,
    )
    countries = frozenset({"PL"})
    capabilities = frozenset({"vat_status", "bank_account_match"})

    def vat_status(self, vat: str) -> VatStatus | Missing:
        question = Question("vat_status", f"/api/search/nip/{segment(vat[2:])}", self._today)
        return self.asker.ask(self.source, question, lambda reply: _status(reply, question, vat))

    def bank_account(self, vat: str, iban: str) -> BankAccountMatch | Missing:
        if not iban.startswith("PL"):
            return self._not_offered("check an account held outside Poland")
        # A search lists accounts too, but not virtual ones. Checks have an allowance 50 times as large.
        path = f"/api/check/nip/{segment(vat[2:])}/bank-account/{segment(iban[2:])}"
        question = Question("bank_account", path, self._today, limited=False)
        return self.asker.ask(self.source, question, lambda reply: _match(reply, question))

    @property
    def _today(self) -> dict[str, str]:
        return {"date": self.asker.asked_at.astimezone(ZoneInfo("Europe/Warsaw")).date().isoformat()}


def _status(reply: Reply, question: Question, vat: str) -> VatStatus:
    subject, provenance = reply.json()["result"]["subject"], _provenance(reply, question)
    if subject is None:
        return VatStatus(vat=vat, valid=False, status_text="not on the white list", provenance=provenance)
    require_same(vat[2:], subject["nip"])
    return VatStatus(
        vat=vat,
        valid=_REGISTERED[subject["statusVat"]],
        status_text=subject["statusVat"],
        name=subject["name"],
        address=subject.get("workingAddress") or subject.get("residenceAddress"),
        number=subject.get("krs") or None,
        provenance=provenance,
    )


def _match(reply: Reply, question: Question) -> BankAccountMatch:
    assigned = _ASSIGNED[reply.json()["result"]["accountAssigned"]]
    return BankAccountMatch(belongs_to_company=assigned, provenance=_provenance(reply, question))


def _provenance(reply: Reply, question: Question) -> Provenance:
    """The request id is the ministry's proof that the check was made."""
    proof = segment(reply.json()["result"].get("requestId", ""))
    return reply.provenance(f"{_BASE_URL}{question.path}?date={question.params['date']}#{proof}")
