"""The real replies of the registers that need no key, from the folder of reference data."""

import json

from tests.support.keyless import Registers

FOLDERS = {
    "gleif": "gleif",
    "vies": "vies",
    "pl_krs": "poland-krs",
    "pl_vat": "poland-vat-whitelist",
    "fr_entreprises": "france-recherche-entreprises",
    "no_brreg": "norway-brreg",
}
BLOOMBERG, SHELL, PUMA = "5493001KJTIIGC8Y1R12", "21380068P1DRHMJ8KU70", "529900GRZ2BQY5ZM9N49"


def samples(reference_data, source):
    return reference_data / "providers" / FOLDERS[source] / "samples"


def recorded(reference_data):
    def read(source, pattern):
        return [json.loads(it.read_bytes()) for it in sorted(samples(reference_data, source).glob(pattern))]

    records = [*read("gleif", "record_*"), *read("gleif", "chain_*/record.json"), *read("gleif", "*/*t.json")]
    pages = {
        ("gleif", f"/lei-records/{BLOOMBERG}/direct-parent"): "chain_bloomberg/direct-parent.json",
        ("gleif", f"/lei-records/{BLOOMBERG}/ultimate-parent"): "chain_bloomberg/ultimate-parent.json",
        ("gleif", f"/lei-records/{SHELL}/direct-parent-reporting"): "exception_no_known_person.json",
        ("no_brreg", "/enheter/915330193/roller"): "roller_bankrupt.json",
    }
    return Registers(
        leis=[it["data"] for it in records] + read("gleif", "list_children*")[0]["data"],
        extracts=read("pl_krs", "current_*"),
        taxpayers=list(filter(None, (it["result"]["subject"] for it in read("pl_vat", "search_*")))),
        french=[row for page in read("fr_entreprises", "*.json") for row in page.get("results", ())],
        norwegian=read("no_brreg", "enhet_*"),
        verdicts=read("vies", "post_valid_*"),
        pages={place: read(place[0], name)[0] for place, name in pages.items()},
    )
