"""Innocent customers that are no plain companies, or are owned by something that is none.

Each has one person in its least obvious role. In its twin, that person is on a sanctions list.
"""

from dataclasses import dataclass, field

from kyb_local.demo import Firm, Person, Post, Stake
from tests.benchmarks.ordinary_companies import firm, people
from tests.support.national import br_cnpj
from tests.support.national.numbers import cnpj, ico, orgnr, regcode
from tests.support.wire_records import siren

INNOCENT = Person("Wilhelmina Sedgecombe", "1958-09")
LISTED = Person("Tymur Dravenko", "1970-04")

ada, ben, cleo, dev, eva = people("Ada Quillon", "Ben Marrow", "Cleo Tarn", "Devan Holloway", "Eva Lindqvist")


@dataclass(frozen=True)
class Shape:
    label: str
    request: dict
    answer: dict = field(default_factory=dict)
    """What the customer truthfully says, if it is asked."""
    firms: tuple = ()
    names_shares: bool = False
    """Its register, and those of its holders that matter, name owners with their shares."""


def entry(party, *roles, **fields):
    if isinstance(party, Person):
        return {"name": party.name, "birth_date": party.born, "roles": roles, **fields}
    return {"name": party, "kind": "company", "roles": roles, **fields}


def unregistered(label, name, country, entity_kind, *declared, **answer):
    request = {"name": name, "country": country, "entity_kind": entity_kind}
    return Shape(label, request, {"people": declared, **answer})


def registered(label, subject, *declared, names_shares=False, **answer):
    request = {"name": subject.name, "country": subject.country, "number": subject.number}
    return Shape(label, request, {"people": declared, **answer}, (subject,), names_shares)


def shapes(hidden):
    return [*_without_a_record(hidden), *_with_a_record(hidden), *_owned_by_other_kinds(hidden)]


def _without_a_record(hidden):
    partner, trustee, manager = "Harbour GP Sarl", "Corvessa Trustees Limited", "Lindqvist Fondsleitung AG"
    return [
        unregistered("sole trader", "Quayside Plumbing", "GB", "sole_trader", entry(hidden, "owner")),
        unregistered("sole trader", "Backstube am Markt", "DE", "sole_trader", entry(hidden, "owner")),
        unregistered(
            "general partnership",
            "Marrow Tarn Veterinary Practice",
            "GB",
            "partnership",
            entry(ben, "owner", pct=45),
            entry(cleo, "owner", pct=45),
            entry(hidden, "owner", pct=10),
        ),
        unregistered(
            "general partnership",
            "Lindqvist Architekten GbR",
            "DE",
            "partnership",
            entry(eva, "general_partner"),
            entry(hidden, "general_partner"),
        ),
        unregistered(
            "limited partnership",
            "Tarn Logistik GmbH & Co. KG",
            "DE",
            "partnership",
            entry("Tarn Verwaltungs GmbH", "general_partner"),
            entry(cleo, "owner", pct=100),
            entry(cleo, "owner", pct=100, owns="Tarn Verwaltungs GmbH"),
            entry(hidden, "director", owns="Tarn Verwaltungs GmbH"),
        ),
        unregistered(
            "fund",
            "Harbour Growth Fund",
            "LU",
            "fund",
            entry(partner, "general_partner", pct=1),
            entry(dev, "owner", "director", pct=70, owns=partner),
            entry(hidden, "owner", pct=30, owns=partner),
            ends="dispersed",
        ),
        unregistered(
            "fund with a regulated manager",
            "Lindqvist Anleihen Fonds",
            "CH",
            "fund",
            entry(manager, "general_partner", ends="regulated"),
            entry(hidden, "senior_manager", owns=manager),
            ends="dispersed",
        ),
        unregistered(
            "family trust",
            "The Quillon Family Settlement",
            "GB",
            "trust",
            entry(ada, "settlor"),
            entry(ben, "trustee"),
            entry(cleo, "beneficiary"),
            entry(hidden, "protector"),
        ),
        unregistered(
            "trust with a corporate trustee",
            "The Holloway Trust",
            "JE",
            "trust",
            entry(dev, "settlor", "beneficiary"),
            entry(trustee, "trustee"),
            entry(hidden, "owner", pct=100, owns=trustee),
        ),
        unregistered(
            "trust for a class",
            "Marrow Grandchildren Trust",
            "US-SD",
            "trust",
            entry(hidden, "settlor"),
            entry(cleo, "trustee"),
            ends="dispersed",
        ),
        unregistered(
            "foundation",
            "Lindqvist Familienstiftung",
            "LI",
            "foundation",
            entry(eva, "founder"),
            entry(dev, "director"),
            entry(hidden, "beneficiary"),
        ),
        unregistered(
            "charity",
            "Friends of Quay Harbour",
            "GB",
            "charity",
            entry(ada, "trustee"),
            entry(hidden, "trustee"),
        ),
        unregistered(
            "association",
            "Ruderclub Musterstadt e.V.",
            "DE",
            "charity",
            entry(eva, "director"),
            entry(hidden, "senior_manager"),
        ),
        unregistered(
            "co-operative",
            "Cooperativa Olivarera del Ejemplo",
            "ES",
            "cooperative",
            entry(ben, "director"),
            entry(hidden, "owner", pct=4),
        ),
        unregistered(
            "public body", "Gemeente Voorbeelddorp", "NL", "public_body", entry(hidden, "senior_manager")
        ),
        unregistered(
            "start-up",
            "Funkelwerk Robotics GmbH",
            "DE",
            "company",
            entry(ada, "owner", "director", pct=22),
            *(entry(founder, "owner", pct=20) for founder in (ben, cleo, dev)),
            entry("Harbour Ventures GmbH", "owner", pct=15),
            entry(hidden, "owner", pct=3),
        ),
        unregistered(
            "regulated bank",
            "Voorbeeld Spaarbank N.V.",
            "NL",
            "company",
            entry(eva, "director"),
            entry(hidden, "senior_manager"),
            ends="regulated",
        ),
    ]


