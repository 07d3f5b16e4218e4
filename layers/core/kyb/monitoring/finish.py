"""The last step: raises the alarms, and records the pass, which moves the cursor."""

from kyb.domain.book.mass_change import Suspects
from kyb.domain.book.passes import Pass
from kyb.domain.value import now
from kyb.monitoring.records import progress
from kyb.steps.metrics import count
from kyb.storage import events, passes
from kyb.storage.wipe import wipe_party_indexes


class HitNotFollowed(Exception):
    pass


def finish(pass_id: str, *, lost_a_hit: bool) -> Pass:
    file = passes.file_of(pass_id)
    order, found = file.require(passes.ORDER), file.get(passes.SUSPECTS) or Suspects()
    held = sum(found.counts.values())
    if found.is_news:
        events.emit("Cases Held", {"pass_id": pass_id, "held": held, "groups": found.counts})
    if order.kind != "list_change":
        count(CasesHeld=held)
    if lost_a_hit:
        raise HitNotFollowed
    ended = progress(pass_id).model_copy(update={"status": "finished", "finished_at": now(), "held": held})
    if order.kind != "release" and order.world == "real":
        passes.log(ended)
        if not ended.indexed:
            wipe_party_indexes(before=ended.started_at)
        count(ReviewsOverdue=ended.overdue_reviews)
    if order.kind in ("daily", "recheck"):
        count(DailyPasses=1)
    return file.put(passes.ENDED, ended)
