"""An import from its rows to its file of results, with the documents that they name."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from kyb.api.client import Client
from kyb.api.documents import attach_file
from kyb.batch.importing import imports_of, require_lists, send
from kyb.batch.results import results_file
from kyb.batch.runner import run_all
from kyb.batch.sheet import RowRequest, Sheet, fingerprint
from kyb.batch.summary import Summary, summarise
from kyb.batch.verdict import verdict_if_ended
from kyb.domain.customer.attachment import MAX_DOCUMENT_BYTES, check_size
from kyb.domain.customer.imported import ImportReceipt, NewImport
from kyb.domain.errors import BadInput
from kyb_cli.batch_job import Limits, with_progress
from kyb_cli.files import read_file, replace_file
from kyb_cli.output import error_console, warn
from kyb_cli.progress import row_progress
from kyb_cli.views.batch import plan_view


@dataclass
class ImportJob:
    client: Client
    sheet: Sheet
    folder: Path
    """Where the documents lie."""
    refusals: dict[str, str] = field(default_factory=dict)

    def plan(self, limits: Limits) -> Summary:
        """Asks the stack what it would do with each row. Nothing is changed."""
        self.sheet = replace(self.sheet, entries=list(map(self._with_documents_found, self.sheet.entries)))
        imports, new = imports_of(self.sheet), []
        with row_progress("Comparing with the book", len(imports)) as advance:
            for row, sent in imports.items():
                if (receipt := self._send(row, sent, dry_run=True)) and receipt.is_new:
                    new.append(sent.request)
                advance(1)
        self.sheet = self.sheet.refusing(self.refusals)
        return summarise(self.client, self.sheet, new, limits)

    def carry_out(self, summary: Summary, out: Path | None, parallel: int) -> Summary:
        if summary.runs:
            require_lists(self.client)
        error_console.print(plan_view(summary, is_import=True))
        imports = imports_of(self.sheet)
        entries = {fingerprint(entry.request): entry for entry in self.sheet.entries if entry.request}

        def start(row: str) -> str | None:
            if entries[row].documents:
                waiting = self._send(row, imports[row].model_copy(update={"awaits_documents": True}))
                if waiting is None:
                    return None
                self._attach(entries[row], waiting.customer_id)
            receipt = self._send(row, imports[row])
            return receipt.run_id if receipt else None

        poll = partial(verdict_if_ended, self.client, is_import=True)
        verdicts = with_progress(run_all(imports, start, poll, parallel), len(imports))
        self.sheet = self.sheet.refusing(self.refusals)
        if out:
            replace_file(out, results_file(self.sheet, verdicts, out.suffix))
        return summary.after(self.sheet, verdicts, out)

    def _send(self, row: str, sent: NewImport, *, dry_run: bool = False) -> ImportReceipt | None:
        try:
            return send(self.client, sent, dry_run=dry_run)
        except BadInput as error:
            self.refusals[row] = str(error)
            return None

    def _with_documents_found(self, entry: RowRequest) -> RowRequest:
        try:
            for name in entry.documents:
                check_size(self._document(name).stat().st_size)
        except BadInput as error:
            return entry.refused(f"documents: {error}")
        return entry

    def _document(self, name: str) -> Path:
        """A spreadsheet may come from anyone, and must not be able to send off any file of the user's."""
        try:
            file = (self.folder / name.replace("\\", "/")).resolve()
            if file.is_relative_to(self.folder.resolve()) and file.is_file():
                return file
        except (OSError, RuntimeError):
            pass
        raise BadInput(f"{name[:200]} is no file under {self.folder.resolve()} (see --documents)")

    def _attach(self, entry: RowRequest, customer_id: str) -> None:
        held = {document.sha256 for document in self.client.customer(customer_id, whole=False).documents}
        for file in map(self._document, entry.documents):
            try:
                content = read_file(file, MAX_DOCUMENT_BYTES)
                if hashlib.sha256(content).hexdigest() in held:
                    continue
                if run_id := attach_file(self.client, customer_id, file.name, content).run_id:
                    self.client.wait(run_id)
            except BadInput as error:
                remark = f"has {file.name}, which was not attached: {error}"
                entry.row.note(self.sheet.layout.further["documents"], remark)
                warn(f"Line {entry.row.line} {remark}")
