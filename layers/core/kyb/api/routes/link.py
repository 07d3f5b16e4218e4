"""What a link's page calls. These routes need no role, only the token: in the body, which no log holds."""

from pydantic import ConfigDict

from kyb.api.routing import Area
from kyb.customers.link import LinkHolder
from kyb.domain.customer.asking import CustomerAnswer, Token, WhatIsAsked
from kyb.domain.customer.attachment import NewDocument, Upload
from kyb.domain.value import Value

routes = Area()


class WithToken(Value):
    model_config = ConfigDict(extra="forbid")

    token: Token


class LinkDocument(WithToken, NewDocument):
    pass


class LinkAnswer(WithToken, CustomerAnswer):
    pass


class Acknowledgement(Value):
    received: bool = True


@routes.post("/v1/link/question")
def read_question(sent: WithToken) -> WhatIsAsked:
    """What the customer is asked for. It holds nothing else of the case."""
    return LinkHolder.of(sent.token).question()


@routes.post("/v1/link/uploads", status_code=201)
def add_link_upload(sent: WithToken) -> Upload:
    """A form that takes one file."""
    return LinkHolder.of(sent.token).start_upload()


@routes.post("/v1/link/documents", status_code=201)
def add_link_document(sent: LinkDocument) -> Acknowledgement:
    """Attaches the file that was uploaded."""
    LinkHolder.of(sent.token).attach(sent)
    return Acknowledgement()


@routes.post("/v1/link/answer", status_code=201)
def add_link_answer(sent: LinkAnswer) -> Acknowledgement:
    """Takes the answer, starts a run and ends the link."""
    given = {field: getattr(sent, field) for field in sent.model_fields_set - {"token"}}
    LinkHolder.of(sent.token).answer(CustomerAnswer(**given))
    return Acknowledgement()
