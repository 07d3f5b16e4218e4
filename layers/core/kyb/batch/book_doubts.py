"""Columns that an import would leave unread, and so bring a customer in better than it stood."""

from collections.abc import Iterator

from kyb.batch.sheet import Sheet
from kyb.domain.errors import BadInput
from kyb.spreadsheet.cells import is_placeholder
from kyb.spreadsheet.doubts import unread_columns
from kyb.spreadsheet.headers import has_word, meaning_of
from kyb.spreadsheet.standing import worded_rating

# The header to use, the fields that would do, and what happens without any of them.
_MUST_NOT_BE_MISSED = {
    "about_rating": ("Risk rating", {"rating"}, "kyb's own ratings will stand"),
    "about_review": (
        "Next review",
        {"last_review", "next_review"},
        "reviews count from approval or from today",
    ),
}
_LEVELS = ("low", "medium", "high")


def refuse_unread_standing(sheet: Sheet) -> None:
    """Whatever its header, a column that says Declined or High may be the status or the rating."""
    read = sheet.layout.further
    standings = [(it.row, it.standing) for it in sheet.entries if it.standing]
    for position, title in unread_columns(sheet.table, sheet.layout.columns.values()):
        cells = dict.fromkeys((row.cells[position].strip(), it.status, it.rating) for row, it in standings)
        for text, status, rating in cells:
            if not text or is_placeholder(text):
                continue
            if _may_raise(title, text, rating or "low", is_rival="rating" not in read):
                raise _unread(title, "Risk rating", text if "rating" in read else None)
            if status in ("active", "applicant") and _may_bar(
                title, text, status, is_rival="status" not in read
            ):
                raise _unread(title, "Status", text if "status" in read else None)


def missing_columns(sheet: Sheet) -> Iterator[str]:
    """A rating or a date that went unread would be softened."""
    unread = [title for _, title in unread_columns(sheet.table, sheet.layout.columns.values())]
    for topic, (header, fields, otherwise) in _MUST_NOT_BE_MISSED.items():
        if fields & sheet.layout.further.keys():
            continue
        if title := next((title for title in unread if has_word(title, topic)), None):
            raise _unread(title, header)
        yield f"There is no column “{header}”, so {otherwise}."


def _may_raise(title: str, text: str, rating: str, *, is_rival: bool) -> bool:
    """Any column `is_rival` to one that the file lacks. Otherwise `Priority: High` says nothing."""
    is_on_topic = has_word(title, "about_rating") or has_word(title, "about_overrides")
    # A lone letter may be anything, such as a sex.
    if (level := meaning_of("ratings", worded_rating(text))) and (
        is_on_topic or (is_rival and len(text) > 1)
    ):
        return _LEVELS.index(level) > _LEVELS.index(rating)
    flag = meaning_of("flags", text)
    # `PEP checked` says that somebody looked, and not what they found.
    is_flag = has_word(title, "about_overrides") and not has_word(title, "about_checks")
    is_set = is_flag and flag not in ("no", "passed") and not meaning_of("statuses", text)
    return rating != "high" and (is_set or flag == "high")


def _may_bar(title: str, text: str, status: str, *, is_rival: bool) -> bool:
    flag, stated = meaning_of("flags", text), meaning_of("statuses", text)
    if flag == "barred" or stated in ("rejected", "restricted"):
        return True
    if stated:
        return stated not in ("active", status) and (is_rival or has_word(title, "about_status"))
    if has_word(title, "about_bars"):
        return flag != "no"
    return flag == "no" and status == "active" and meaning_of("statuses", title) == "active"


def _unread(title: str, header: str, beside_it: str | None = None) -> BadInput:
    """`beside_it` is the cell's text, where the file has a column with that header as well."""
    advice = f"If it is the {header.lower()}, head it as “{header}”. If it is not, name it with --copy-only."
    if beside_it:
        advice = (
            f"It says “{beside_it[:60]}”, which may overrule the column “{header}”. "
            "Put that column right where it does, and then name this one with --copy-only."
        )
    return BadInput(f"The column “{title}” would not be read. {advice}")
