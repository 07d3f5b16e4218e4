"""Brazil's register of legal entities (CNPJ), as volunteers relay the tax office's open data.

It names partners and managers, but gives no shares, and cannot be searched by name.
"""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from anyascii import anyascii

from kyb.domain.lookup import Missing, Provenance
from kyb.domain.run.company import Company, CompanyStatus, Industry, Officers, RedFlag
from kyb.domain.run.logs import CallOutcome
from kyb.domain.run.party import Officer, Owners, Party
from kyb.settings import RateLimit
from kyb.sources.country_names import as_country
from kyb.sources.fields import (
    Row,
    as_date,
    as_line,
    as_rows,
    in_office,
    joined,
    named_company,
    named_person,
    require_same,
)
from kyb.sources.registry import Registry
from kyb.sources.shares import NO_SHAREHOLDERS, WHOLE, holder, unidentified, why_none
from kyb.sources.source import Question, Reply, Source, by_status, is_absent, not_found, segment, unavailable

T = TypeVar("T")

_BASE_URL = "https://brasilapi.com.br/api/cnpj/v1"
_PUBLISHER = "Volunteers' copy of the Receita Federal's open data, which may lag it"
_KNOWN_COMPANY = Question("company", "/19131243000197", fresh=True)
_STATUSES: dict[int, CompanyStatus] = {2: "active", 1: "dissolved", 8: "dissolved"}
_SUSPENDED_OR_UNFIT = (3, 4)
_SOLE_TRADER, _FOREIGN_FORMS = 2135, (2178, 2194, 2216, 3204, 3212)
_A_COMPANY, _A_BRANCH = 1, 2
# These are matched against lower-case text without accents.
_PROCEEDINGS = re.compile("recuperacao (extra)?judicial|falid[oa]|falencia|em liquidacao|intervencao")
_OWNERS = re.compile(r"soci[oa]\b|acionista|[cq]u?otista|titular|sociedade (consorciada|filiada)")
_MANAGING_OWNERS = re.compile("administrador|gerente|diretor|titular|comanditado|ostensivo")
_RECEIVERS = re.compile("liquidante|interventor|administrador judicial|sindico")
_SIZE_OF_FIRM = re.compile(r"\s(MEI?|EPP)\s*$")


def _classify(status: int, body: str) -> CallOutcome:
    # A 404 without the service's own message is a wrong path.
    return "refused" if status == 404 and '"message"' not in body else by_status(status, body)


class Cnpj(Registry):
    source = Source(
        name="br_cnpj",
        title="Brazil's CNPJ, through BrasilAPI",
        base_url=_BASE_URL,
        offers="Brazilian companies by CNPJ, their managers, and their partners without shares",
        probe=_KNOWN_COMPANY,
        probe_field="cnpj",
        # The service asks for no more calls than a person would make.
        rate_limits=(RateLimit(calls=30, window_s=60),),
        absence_lasts=False,
        classify=_classify,
    )
    countries = frozenset({"BR"})
    capabilities = frozenset({"legal_entity_data", "officers", "beneficial_owners"})
    calls = {"officers": 0, "beneficial_owners": 0}
    needs = "the CNPJ"

    def company(self, number: str, jurisdiction: str) -> Company | Missing:
        return self._read(number, _company)

    def company_by_vat(self, vat: str) -> Company | Missing:
        """The CNPJ is the tax number too."""
        return self.company(vat[2:], "BR") if len(vat[2:]) == 14 else super().company_by_vat(vat)

    def officers(self, company: Company) -> Officers | Missing:
        return self._read(company.number, _officers)

    def owners(self, company: Company) -> Owners | Missing:
        return self._read(company.number, _owners)

    def _read(self, number: str | None, read: Callable[[Row, Provenance], T]) -> T | Missing:
        if not number:
            return self._not_offered("look up a company without its CNPJ")
        question = Question("company", f"/{segment(number)}", may_be_absent=True)

        def ours(reply: Reply) -> T:
            record = reply.json()
            require_same(number, record["cnpj"])
            return read(record, reply.provenance(_BASE_URL + question.path, publisher=_PUBLISHER))

        answer = self.asker.ask(self.source, question, ours)
        return self._confirm_absence() if is_absent(answer) else answer

    def _confirm_absence(self) -> Missing:
        """While the service that it relays is down, it says "not found" of every company."""
        if isinstance(self.asker.ask(self.source, _KNOWN_COMPANY, lambda it: it.json()["cnpj"]), Missing):
            return unavailable(self.source, "outage", "it does not find a company that is known to exist")
        detail = f"{self.source.title} has no such record. It is a copy, and may lack a very new company."
        return not_found(self.source, detail)


def _plain(text: str) -> str:
    return anyascii(text).lower()


