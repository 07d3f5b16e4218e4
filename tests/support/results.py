def checks(result):
    return {check.check: check.status for check in result.report.checks}


def codes(result):
    return {reason.code for reason in result.assessment.reasons}


def coverage(result):
    return {row.source: row.status for row in result.coverage}
