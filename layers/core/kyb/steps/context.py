"""What a step starts from."""

from functools import cached_property
from typing import TYPE_CHECKING

from kyb.domain.run.result import Facts, Run, Setup
from kyb.settings import Settings, load_settings
from kyb.storage.documents import BOUND_RUN, FACTS, INTERIM_FACTS, RUN, SETUP
from kyb.storage.folder import Folder, StepFolder, is_investigation

if TYPE_CHECKING:
    from kyb.domain.customer.investigation import CaseFile


class Context:
    """Each part is read when it is first needed."""

    def __init__(self, run_id: str) -> None:
        self.run_id = run_id
        self.folder: Folder = StepFolder(run_id)

    @cached_property
    def run_as_asked(self) -> Run:
        return self.folder.require(RUN)

    @cached_property
    def run_to_identify(self) -> Run:
        from kyb.storage.belonging import with_known_kind

        return with_known_kind(self.run_as_asked)

    @cached_property
    def run(self) -> Run:
        """With what it inherits from its customer, who is known once the company has been looked for."""
        if bound := self.folder.get(BOUND_RUN):
            return bound
        # Identify binds it unless it fails, so the later steps seldom need the rules for a customer.
        from kyb.storage.belonging import bound_run

        return bound_run(self.folder)

    @cached_property
    def setup(self) -> Setup:
        return self.folder.require(SETUP)

    @cached_property
    def facts(self) -> Facts:
        """Research may start during the search for bans and PEPs, which changes nothing that it reads."""
        return self.folder.get(FACTS) or self.folder.require(INTERIM_FACTS)

    @cached_property
    def case(self) -> "CaseFile | None":
        """Only an investigation has one."""
        if not is_investigation(self.run_id):
            return None
        from kyb.storage.investigations import CASE_FILE

        return self.folder.require(CASE_FILE)

    @cached_property
    def settings(self) -> Settings:
        return load_settings()
