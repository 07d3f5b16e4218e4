"""What every step after the first one starts from."""

from dataclasses import dataclass
from functools import cached_property

from kyb.domain.run import Run, Setup
from kyb.sources.gateway import Gateway
from kyb.sources.routing import Registries
from kyb.storage.casefile import CaseFile
from kyb.storage.documents import RUN, SETUP


@dataclass(frozen=True)
class Context:
    """Each part is read when it is first needed."""

    run_id: str

    @property
    def case(self) -> CaseFile:
        return CaseFile(self.run_id)

    @cached_property
    def run(self) -> Run:
        return self.case.require(RUN)

    @cached_property
    def setup(self) -> Setup:
        return self.case.require(SETUP)

    @cached_property
    def gateway(self) -> Gateway:
        return Gateway(self.run, self.setup)

    @cached_property
    def registries(self) -> Registries:
        return Registries(self.gateway, self.setup.sources, self.gateway.settings)
