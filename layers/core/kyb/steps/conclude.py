"""The last step: applies the policy, stores the result and announces it."""

from kyb import __version__
from kyb.domain.changes import changes_between
from kyb.domain.errors import BadSetting
from kyb.domain.policy import Assessment, load_policy
from kyb.domain.report import Reason
from kyb.domain.research import Research
from kyb.domain.run import Facts, Result, Run, RunStatus
from kyb.domain.value import now
from kyb.research.outcome import research_outcome
from kyb.settings import load_settings
from kyb.steps.coverage import coverage
from kyb.steps.telemetry import count, report_failure
from kyb.storage import aws, events, queue
from kyb.storage.casefile import CaseFile
from kyb.storage.documents import FACTS, INTERIM_FACTS, RESULT, RUN

# How far back to look for an earlier completed run with the same reference.
EARLIER_RUNS = 10


def conclude(run_id: str, failure: str | None = None) -> dict[str, object]:
    """`failure` says why the run is being closed from outside its execution."""
    case = CaseFile(run_id)
    result = case.once(RESULT, lambda: _result(case, failure))
    verdict = {
        "status": result.status,
        "outcome": result.assessment.outcome,
        "risk": result.assessment.risk,
        "review_required": result.assessment.review_required,
    }
    queue.show_result(result)
    events.emit("Run Finished", {"run_id": run_id, "reference": result.request.reference, **verdict})
    # Last, so that the sweep comes back for a run whose event did not go out.
    queue.close(run_id)
    count(
        RunsFinished=1, RunsFailed=result.status == "failed", ReviewRequired=result.assessment.review_required
    )
    return {"run_id": run_id, **verdict}


def _result(case: CaseFile, failure: str | None) -> Result:
    run = case.require(RUN)
    unfinished = Facts(reasons=(_failed("The checks and the screening did not finish."),))
    facts = case.get(FACTS) or case.get(INTERIM_FACTS) or unfinished
    failures = [_failed(failure)] if failure else []
    try:
        research, findings = research_outcome(case) if facts.company else (Research(), ())
        result = _assessed(run, facts, [*failures, *facts.reasons, *findings])
        details = {"research": research, "coverage": coverage(case, run, facts), **_changes(result)}
        return result.model_copy(update=details)
    except Exception as error:
        if not failure or isinstance(error, aws.ERRORS):
            raise
        # The fault that ended the execution would otherwise keep the run open for ever.
        cause = report_failure(error, run.run_id)
        left_out = _failed(f"Research and coverage are left out of this result ({cause}).")
        return _assessed(run, facts, [*failures, left_out, *facts.reasons])


def _assessed(run: Run, facts: Facts, reasons: list[Reason]) -> Result:
    assessment = _assess(reasons)
    status: RunStatus = "needs_input" if facts.candidates else "completed"
    return Result(
        **{name: value for name, value in facts if name != "reasons"},
        run_id=run.run_id,
        previous_run_id=run.previous_run_id,
        created_at=run.created_at,
        finished_at=now(),
        request=run.request,
        status="failed" if any(reason.code == "run_failed" for reason in assessment.reasons) else status,
        assessment=assessment,
        code_version=__version__,
    )


def _failed(message: str) -> Reason:
    return Reason(code="run_failed", message=message, retryable=True)


def _assess(reasons: list[Reason]) -> Assessment:
    try:
        return load_policy(load_settings().policy).assess(reasons)
    except BadSetting as error:
        # The run must still end, and say why.
        return load_policy().assess([_failed(str(error)), *reasons])


def _changes(result: Result) -> dict[str, object]:
    """Against the last completed run with the same reference."""
    reference = result.request.reference
    if not reference or result.status != "completed":
        return {}
    rows = queue.newest(EARLIER_RUNS, before=queue.position(result.created_at), reference=reference)
    earlier = next((CaseFile(row.run_id).get(RESULT) for row in rows if row.status == "completed"), None)
    return {"compared_with": earlier.run_id, "changes": changes_between(earlier, result)} if earlier else {}
