"""The first step: records what the run may use, and finds the company."""

from typing import Any

from kyb.domain.errors import BadSetting
from kyb.domain.lookup import Capability, Missing
from kyb.domain.run.country_risk import CountryLists, load_country_lists
from kyb.domain.run.result import Setup
from kyb.settings import Settings, load_settings
from kyb.steps.asking import AskingContext
from kyb.steps.setup import current_setup
from kyb.storage.documents import IDENTITY, SETUP
from kyb.verification.identify import identify as find_company


def identify(context: AskingContext) -> dict[str, Any]:
    context.folder.once(SETUP, _setup)
    identity = context.folder.once(
        IDENTITY, lambda: find_company(context.run_to_identify, context.registries)
    )
    request = context.run.request
    wanted: dict[Capability, object] = {
        "officers": identity.company,
        "beneficial_owners": identity.company,
        "vat_status": request.vat,
        "bank_account_match": request.iban,
    }
    capabilities = [name for name, ground in wanted.items() if ground]
    return {"run_id": context.run_id, "capabilities": capabilities, "layer": 0}


def _setup() -> Setup:
    return current_setup().model_copy(update={"country_lists": _country_lists(load_settings())})


def _country_lists(settings: Settings) -> CountryLists | Missing:
    try:
        return load_country_lists(settings.country_risk)
    except BadSetting as error:
        # The run must still screen its people, and say why it failed.
        return Missing(status="unavailable", detail=str(error))
