"""Every source. Adding a registry is its module and one line here."""

from kyb.sources.companies_house import CompaniesHouse
from kyb.sources.fr_entreprises import FrenchCompanies
from kyb.sources.gleif import Gleif
from kyb.sources.no_brreg import Bronnoysund
from kyb.sources.opencorporates import OpenCorporates
from kyb.sources.opensanctions import OPENSANCTIONS
from kyb.sources.pl_krs import PolishCourtRegister
from kyb.sources.pl_vat import PolishVatList
from kyb.sources.registry import Registry
from kyb.sources.tavily import TAVILY
from kyb.sources.vies import Vies

# In the order in which they are asked.
REGISTRIES: tuple[type[Registry], ...] = (
    CompaniesHouse,
    PolishCourtRegister,
    PolishVatList,
    FrenchCompanies,
    Bronnoysund,
    Vies,
    Gleif,
    OpenCorporates,
)

CATALOG = {source.name: source for source in (*(kind.source for kind in REGISTRIES), TAVILY, OPENSANCTIONS)}