def _company(record: Row, provenance: Provenance) -> Company:
    name, situation = as_line(record["razao_social"]), int(record["situacao_cadastral"])
    special = joined(record.get("situacao_especial"))
    status = _STATUSES.get(situation, "unknown")
    if status != "dissolved" and _PROCEEDINGS.search(_plain(f"{name} {special}")):
        status = "insolvent"
    status_text = joined(record.get("descricao_situacao_cadastral"), special)
    warning = RedFlag(
        code="register_warning", sign=status_text, detail=f'The tax office says "{status_text}".'
    )
    warns = situation in _SUSPENDED_OR_UNFIT or (special and status == "active")
    # A foreign company has a CNPJ too, which only registers it for tax.
    abroad = _abroad(record)
    is_foreign = abroad or record.get("codigo_natureza_juridica") in _FOREIGN_FORMS
    street = joined(record.get("descricao_tipo_de_logradouro"), record.get("logradouro"), by=" ")
    activities = (
        record.get("cnae_fiscal"),
        *(row["codigo"] for row in record.get("cnaes_secundarios") or ()),
    )
    return Company(
        name=name,
        country="BR",
        number=record["cnpj"],
        status=status,
        status_text=status_text or None,
        incorporated_on=as_date(record.get("data_inicio_atividade")),
        dissolved_on=as_date(record.get("data_situacao_cadastral")) if status == "dissolved" else None,
        address=joined(street, *map(record.get, ("numero", "municipio", "uf", "cep"))) or None,
        legal_form=record.get("natureza_juridica"),
        other_names=tuple(filter(None, [joined(record.get("nome_fantasia"))])),
        is_branch=bool(is_foreign) or record.get("identificador_matriz_filial") == _A_BRANCH,
        home_country=as_country(abroad),
        red_flags=(warning,) if warns else (),
        industries=tuple(Industry(scheme="cnae", code=str(code).zfill(7)) for code in activities if code),
        provenance=provenance,
    )


def _abroad(row: Row) -> str | None:
    country = joined(row.get("pais"))
    return country if country and as_country(country) != "BR" else None


def _listed(record: Row) -> list[Row]:
    """Partners and managers alike. Shares that the company holds in itself are listed with them."""
    rows = [] if record["qsa"] is None else as_rows(record["qsa"])
    return [row for row in rows if "tesouraria" not in _role(row)]


def _role(row: Row) -> str:
    return _plain(as_line(row["qualificacao_socio"]))


def _owners(record: Row, provenance: Provenance) -> Owners:
    if trader := _trader(record, provenance):
        return Owners(owners=(holder(trader, WHOLE),), provenance=provenance)
    partners = [row for row in _listed(record) if _OWNERS.match(_role(row))]
    is_sole = len(partners) == 1 and _role(partners[0]).startswith("titular")
    owners = tuple(holder(_party(row, provenance), WHOLE if is_sole else None) for row in partners)
    statements = why_none(owners, NO_SHAREHOLDERS)
    if any("ostensivo" in _role(row) for row in partners):
        statements += (unidentified("it is a silent partnership, whose other partners are not published"),)
    return Owners(owners=owners, statements=statements, provenance=provenance)


def _officers(record: Row, provenance: Provenance) -> Officers:
    officers = tuple(dict.fromkeys(_in_office(record, provenance)))
    complete = any(officer.capacity != "auxiliary" for officer in officers)
    return Officers(officers=officers, complete=complete, provenance=provenance)


def _in_office(record: Row, provenance: Provenance) -> Iterator[Officer]:
    if trader := _trader(record, provenance):
        yield in_office(trader, "Empresário")
    for row in _listed(record):
        role, party = _role(row), _party(row, provenance)
        if _MANAGING_OWNERS.search(role) or not _OWNERS.match(role):
            yield in_office(
                party, row["qualificacao_socio"], "receiver" if _RECEIVERS.search(role) else "director"
            )
        # A partner's attorney owns nothing, but acts for them.
        if attorney := joined(row.get("nome_representante_legal")):
            yield in_office(
                named_person(attorney, provenance.url), "Representante legal de sócio", "auxiliary"
            )


def _trader(record: Row, provenance: Provenance) -> Party | None:
    """A sole trader's firm bears their name, with the start of its CNPJ before it or their CPF after it."""
    if record.get("codigo_natureza_juridica") != _SOLE_TRADER:
        return None
    # A CNPJ may hold letters, so only its own start or the usual dots tell it from a name.
    start_of_cnpj = rf"^\s*({re.escape(record['cnpj'][:8])}|\w\w\.\w{{3}}\.\w{{3}})\b"
    name = re.sub(rf"{start_of_cnpj}|\d[\d./-]*", "", record["razao_social"])
    return named_person(_SIZE_OF_FIRM.sub("", name).strip(" -"), provenance.url)


def _party(row: Row, provenance: Provenance) -> Party:
    name, abroad, role = row["nome_socio"], _abroad(row), _role(row)
    if row["identificador_de_socio"] != _A_COMPANY and "pessoa juridica" not in role:
        return named_person(name, provenance.url, residence=as_country(abroad))
    if abroad or "exterior" in role:
        return named_company(name, provenance.url, as_country(abroad))
    return named_company(name, provenance.url, "BR", row.get("cnpj_cpf_do_socio"))
