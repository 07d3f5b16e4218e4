"""The real lists and names under KYB_REFERENCE_DATA."""

import csv

from kyb.screening.publishers.official import PUBLISHERS

FILES = {
    "ofac_sdn": ["ofac_sdn/sdn.csv", "ofac_sdn/alt.csv", "ofac_sdn/add.csv"],
    "ofac_non_sdn": [f"ofac_non_sdn/cons_{part}.csv" for part in ("prim", "alt", "add", "comments")],
    "un": ["un/consolidated.xml.gz"],
    "eu": ["eu/fsf_excerpt_2020.xml"],
    "uk": ["uk/uksl_names_rebuilt.csv.gz"],
}
MORE_FILES = {
    "us_csl": ["us_csl/consolidated_2022-04.csv.gz"],
    "ch": ["ch/seco_excerpt_2026-08-15.xml"],
    "ca": ["ca/sema-lmes_2020-04.xml.gz"],
    "au": ["au/consolidated_2026-02-24.xlsx.gz"],
}


def edition(reference, name, *files):
    folder = reference / "data/sanctions"
    return PUBLISHERS[name].read(
        [(folder / file).read_bytes() for file in files or (FILES | MORE_FILES)[name]]
    )


def table(reference, path):
    with (reference / "data" / path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
