"""The last step: applies the policy, stores the result, enters it on its customer and announces it."""

from kyb import __version__
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.customer.state import Customer
from kyb.domain.errors import BadSetting
from kyb.domain.run.appetite import appetite_reasons
from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.policy import Assessment, Policy, load_policy
from kyb.domain.run.profile import Profile
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Reason
from kyb.domain.run.research import Research
from kyb.domain.run.result import Facts, Result, Run, RunStatus
from kyb.domain.value import now
from kyb.research.outcome import research_outcome
from kyb.screening.pointers import have_changed
from kyb.steps.coverage import coverage
from kyb.steps.history import comparison, reasons_from_history, run_entry
from kyb.steps.links import hear_of_the_barred, tell_the_linked
from kyb.steps.recheck import RESEARCH_STANDS
from kyb.steps.telemetry import report_failure
from kyb.steps.twins import tell_the_twins
from kyb.storage import aws, events, run_list, timeline, under_way, upgrade
from kyb.storage.belonging import bound_run, customer_id_of
from kyb.storage.documents import DRAFT_RESULT, FACTS, INTERIM_FACTS, RESULT
from kyb.storage.folder import Folder, StepFolder
from kyb.storage.lists import BucketStore
from kyb.storage.policies import current_policy


def conclude(run_id: str, failure: str | None = None) -> dict[str, object]:
    """`failure` says why the run is being closed from outside its execution."""
    upgrade.require_done()
    result = _enter(StepFolder(run_id), failure)
    verdict = {
        "status": result.status,
        "outcome": result.assessment.outcome,
        "risk": result.assessment.risk,
        "review_required": result.assessment.review_required,
    }
    run_list.show_result(result)
    ids = {"run_id": run_id, "customer_id": customer_id_of(result), "reference": result.request.reference}
    events.emit("Run Finished", ids | verdict)
    # Last, so that the sweep comes back for a run whose event did not go out.
    run_list.close(run_id)
    # Not at the top, so that the result and its event do not wait for Powertools.
    from kyb.steps.metrics import count

    count(
        RunsFinished=1, RunsFailed=result.status == "failed", ReviewRequired=result.assessment.review_required
    )
    return {"run_id": run_id, **verdict}


def _enter(folder: Folder, failure: str | None) -> Result:
    """The verdict is worked out against the very timeline that it is appended to, and again if that moves."""
    run = bound_run(folder)
    customer_id = str(run.customer_id)

    def next_entry(customer: Customer) -> RunEnded | None:
        if timeline.entry_of_run(customer_id, run.run_id):
            return None
        # An earlier release stored the result first, and may have got no further.
        result = folder.get(RESULT) or folder.once(
            DRAFT_RESULT, lambda: _result(folder, run, customer, failure), customer.last_entry + 1
        )
        return run_entry(folder, result, customer, _policy()[0])

    customer = timeline.append(customer_id, next_entry)
    if customer.is_barred:
        tell_the_linked(customer)
    elif run.cause == "import":
        # A rejected neighbour in the file may have ended between this run's verdict and its entry.
        hear_of_the_barred(customer)
    tell_the_twins(customer)
    under_way.end(customer_id, run.run_id)
    return folder.require(RESULT)


def _result(folder: Folder, run: Run, customer: Customer, failure: str | None) -> Result:
    unfinished = Facts(reasons=(_failed("The checks and the screening did not finish."),))
    facts = folder.get(FACTS) or folder.get(INTERIM_FACTS) or unfinished
    policy, failures = _policy()
    if failure:
        failures.append(_failed(failure))
    elif facts is not unfinished and have_changed(BucketStore(), facts.screening.lists):
        # The list's pass may be over, and has not seen this run's parties. Few runs need the matcher here.
        from kyb.steps.screen import screen_again

        facts = screen_again(run.run_id)
    try:
        research, findings = _research(folder, facts, customer)
        reasons = [*failures, *facts.reasons, *findings]
        details = {"research": research, "coverage": coverage(folder, run, facts, research)}
        alone = _assessed(run, facts, policy.assess(reasons)).model_copy(update=details)
        # First, so that the history knows which of its open concerns this run shows again.
        accepted = {concern.code for concern in customer.concerns.values() if concern.state == "accepted"}
        reasons += appetite_reasons(Profile.of(alone), customer.rating, accepted, policy.rating)
        alone = alone.model_copy(update={"assessment": policy.assess(reasons)})
        assessment = policy.assess([*reasons, *reasons_from_history(folder, customer, alone, policy)])
        result = alone.model_copy(update={"assessment": assessment})
        return result.model_copy(update=comparison(customer, result))
    except Exception as error:
        if not failure or isinstance(error, aws.ERRORS):
            raise
        # The fault that ended the execution would otherwise keep the run open for ever.
        cause = report_failure(error, run.run_id)
        left_out = _failed(f"Research and coverage are left out of this result ({cause}).")
        return _assessed(run, facts, policy.assess([*failures, left_out, *facts.reasons]))


def _research(folder: Folder, facts: Facts, customer: Customer) -> tuple[Research, tuple[Reason, ...]]:
    if spared := folder.get(RESEARCH_STANDS):
        return Research(), (spared,)
    if not facts.can_be_researched:
        return Research(), ()
    return research_outcome(folder, facts, customer.dismissals)


def _assessed(run: Run, facts: Facts, assessment: Assessment) -> Result:
    status: RunStatus = "needs_input" if facts.candidates else "completed"
    return Result(
        **{name: value for name, value in facts if name != "reasons"},
        run_id=run.run_id,
        customer_id=run.customer_id,
        cause=run.cause,
        previous_run_id=run.previous_run_id,
        created_at=run.created_at,
        finished_at=now(),
        request=run.request,
        status="failed" if any(reason.code == Code.run_failed for reason in assessment.reasons) else status,
        assessment=assessment,
        code_version=__version__,
    )


def _failed(message: str) -> Reason:
    return Reason(code=Code.run_failed, about=SUBJECT, message=message, retryable=True)


def _policy() -> tuple[Policy, list[Reason]]:
    """With a policy file that cannot be read, the run must still end, and say why."""
    try:
        return current_policy(), []
    except BadSetting as error:
        return load_policy(), [_failed(str(error))]
