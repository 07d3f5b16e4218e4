"""Reads a company and its officers from a row of France's company search."""

import re
from collections.abc import Iterator

from kyb.domain.lookup import Provenance
from kyb.domain.run.company import Company, CompanyStatus, Industry, Officers, RedFlag
from kyb.domain.run.party import Capacity, Officer, Party, party_id
from kyb.sources.country_names import as_country
from kyb.sources.fields import Row, in_office

_SOLE_TRADER, _FOREIGN = "Entrepreneur individuel", "Société étrangère"
_LEGAL_FORMS = {
    "10": _SOLE_TRADER,
    "31": _FOREIGN,
    "32": _FOREIGN,
    "51": "Coopérative",
    "52": "SNC",
    "54": "SARL",
    "55": "SA",
    "56": "SA",
    "57": "SAS",
    "58": "SE",
    "63": "Coopérative",
    "65": "Société civile",
    **dict.fromkeys(("71", "72", "73", "74"), "Personne morale de droit public"),
    "92": "Association",
    "93": "Fondation",
}
"""By the first two digits of INSEE's legal category."""
_CLOSED = re.compile("cl[oô]tur", re.IGNORECASE)
_RECEIVERS = re.compile("liquidateur|judiciaire|administrateur provisoire|mandataire ad hoc", re.IGNORECASE)
_AUXILIARIES = re.compile("surveillance|censeur|contrôleur", re.IGNORECASE)


def is_disclosed(text: str | None) -> bool:
    return bool(text) and "NON-DIFFUSIBLE" not in (text or "")


def company(row: Row, provenance: Provenance) -> Company:
    status, status_text = _status(row)
    seat, legal_form = row.get("siege") or {}, _legal_form(row)
    own_name, *added_names = _names(row["nom_complet"])
    name = row.get("nom_raison_sociale") or (own_name if legal_form == _SOLE_TRADER else row["nom_complet"])
    other_names = [row.get("sigle"), seat.get("nom_commercial"), *(seat.get("liste_enseignes") or ())]
    if legal_form == _SOLE_TRADER:
        other_names += added_names
    abroad = as_country(seat.get("libelle_pays_etranger"))
    activity = row.get("activite_principale")
    return Company(
        name=name,
        country="FR",
        number=row["siren"],
        status=status,
        status_text=status_text,
        incorporated_on=row.get("date_creation"),
        dissolved_on=row.get("date_fermeture") or _part(row, "immatriculation").get("date_radiation"),
        address=seat["adresse"] if is_disclosed(seat.get("adresse")) else None,
        address_country=abroad,
        home_country=abroad if legal_form == _FOREIGN else None,
        legal_form=legal_form,
        vat=next(iter(row.get("tva") or ()), None),
        other_names=tuple(dict.fromkeys(other for other in other_names if is_disclosed(other))),
        is_branch=legal_form == _FOREIGN,
        red_flags=tuple(_red_flags(row)) if status == "active" else (),
        industries=(Industry(scheme="nace", code=activity),) if activity else (),
        provenance=provenance,
    )


def _legal_form(row: Row) -> str | None:
    return _LEGAL_FORMS.get((row.get("nature_juridique") or "")[:2])


def _names(text: str) -> list[str]:
    """A name, and then each that follows it in brackets."""
    return list(filter(None, map(str.strip, re.split(r"[()]", text))))


def _part(row: Row, *path: str) -> Row:
    for field in path:
        row = row.get(field) or {}
    return row


def _proceedings(row: Row) -> str:
    return str(_part(row, "bodacc", "procedure_collective").get("statut") or "").replace("_", " ")


def _status(row: Row) -> tuple[CompanyStatus, str | None]:
    """Sirene calls a company active long after it was struck off, and until its liquidation is closed."""
    state = row["etat_administratif"]
    if state == "C":
        return "dissolved", "cessée"
    if (proceedings := _proceedings(row)) and not _CLOSED.search(proceedings):
        return "insolvent", proceedings
    struck_off_on = _part(row, "immatriculation").get("date_radiation")
    if struck_off_on or _part(row, "bodacc", "radiation").get("est_radie"):
        # A sole trader may have been struck off for an earlier trade.
        return "unknown" if _legal_form(row) == _SOLE_TRADER else "dissolved", "radiée"
    if any("liquidateur" in _role(entry).lower() for entry in row.get("dirigeants") or ()):
        return "insolvent", "active, avec un liquidateur"
    return ("active", "active") if state == "A" else ("unknown", None)


def _red_flags(row: Row) -> Iterator[RedFlag]:
    if _proceedings(row):
        yield RedFlag(code="insolvency_history", detail="The gazette records closed insolvency proceedings.")
    if row.get("nombre_etablissements") and row.get("nombre_etablissements_ouverts") == 0:
        yield RedFlag(
            code="register_warning", sign="closed", detail="Every one of its establishments is closed."
        )


def trader(row: Row) -> Party | None:
    """The person whose name a sole trader's firm bears."""
    if _legal_form(row) != _SOLE_TRADER:
        return None
    name = _names(row["nom_complet"])[0]
    # The same person may be listed as an officer, with every given name and a birth date.
    listed = (_party(entry) for entry in row.get("dirigeants") or ())
    same = (
        party
        for party in listed
        if set(name.split()) <= set(" ".join((party.name, *party.other_names)).split())
    )
    return next(same, Party(id=party_id("FR", row["siren"], name), name=name, kind="person"))


def officers(row: Row, provenance: Provenance) -> Officers:
    # Auditors are listed with the officers, and neither run nor represent the company.
    listed = [_officer(it) for it in row["dirigeants"] if "commissaire aux comptes" not in _role(it).lower()]
    if not listed and (person := trader(row)):
        listed = [in_office(person, _SOLE_TRADER)]
    named = tuple(officer for officer in listed if is_disclosed(officer.name))
    return Officers(officers=named, complete=0 < len(named) == len(listed), provenance=provenance)


def _officer(entry: Row) -> Officer:
    role = _role(entry)
    capacity: Capacity = "director"
    if _RECEIVERS.search(role):
        capacity = "receiver"
    elif _AUXILIARIES.search(role):
        capacity = "auxiliary"
    return in_office(_party(entry), role, capacity)


def _party(entry: Row) -> Party:
    if entry["type_dirigeant"] == "personne morale":
        name, siren = entry.get("denomination") or "", entry.get("siren") or ""
        number = siren if re.fullmatch(r"(?!0{9})[0-9]{9}", siren) else None
        country = "FR" if number else None
        return Party(
            id=party_id("FR", number or name), name=name, kind="company", number=number, country=country
        )
    # A second surname, of birth or of use, follows in brackets.
    given = (entry.get("prenoms") or "").replace(",", " ").split()
    names = dict.fromkeys(" ".join((*given, surname)) for surname in _names(entry.get("nom") or ""))
    name, *other_names = names or [""]
    born = entry.get("date_de_naissance") or entry.get("annee_de_naissance") or ""
    return Party(
        id=party_id("FR", name, born),
        name=name,
        other_names=tuple(other_names),
        kind="person",
        birth_date=born if re.fullmatch(r"\d{4}(-\d\d){0,2}", born) else None,
        nationality=entry.get("nationalite"),
    )


def _role(entry: Row) -> str:
    return entry.get("qualite") or "Dirigeant"
