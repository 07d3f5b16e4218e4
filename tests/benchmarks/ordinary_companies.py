"""Invented companies with nothing wrong. Each has its true owners, whether or not its register names them."""

from kyb_local.demo import Firm, Person, Stake
from kyb_local.demo.world import Post
from tests.support.national import br_cnpj, gr_gemi
from tests.support.national.numbers import cnpj, ico, orgnr, regcode
from tests.support.wire_records import siren


def firm(country, name, number, officers, *owners, **details):
    """An owner is a holder of everything, or a holder and a percentage."""
    stakes = [Stake(*owner) if isinstance(owner, tuple) else Stake(owner) for owner in owners]
    return Firm(name, number, country, officers=officers, owners=stakes, **details)


def people(*names):
    return [Person(name, f"{1961 + 5 * at}-{at + 2:02}") for at, name in enumerate(names)]


ada, ben, cleo, dev = people("Ada Quillon", "Ben Marrow", "Cleo Tarn", "Devan Holloway")
zdena, radim, vilma, otakar = people("Zdena Vzorná", "Radim Ukázkový", "Vilma Cvičná", "Otakar Smyšlený")
albin, blazej, dana = people("Albín Pokusný", "Blažej Modelový", "Dana Príkladná")
aija, bruno, ilze = people("Aija Paraudziņa", "Bruno Izdomātais", "Ilze Piemēra")
areti, orestis, myrto = people("Αρετή Δοκιμάκη", "Ορέστης Παραδείγμας", "Μυρτώ Επινοητού")
alcides, benedita = people("Alcides Exemplar Modelo", "Benedita Ficticia Amostra")
odile, corwin = people("Odile Verlaine", "Corentin Brumelle")
sunniva, eirik = people("Sunniva Tindvik", "Eirik Prøvestad")
agata, marek = people("Agata Wierzbicka", "Marek Próbny")
dana_lee, corin = people("Dana Fablewick", "Corin Testwood")
jutta, henrik = people("Jutta Tannwald", "Henrik Falkenried")
femke, joris = people("Femke Molenwiek", "Joris Voorbeeld")
ines, mateo = people("Inés Ejemplar Robledal", "Mateo Muestra Olivar")

british_parent = firm("GB", "QUAY HOLDINGS LIMITED", "99000010", [ada], (ada, 60), (ben, 40))
czech_parent = firm("CZ", "Vzorová skupina, a.s.", ico(10), [otakar], otakar)
latvian_parent = firm("LV", 'SIA "Parauga turētājs"', regcode(10), [bruno], bruno)
brazilian_parent = firm(
    "BR", "AMOSTRA PARTICIPACOES LTDA", cnpj(10), [alcides], (alcides, 50), (benedita, 50)
)
polish_parent = firm("PL", "WIERZBEX HOLDING SP. Z O.O.", "0009990010", [agata], agata)
norwegian_parent = firm("NO", "TINDVIK INVEST AS", orgnr(10), [sunniva], sunniva)
german_parent = firm("DE", "Falkenried Beteiligungs GmbH", "HRB 990010", [henrik], henrik)
listed_parent = Firm("Quillon Motors Inc.", "4455667", "US-DE", officers=[dana_lee], exempt=True)

greek_board = [gr_gemi.person(member, "Διοικητικό συμβούλιο", "Μέλος") for member in (areti, orestis)]
brazilian_board = [br_cnpj.partner(alcides, "Presidente"), br_cnpj.partner(benedita, "Diretor")]

