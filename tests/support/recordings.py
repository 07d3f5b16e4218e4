"""Serves the providers' real replies, from the folder of reference data."""

RECORDINGS = {
    "companies_house": {
        "/company/00445790": "00445790_profile_listed_plc.json",
        "/company/00445790/officers": "00445790_officers_paged.json",
        "/company/00445790/persons-with-significant-control": "00445790_psc_empty_exempt.json",
        "/company/00445790/exemptions": "00445790_exemptions.json",
        "/company/04138203": "04138203_profile_active.json",
        "/company/04138203/persons-with-significant-control": "04138203_psc_corporate_and_ceased.json",
        "/company/SC535479": "SC535479_profile_dissolved.json",
        "/company/SC535479/persons-with-significant-control": "SC535479_psc_individual.json",
        "/company/00041424": "00041424_profile_pairs_with_gleif.json",
    },
    "opencorporates": {
        "/companies/gb/02010127": "company_gb_02010127_with_ubos.json",
        "/companies/gb/00102498": "company_gb_00102498_old_shape.json",
        "/companies/us_ca/C2474131": "company_us_ca_C2474131_branch.json",
    },
}
_HORNSEA_PATHS = {"profile": "", "psc": "/persons-with-significant-control"}


def samples(reference_data, source):
    return reference_data / "providers" / source.replace("_", "-") / "samples"


def sample(reference_data, source, name):
    return (samples(reference_data, source) / name).read_text(encoding="utf-8")


def play_recordings(providers, reference_data):
    """Lays the recordings over whatever world the providers serve. Hornsea's chain starts at 07640868."""
    for source, files in RECORDINGS.items():
        for path, name in files.items():
            providers.override(source, body=sample(reference_data, source, name), path=f"^{path}$")
    for file in (samples(reference_data, "companies_house") / "chain_hornsea").glob("*.json"):
        number, part = file.stem.split("_")
        path = f"^/company/{number}{_HORNSEA_PATHS[part]}$"
        providers.override("companies_house", body=file.read_text(encoding="utf-8"), path=path)