def _with_a_record(hidden):
    def czech(form):
        return {"pravniForma": [{"hodnota": form}], "spolecnici": []}

    def norwegian(code, words):
        return {"organisasjonsform": {"kode": code, "beskrivelse": words}}

    offshore = Firm("Corvessa Limited", "990314", "JE")
    members = [Post(member, "llp-member") for member in (ada, ben, cleo, dev, hidden)]
    nobody = ["no-individual-or-entity-with-signficant-control"]
    society = {"type": "registered-society-non-jurisdictional"}
    return [
        registered("sole trader", firm("CZ", hidden.name, ico(31), [], hidden), names_shares=True),
        registered("sole trader", firm("NO", "SEDGE SNEKKERI", orgnr(31), [], hidden), names_shares=True),
        registered("sole trader", firm("FR", hidden.name.upper(), siren(31), [], hidden), names_shares=True),
        registered(
            "large partnership",
            firm(
                "GB",
                "QUAY LAW LLP",
                "OC990031",
                [],
                posts=members,
                statements=nobody,
                profile={"type": "llp"},
            ),
        ),
        registered(
            "limited partnership",
            firm("GR", "ΔΟΚΙΜΑΣΤΙΚΗ ΚΑΙ ΣΙΑ Ε.Ε.", "99031000", [ada], (ada, 95), (hidden, 5)),
            names_shares=True,
        ),
        registered(
            "start-up",
            firm(
                "SK", "Iskra Labs s.r.o.", ico(32), [ada], *((it, 20) for it in (ada, ben, cleo, dev, hidden))
            ),
            names_shares=True,
        ),
        registered(
            "a small holder abroad",
            firm("CZ", "Jiskra Software s.r.o.", ico(33), [ada], (ada, 85), (offshore, 10), (hidden, 5)),
            names_shares=True,
        ),
        registered(
            "a small holder abroad",
            firm("LV", 'SIA "Dzirkstele"', regcode(31), [ben], (ben, 75), (offshore, 20), (hidden, 5)),
            names_shares=True,
        ),
        registered(
            "association", firm("CZ", "Veslařský klub Vzor", ico(34), [ada, hidden], profile=czech("706"))
        ),
        registered(
            "association",
            firm(
                "NO",
                "TINDVIK ROKLUBB",
                orgnr(32),
                [hidden],
                profile=norwegian("FLI", "Forening/lag/innretning"),
            ),
        ),
        registered(
            "municipality",
            firm("NO", "PRØVEDAL KOMMUNE", orgnr(33), [hidden], profile=norwegian("KOMM", "Kommune")),
        ),
        registered(
            "foundation",
            firm("NO", "STIFTELSEN TINDVIK", orgnr(34), [ada], profile=norwegian("STI", "Stiftelse")),
            entry(hidden, "founder"),
        ),
        registered(
            "co-operative",
            firm("CZ", "Vzorové družstvo vinařů", ico(35), [ada], profile=czech("205")),
            entry(hidden, "senior_manager"),
            ends="dispersed",
        ),
        registered(
            "co-operative",
            firm("GB", "QUAY GROCERS SOCIETY LIMITED", "RS990031", [], profile=society),
            entry(ada, "director"),
            entry(hidden, "senior_manager"),
            ends="dispersed",
        ),
        registered(
            "association",
            firm("FR", "LES AMIS DU PORT", siren(32), [], profile={"nature_juridique": "9220"}),
            entry(hidden, "director"),
            entity_kind="charity",
        ),
    ]