COMPANIES = [
    firm("GB", "QUAY BAKERY LIMITED", "99000001", [ada], ada),
    firm(
        "GB",
        "MARROW & TARN JOINERY LTD",
        "99000002",
        [ben],
        (ben, 50),
        (cleo, 50),
        posts=[Post(cleo, "secretary")],
    ),
    firm("GB", "QUAY LOGISTICS LIMITED", "99000003", [dev], british_parent),
    firm("GB", "HOLLOWAY DESIGN LIMITED", "99000004", [dev], (dev, 70), (ada, 20), (ben, 10)),
    firm("GB", "VZOR TRADING UK LIMITED", "99000005", [cleo], czech_parent),
    firm("GB", "QUILLON MOTORS UK LIMITED", "99000006", [ben], listed_parent),
    firm("GB", "FALKENRIED TOOLS LIMITED", "99000007", [cleo], german_parent),
    firm("CZ", "Vzorová pekárna s.r.o.", ico(1), [zdena], zdena),
    firm("CZ", "Ukázkové stavby, spol. s r.o.", ico(2), [radim], (radim, 60), (vilma, 27.5), (zdena, 12.5)),
    firm("CZ", "Cvičná doprava s.r.o.", ico(3), [vilma], czech_parent),
    firm("CZ", "Quay Czech s.r.o.", ico(4), [radim], british_parent),
    firm("CZ", "Smyšlené strojírny, a.s.", ico(5), [otakar, zdena], otakar),
    firm("CZ", "Vilma Cvičná", ico(6), [], vilma),
    firm(
        "CZ", "Modelové sklárny, a.s.", ico(7), [radim], (radim, 55), (zdena, 45), profile={"akcionari": []}
    ),
    firm("SK", "Pokusná pekáreň, s. r. o.", ico(21), [albin], albin),
    firm("SK", "Modelové okná s.r.o.", ico(22), [blazej, dana], (blazej, 50), (dana, 50)),
    firm("SK", "Príkladný softvér, spol. s r.o.", ico(23), [dana], (dana, 40), (albin, 35), (blazej, 25)),
    firm("SK", "Vzor Slovakia s.r.o.", ico(24), [albin], czech_parent),
    firm("SK", "Ukážkové mlyny, a.s.", ico(25), [blazej], blazej),
    firm("SK", "Falkenried Slovensko s.r.o.", ico(26), [dana], german_parent),
    firm("LV", 'SIA "Parauga koks"', regcode(1), [aija], aija),
    firm(
        "LV", 'Sabiedrība ar ierobežotu atbildību "Piemēra nams"', regcode(2), [ilze], (ilze, 50), (aija, 50)
    ),
    firm("LV", 'SIA "Izdomāta loģistika"', regcode(3), [ilze], latvian_parent),
    firm("LV", 'Akciju sabiedrība "Parauga piens"', regcode(4), [bruno], (bruno, 70), (aija, 30)),
    firm("LV", 'SIA "Parauga darbnīca"', regcode(5), [aija], (aija, 90), (british_parent, 10)),
    firm("GR", "ΔΟΚΙΜΗ ΜΟΝΟΠΡΟΣΩΠΗ Ι.Κ.Ε.", "99001000", [areti], areti),
    firm("GR", "ΠΑΡΑΔΕΙΓΜΑΣ ΚΑΙ ΣΙΑ Ε.Ε.", "99002000", [orestis], (orestis, 70), (myrto, 30)),
    firm("GR", "ΠΡΟΤΥΠΑ ΕΛΑΙΑ Ο.Ε.", "99003000", [myrto], (myrto, 50), (areti, 50)),
    firm("GR", "ΥΠΟΘΕΤΙΚΗ ΤΕΧΝΙΚΗ Ε.Π.Ε.", "99004000", [orestis], (orestis, 34), (myrto, 33), (areti, 33)),
    firm(
        "GR",
        "ΕΙΚΟΝΙΚΗ ΝΑΥΤΙΛΙΑΚΗ Α.Ε.",
        "99005000",
        [areti, orestis],
        (areti, 60),
        (orestis, 40),
        profile={"persons": greek_board},
    ),
    firm("BR", "AMOSTRA COMERCIO LTDA", cnpj(1), [alcides], alcides),
    firm("BR", "PADARIA EXEMPLAR LTDA", cnpj(2), [benedita], (benedita, 80), (alcides, 20)),
    firm("BR", "FICTICIA TRANSPORTES LTDA", cnpj(3), [alcides], brazilian_parent),
    firm(
        "BR",
        "MODELO ALIMENTOS S.A.",
        cnpj(4),
        [alcides, benedita],
        (alcides, 51),
        (benedita, 49),
        profile={"qsa": brazilian_board},
    ),
    firm("FR", "BRUMELLE ET FILS", siren(1), [corwin], (corwin, 60), (odile, 40)),
    firm("FR", "VERLAINE CONSEIL", siren(2), [odile], odile),
    firm("FR", "QUAY FRANCE", siren(3), [odile], british_parent),
    firm("FR", "ODILE VERLAINE", siren(4), [], odile),
    firm("NO", "TÅKEFJELL AS", orgnr(1), [eirik], (eirik, 50), (sunniva, 50)),
    firm("NO", "PRØVESTAD BYGG AS", orgnr(2), [eirik], eirik),
    firm("NO", "TINDVIK EIENDOM AS", orgnr(3), [sunniva], norwegian_parent),
    firm("NO", "TINDVIK SNEKKERI", orgnr(4), [], sunniva),
    firm("PL", "WIERZBEX SP. Z O.O.", "0009990001", [agata], agata),
    firm("PL", "PRÓBNY TRANSPORT SP. Z O.O.", "0009990002", [marek], (marek, 60), (agata, 40)),
    firm("PL", "WIERZBEX MEBLE SP. Z O.O.", "0009990003", [marek], polish_parent),
    firm("PL", "FALKENRIED POLSKA SP. Z O.O.", "0009990004", [marek], german_parent),
    listed_parent,
    firm("US-DE", "Fablewick Software, Inc.", "7001001", [dana_lee], (dana_lee, 60), (corin, 40)),
    firm("US-TX", "Testwood Supply LLC", "0809900001", [corin], corin),
    firm("DE", "Tannwald Uhren GmbH", "HRB 990001", [jutta], jutta),
    firm("DE", "Falkenried Maschinen GmbH", "HRB 990002", [henrik, jutta], german_parent),
    firm("DE", "Musterbräu Handels GmbH", "HRB 990003", [jutta], (jutta, 50), (henrik, 50)),
    firm("NL", "Molenwiek B.V.", "99000021", [femke], femke),
    firm("NL", "Voorbeeld Kwekerij B.V.", "99000022", [joris], (joris, 75), (femke, 25)),
    firm("ES", "Aceites Ejemplar SL", "B99000031", [ines], ines),
    firm("ES", "Muestra Reformas SL", "B99000032", [mateo], (mateo, 50), (ines, 50)),
]
