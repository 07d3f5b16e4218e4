"""Figures for docs/asking.md: `KYB_REFERENCE_DATA=... python -m tests.benchmarks.documents [FOLDER]`."""

import os
import random
import sys
import time
from pathlib import Path

from kyb.documents.candidates import names_in
from kyb.documents.files import read_file
from kyb.documents.holders import read_holders
from kyb.documents.model_reading import ModelReading
from kyb.documents.pointing import checked_holders
from kyb.documents.screening import hits_on
from kyb.screening.index import Index
from kyb_cli.evaluation.documents import grade, load_answers
from tests.screening.reference import edition
from tests.support.document_liar import lies

PLANTED_EACH, LIES_EACH = 20, 300


def screened(lines, company, index):
    names = names_in(lines, read_holders(lines, company))
    return list(hits_on(names, "ofac_sdn", index))


def as_written(rng, listed):
    surname, _, given = listed.partition(", ")
    first = given.split()[0]
    forms = (f"{given} {surname.title()}", f"{given} {surname}".upper(), listed, f"{surname} {given}")
    return rng.choice([*forms, f"{first} {surname.title()}" if len(given.split()) < 3 else listed])


def planted(lines, known, name, rng):
    """In place of a holder's name, where one cell has all of it. Otherwise in a sentence of its own."""
    holders = [holder.name for holder in known.holders]
    for holder in rng.sample(holders, len(holders)):
        if any(holder in cell.text for line in lines for cell in line.cells):
            return [
                line._replace(cells=tuple(c._replace(text=c.text.replace(holder, name)) for c in line.cells))
                for line in lines
            ]
    at = rng.randrange(len(lines))
    sentence = lines[at].cells[0]._replace(text=f"Shareholder {name} holds 40% of the shares.")
    return [*lines[:at], lines[at]._replace(cells=(sentence,)), *lines[at:]]


def twenty_pages(folder):
    """The folder's own pages, the wordiest first, so that no page is a repeat."""
    import io

    import pypdfium2

    files = [pypdfium2.PdfDocument(file) for file in sorted(folder.glob("*.pdf"))]
    pages = [
        (page.get_textpage().count_chars(), at, n) for at, f in enumerate(files) for n, page in enumerate(f)
    ]
    joined, content = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _, at, number in sorted(pages, reverse=True)[:20]:
        joined.import_pages(files[at], [number])
    joined.save(content)
    return content.getvalue(), len(joined)


def cpu_s():
    return time.process_time() + sum(os.times()[2:4])


def main():
    reference = Path(os.environ["KYB_REFERENCE_DATA"])
    folder = Path(sys.argv[1]) if sys.argv[1:] else reference / "data/documents"
    entries = edition(reference, "ofac_sdn").entries
    stored, rng = Index.build(entries).dump(), random.Random(1)
    content, pages = twenty_pages(folder)
    started = cpu_s()
    index = Index.load(stored)
    screened(read_file("long.pdf", content).lines, "", index)
    print(f"CPU for {pages} pages, with opening the list: {cpu_s() - started:.2f} s (target 2)")

    people = [entry for entry in entries if entry.kind == "person" and ", " in entry.names[0]]
    caught, missed, alarms, right, wrong, misled = 0, 0, 0, 0, 0, 0
    answers = load_answers(folder)
    for known in answers:
        lines = read_file(known.file, (folder / known.file).read_bytes()).lines
        by_code = read_holders(lines, known.company)
        graded = grade(by_code, known)
        right, wrong = right + (graded == "right" and bool(known.holders)), wrong + (graded == "wrong_share")
        hits = [(named.name, hit.matched_name) for named, hit in screened(lines, known.company, index)]
        alarms += bool(hits)
        print(known.file, graded, *hits)
        for entry in rng.sample(people, PLANTED_EACH) if lines else ():
            name = as_written(rng, entry.names[0])
            found = screened(planted(lines, known, name, rng), known.company, index)
            is_caught = any(hit.entry_id == entry.id for _, hit in found)
            caught, missed = caught + is_caught, missed + (not is_caught)
            if not is_caught:
                print(f"  missed {name}, listed as {entry.names[0]}")
        for pointers in lies(lines, known, rng, LIES_EACH):
            shown = ModelReading("", checked_holders(pointers, lines, known.company)).beside(by_code)
            if grade(shown, known) == "wrong_share":
                misled += 1
                print("  misled by", pointers)
                break
    print(f"Planted people caught: {caught} of {caught + missed} (target 95%)")
    print(f"Documents with a false alarm: {alarms} of {len(answers)} (target at most 2)")
    print(f"Read in full and right: {right} of {sum(bool(each.holders) for each in answers)} (target half)")
    print(f"With a wrong share: {wrong} with no model, {misled} with one that lies (target 0)")


if __name__ == "__main__":
    main()