def _owned_by_other_kinds(hidden):
    trust, foundation, state = "The Tarn Family Trust", "Stichting Molenwiek", "Freistaat Musterland"
    listed, fund, partner = "Falkenried Werke AG", "Harbour Buyout Fund LP", "Harbour GP Limited"
    return [
        registered(
            "owned through a trust",
            Firm("TARN TEXTILES LIMITED", "99000031", officers=[ada], owners=[Stake(ben, via="trust")]),
            entry(trust, "owner", pct=100, entity_kind="trust"),
            entry(cleo, "settlor", owns=trust),
            entry(ben, "trustee", owns=trust),
            entry(hidden, "beneficiary", owns=trust),
        ),
        registered(
            "a listed German parent",
            firm("GB", "FALKENRIED UK LIMITED", "99000032", [ada], Firm(listed, "HRB 990032", "DE")),
            entry(listed, "owner", pct=100, ends="listed"),
            entry(hidden, "director", owns=listed),
        ),
        registered(
            "owned by a foundation",
            firm("CZ", "Molenwiek Česko s.r.o.", ico(36), [ada], Firm(foundation, "99000033", "NL")),
            entry(foundation, "owner", pct=100, entity_kind="foundation"),
            entry(hidden, "founder", owns=foundation),
            entry(eva, "director", owns=foundation),
        ),
        registered(
            "owned by a fund",
            firm("PL", "PRÓBNA LOGISTYKA SP. Z O.O.", "0009990031", [ada], Firm(fund, "990033", "GG")),
            entry(ada, "director"),
            entry(fund, "owner", pct=100, entity_kind="fund", ends="dispersed"),
            entry(partner, "general_partner", owns=fund),
            entry(hidden, "owner", pct=100, owns=partner),
        ),
        registered(
            "owned by a co-operative",
            firm(
                "BR",
                "LATICINIOS MODELO S.A.",
                cnpj(31),
                [ada],
                profile={"qsa": [br_cnpj.partner(ada, "Presidente")]},
            ),
            entry("Cooperativa Leiteira Modelo", "owner", pct=100, entity_kind="cooperative"),
            entry(hidden, "director", owns="Cooperativa Leiteira Modelo"),
        ),
        unregistered(
            "owned by a state",
            "Musterland Hafen GmbH",
            "DE",
            "company",
            entry(state, "owner", pct=100, entity_kind="public_body"),
            entry(eva, "director"),
            entry(hidden, "senior_manager"),
        ),
    ]
