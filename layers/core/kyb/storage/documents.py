"""The documents of a folder that more than one step reads. A step declares its private ones itself."""

from kyb.domain.customer.reading import Typed
from kyb.domain.lookup import Missing
from kyb.domain.run.company import BankAccountMatch, Officers, VatStatus
from kyb.domain.run.logs import GuardRejection, ProviderCall, ToolCall
from kyb.domain.run.party import OwnerAnswers
from kyb.domain.run.result import Facts, Identity, Result, Run, Setup
from kyb.domain.value import Root, Value
from kyb.storage.folder import Document


class WatchNews(Value):
    """What a run's screening tells of those whom its customer watches."""

    remembered: tuple[str, ...] = ()
    """The keys of the parties that it screened although it did not meet them."""
    delisted: tuple[str, ...] = ()
    """The ids of the open hits whose entries have left their lists."""
    typed: tuple[Typed, ...] = ()
    """The names in the customer's own words that are not watched yet."""


RUN = Document("run", Run)
BOUND_RUN = Document("bound-run", Run)
"""The run with its customer, and with the people and trading names that it inherits."""
SETUP = Document("setup", Setup)
IDENTITY = Document("identity", Identity)
DIRECT_OWNERS = Document("direct-owners", OwnerAnswers)
OFFICERS = Document("officers", Root[Officers | Missing])
VAT_STATUS = Document("vat", Root[VatStatus | Missing])
BANK_ACCOUNT = Document("bank-account", Root[BankAccountMatch | Missing])
FACTS = Document("facts", Facts)
INTERIM_FACTS = Document("interim-facts", Facts)
"""With the lists' hits alone. Research may start from them, and they stand if no later facts are stored."""
WATCH_NEWS = Document("watch-news", WatchNews)
DRAFT_RESULT = Document("draft-result", Result)
"""Keyed by the number of the entry for which it was worked out. The one that is entered is the result."""
RESULT = Document("result", Result)

PROVIDER_CALL = Document("provider", ProviderCall)
"""Keyed by source, fingerprint and attempt."""
UNANSWERED = Document("unanswered", Missing)
"""Keyed by source and fingerprint: a question that ended as unavailable, whatever its calls' statuses."""
TOOL_CALL = Document("tool", ToolCall)
"""Keyed by hop and position."""
GUARD_REJECTION = Document("guard", GuardRejection)
"""Keyed by hop, position and count."""

ERASED_RUN = Document("erased", Value)
"""Empty, and all that an erasure leaves of a run."""
