"""What AWS documents of itself, and the local stack does not do: reads that lag, and low rates."""

from collections import Counter
from dataclasses import dataclass, field

from kyb_local.calls import aws_error


@dataclass
class Lag:
    """An execution is unknown for its first `reads` descriptions, and then throttled as often."""

    reads: int
    injected: Counter = field(default_factory=Counter)
    _asked: Counter = field(default_factory=Counter)

    def __call__(self, call, proceed):
        if call.operation == "DescribeExecution":
            times = self._count(call.params["executionArn"])
            if times <= self.reads:
                self._fail("execution not yet visible", "ExecutionDoesNotExist")
            if times <= 2 * self.reads:
                self._fail("DescribeExecution throttled", "ThrottlingException")
        if (
            call.operation in ("DescribeParameters", "GetParameter")
            and self._count(call.operation) <= self.reads
        ):
            self._fail(f"{call.operation} throttled", "ThrottlingException")
        reply = proceed()
        if call.operation == "Query" and call.params.get("IndexName") == "unfinished":
            seen = [item for item in reply["Items"] if self._count(item["pk"]["S"]) > self.reads]
            self.injected["open run not yet in the index"] += len(reply["Items"]) - len(seen)
            return reply | {"Items": seen, "Count": len(seen)}
        return reply

    def _count(self, what):
        self._asked[what] += 1
        return self._asked[what]

    def _fail(self, kind, code):
        self.injected[kind] += 1
        raise aws_error(code)
