"""France's company search, which joins the Sirene register and the officers of the national one."""

import re
from typing import Any

from kyb.domain.answer import Missing
from kyb.domain.company import Company, CompanyStatus, Matches, Officers
from kyb.domain.party import Officer, party_id
from kyb.settings import RateLimit
from kyb.sources.registry import Registry
from kyb.sources.source import Question, Reply, Source, segment

_SITE = "https://annuaire-entreprises.data.gouv.fr"
_MASK = "NON-DIFFUSIBLE"
_STATUSES: dict[str, tuple[CompanyStatus, str]] = {"A": ("active", "active"), "C": ("dissolved", "cessée")}
_LEGAL_FORMS = {
    "10": "Entrepreneur individuel",
    "31": "Société étrangère",
    "32": "Société étrangère",
    "52": "SNC",
    "54": "SARL",
    "55": "SA",
    "56": "SA",
    "57": "SAS",
    "58": "SE",
    "65": "Société civile",
    "92": "Association",
}
"""By the first two digits of INSEE's legal category."""
_NO_HIT = Missing(
    status="not_found",
    source="fr_entreprises",
    detail="France's company search has no such record; it leaves out firms that opted out of publication.",
)


def _search(text: str) -> Question:
    return Question("search", "/search", {"q": text, "per_page": 25})


class FrenchCompanies(Registry):
    source = Source(
        name="fr_entreprises",
        title="France's company search",
        base_url="https://recherche-entreprises.api.gouv.fr",
        offers="French companies and their officers, but no owners",
        probe=_search("552032534"),
        probe_field="results",
        rate_limits=(RateLimit(calls=7, window_s=1),),
    )
    countries = frozenset({"FR"})
    capabilities = frozenset({"legal_entity_data", "officers"})
    calls = {"officers": 0}
    searches_literally = True

    def search(self, name: str, jurisdiction: str) -> Matches | Missing:
        if len(name) < 3:
            return self._not_offered("search for a name of under three characters")
        return self.asker.ask(self.source, _search(name), _matches)

    def company(self, number: str, jurisdiction: str) -> Company | Missing:
        def read(reply: Reply) -> Company | Missing:
            return next((_company(reply, row) for row in _rows(reply) if row["siren"] == number), _NO_HIT)

        return self.asker.ask(self.source, _search(number), read)

    def officers(self, company: Company) -> Officers | Missing:
        if not (number := company.number):
            return self._not_offered("list officers without a SIREN")

        def read(reply: Reply) -> Officers | Missing:
            return next((_officers(reply, row) for row in _rows(reply) if row["siren"] == number), _NO_HIT)

        return self.asker.ask(self.source, _search(number), read)


def _rows(reply: Reply) -> list[Any]:
    """Without placeholders and masked firms, which have no name."""
    rows = reply.json()["results"]
    if not isinstance(rows, list):
        raise TypeError("no list of results")
    return [row for row in rows if row["nom_complet"] and _MASK not in row["nom_complet"]]


def _matches(reply: Reply) -> Matches | Missing:
    if not (rows := _rows(reply)):
        return _NO_HIT
    page = reply.json()
    return Matches(
        companies=tuple(_company(reply, row) for row in rows),
        complete=page["total_results"] <= len(page["results"]),
        provenance=reply.provenance(_SITE),
    )


def _company(reply: Reply, row: Any) -> Company:
    status, status_text = _STATUSES.get(row["etat_administratif"], ("unknown", None))
    # Sirene calls a company active until its liquidation is closed.
    if status == "active" and any("liquidateur" in _role(it).lower() for it in row.get("dirigeants") or ()):
        status, status_text = "insolvent", "active, avec un liquidateur"
    seat = row.get("siege") or {}
    legal_form = _LEGAL_FORMS.get((row.get("nature_juridique") or "")[:2])
    return Company(
        name=row.get("nom_raison_sociale") or row["nom_complet"],
        country="FR",
        number=row["siren"],
        status=status,
        status_text=status_text,
        incorporated_on=row.get("date_creation"),
        dissolved_on=row.get("date_fermeture"),
        address=None if _MASK in (seat.get("adresse") or "") else seat.get("adresse"),
        legal_form=legal_form,
        vat=next(iter(row.get("tva") or ()), None),
        other_names=tuple(filter(None, (row.get("sigle"), seat.get("nom_commercial")))),
        is_branch=legal_form == "Société étrangère",
        provenance=reply.provenance(_page(row)),
    )


def _officers(reply: Reply, row: Any) -> Officers:
    # Auditors are listed with the officers, and neither run nor represent the company.
    listed = [it for it in row["dirigeants"] if "commissaire aux comptes" not in _role(it).lower()]
    officers = [_officer(entry) for entry in listed]
    named = tuple(officer for officer in officers if officer.name and _MASK not in officer.name)
    return Officers(
        officers=named, complete=0 < len(named) == len(listed), provenance=reply.provenance(_page(row))
    )


def _officer(entry: Any) -> Officer:
    if entry["type_dirigeant"] == "personne morale":
        name, siren = entry.get("denomination") or "", entry.get("siren") or ""
        number = siren if re.fullmatch(r"(?!0{9})[0-9]{9}", siren) else None
        return Officer(
            id=party_id("FR", number or name),
            name=name,
            kind="company",
            number=number,
            country="FR" if number else None,
            role=_role(entry),
        )
    # A second surname, of birth or of use, follows in brackets.
    surnames = filter(None, map(str.strip, re.split(r"[()]", entry.get("nom") or "")))
    given = (entry.get("prenoms") or "").replace(",", " ").split()
    name, *other_names = dict.fromkeys(" ".join((*given, surname)) for surname in surnames) or [""]
    born = entry.get("date_de_naissance") or entry.get("annee_de_naissance") or ""
    return Officer(
        id=party_id("FR", name, born),
        name=name,
        other_names=tuple(other_names),
        kind="person",
        birth_date=born if re.fullmatch(r"\d{4}(-\d\d){0,2}", born) else None,
        nationality=entry.get("nationalite"),
        role=_role(entry),
    )


def _role(entry: Any) -> str:
    return entry.get("qualite") or "Dirigeant"


def _page(row: Any) -> str:
    return f"{_SITE}/entreprise/{segment(row['siren'])}"
