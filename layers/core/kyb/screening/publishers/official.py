"""The official lists, in the order of `LISTS`."""

import base64

from kyb.screening.publisher import Publisher

_OFAC = "https://sanctionslistservice.ofac.treas.gov/api/download"
# Part of the published address, the same for everyone.
_EU_TOKEN = base64.b64encode(b"token-2017").decode().rstrip("=")


PUBLISHERS = {
    "ofac_sdn": Publisher(
        title="OFAC SDN list",
        url=_OFAC,
        reader="ofac",
        regime="ofac",
        fewest_entries=8000,
        published_as=("SDN.CSV", "SDN.XML"),
        parts=("SDN.CSV", "ALT.CSV", "ADD.CSV", "SDN_COMMENTS.CSV"),
    ),
    # These restrict some dealings, and freeze nothing.
    "ofac_non_sdn": Publisher(
        title="OFAC non-SDN list",
        url=_OFAC,
        reader="ofac",
        regime=None,
        fewest_entries=100,
        published_as=("CONS_PRIM.CSV", "CONSOLIDATED.XML"),
        parts=("CONS_PRIM.CSV", "CONS_ALT.CSV", "CONS_ADD.CSV", "CONS_COMMENTS.CSV"),
    ),
    "un": Publisher(
        title="UN Security Council consolidated list",
        url="https://scsanctions.un.org/resources/xml/en/consolidated.xml",
        reader="un",
        regime=None,
        fewest_entries=400,
        published_as=("consolidated.xml",),
    ),
    "eu": Publisher(
        title="EU financial sanctions list",
        url=f"https://webgate.ec.europa.eu/fsd/fsf/public/files/xmlFullSanctionsList_1_1/content?token={_EU_TOKEN}",
        reader="eu",
        regime="eu",
        fewest_entries=1500,
        published_as=("*.xml",),
        # Its server fails in bursts.
        retry_waits_s=(0.5, 1, 2, 4, 8, 15, 30),
    ),
    "uk": Publisher(
        title="UK Sanctions List",
        url="https://sanctionslist.fcdo.gov.uk/docs/UK-Sanctions-List.csv",
        reader="uk",
        regime="uk",
        fewest_entries=2000,
        published_as=("UK-Sanctions-List.csv", "UK-Sanctions-List.xml", "*.csv", "*.xml"),
    ),
    "us_csl": Publisher(
        title="US Consolidated Screening List",
        url="https://data.trade.gov/downloadable_consolidated_screening_list/v1/consolidated.csv",
        reader="us_csl",
        regime="ofac",
        fewest_entries=1500,
        published_as=("consolidated.csv", "consolidated.json", "*.csv", "*.json"),
    ),
    "ch": Publisher(
        title="Swiss sanctions list",
        url="https://www.sesam.search.admin.ch/sesam-search-web/pages/downloadXmlGesamtliste.xhtml"
        "?lang=en&action=downloadXmlGesamtlisteAction",
        reader="ch",
        regime=None,
        fewest_entries=2500,
        published_as=("*.xml",),
    ),
    "ca": Publisher(
        title="Canadian autonomous sanctions list",
        url="https://www.international.gc.ca/world-monde/assets/office_docs/"
        "international_relations-relations_internationales/sanctions/sema-lmes.xml",
        reader="ca",
        regime=None,
        fewest_entries=1000,
        published_as=("sema-lmes.xml", "*.xml"),
    ),
    "au": Publisher(
        title="Australian consolidated list",
        url="https://www.dfat.gov.au/sites/default/files/Australian_Sanctions_Consolidated_List.xlsx",
        reader="au",
        regime=None,
        fewest_entries=1000,
        published_as=("*.xlsx",),
    ),
}
