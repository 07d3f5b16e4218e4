"""A run's documents are written once, so a step has no reason to pay for one twice."""

from collections import Counter

from kyb.storage.documents import IDENTITY, SETUP
from kyb.storage.folder import Folder, StepFolder
from kyb_local.demo import World
from tests.support.acme import ACME, REQUEST
from tests.support.world import inhabit


def test_a_step_reads_a_document_once_and_still_sees_a_later_one(stack):
    reads = Counter()

    def count(call, proceed):
        if call.operation == "GetItem":
            reads[call.caller, call.params["Key"].get("sk", {}).get("S")] += 1
        return proceed()

    stack.around = count
    with inhabit(stack, World([ACME])):
        result = stack.client.run(REQUEST)
    assert (reads["identify", SETUP.sort_key(())], reads["conclude", "bound-run#"]) == (1, 1)

    identity, early = Folder(result.run_id).require(IDENTITY), StepFolder("r-other")
    assert early.get(IDENTITY) is None
    Folder("r-other").put(IDENTITY, identity)
    assert early.get(IDENTITY) == identity
