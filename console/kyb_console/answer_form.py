"""The form that a customer fills in: the answer that it stands for, and what is wrong or odd about it."""

from itertools import count, islice
from typing import Any, NamedTuple

from werkzeug.datastructures import MultiDict

from kyb.domain.customer.asking import WhatIsAsked
from kyb.domain.customer.declaration import MAX_PEOPLE
from kyb.domain.run.request import Business
from kyb_console.answer_row import ROOT, Row
from kyb_console.check_form import CheckForm


class StagedFile(NamedTuple):
    """It lies in storage, and becomes a document only when the answer is sent."""

    upload_id: str
    name: str


class AnswerForm:
    """All its state travels in its fields, so the page needs no script, and outlives its link."""

    def __init__(self, typed: MultiDict[str, str]) -> None:
        self.typed = MultiDict(typed)
        self.root = Row(self.typed, ROOT)
        for button in ("step", "add", "remove", "remove_file", "confirmed", "new_link"):
            self.typed.poplist(button)

    def take_in(self, question: WhatIsAsked) -> None:
        self.typed[f"name-{ROOT}"], self.typed[f"country-{ROOT}"] = question.company, question.country
        self.typed["asked_kind"] = question.entity_kind
        self.typed.setdefault(f"kind-{ROOT}", question.entity_kind)
        self.typed.setlist("received", question.received)

    @property
    def bodies(self) -> list[Row]:
        """The customer, and each organisation behind it. One that is named twice is asked about once."""
        found, keys, names = [self.root], {ROOT}, set()
        for body in islice(found, MAX_PEOPLE):
            for row in body.rows:
                if not (row.is_person or row.key in keys or row.name.casefold() in names):
                    found.append(row)
                    keys.add(row.key)
                    names.add(row.name.casefold() or row.key)
        return found[: MAX_PEOPLE + 1]

    @property
    def members(self) -> list[Row]:
        return [member for body in self.bodies for member in body.members]

    def add_row(self, body_key: str) -> str | None:
        """Gives the new row's key, if there is room."""
        body = next((body for body in self.bodies if body.key == body_key), None)
        if body is None or len(self.members) >= MAX_PEOPLE:
            return None
        used = {key for name, key in self.typed.items(multi=True) if name.startswith("under-")}
        key = next(key for key in map(str, count(1)) if key not in used and f"name-{key}" not in self.typed)
        self.typed.add(f"under-{body_key}", key)
        if body.kind.roles[0] == "owner":
            self.typed[f"roles-{key}"] = "owner"
        return key

    def remove_row(self, key: str) -> None:
        for body in self.bodies:
            self.typed.setlist(f"under-{body.key}", [row.key for row in body.rows if row.key != key])

    @property
    def files(self) -> list[StagedFile]:
        return [StagedFile(*staged.partition(" ")[::2]) for staged in self.typed.getlist("staged")]

    def add_file(self, file: StagedFile) -> None:
        self.typed.add("staged", " ".join(file))

    def remove_file(self, upload_id: str) -> None:
        self.typed.setlist("staged", [" ".join(file) for file in self.files if file.upload_id != upload_id])

    def answer(self) -> dict[str, Any]:
        """What it leaves out, the customer keeps from before."""
        request = self._as_check().request()
        is_other_kind = self.root.kind_name != self.typed.get("asked_kind")
        answer = {
            "people": request["people"],
            "entity_kind": self.root.kind_name if is_other_kind else None,
            "ends": self.root.ends,
            "business": request["business"],
            "message": self.typed.get("message", "").replace("\r\n", "\n").strip(),
        }
        return {field: value for field, value in answer.items() if value}

    def faults(self) -> dict[str, str]:
        """By the name of the field. These keep the answer from being sent."""
        members, faults = self.members, {}
        for place, fault in self._as_check().faults().items():
            match place.split("."):
                case ["people", index, field]:
                    faults[f"{field}-{members[int(index)].key}"] = fault
                case _:
                    faults[place] = fault
        faults |= {f"roles-{member.key}": "Tick at least one." for member in members if not member.roles}
        faults |= {f"name-{it.key}": "This is needed." for it in self.bodies if it.members and not it.name}
        if self.typed.get("monthly_volume", "").strip() and not self.typed.get("currency", "").strip():
            faults["currency"] = "Give the currency of that amount, such as EUR."
        return faults

    def doubts(self) -> list[str]:
        """An answer that names nobody leaves the people as they were."""
        if not self.members:
            return []
        return list(dict.fromkeys(doubt for body in self.bodies if body.name for doubt in body.doubts()))

    def _as_check(self) -> CheckForm:
        """The check's own form knows what is wrong with a field."""
        company = {"name": self.root.name, "country": self.root.text("country")}
        business = {field: self.typed.get(field, "") for field in Business.model_fields}
        return CheckForm(MultiDict(company | business), [member.for_check_form() for member in self.members])
