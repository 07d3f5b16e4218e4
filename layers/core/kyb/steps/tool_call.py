"""One tool call of one turn."""

from kyb.domain.run.logs import ToolCall
from kyb.research.dispatch import dispatch
from kyb.research.tool import Workbench
from kyb.research.tools import offered
from kyb.research.tools.website import READ_WEBSITE
from kyb.research.transcript import OPENING, TOOL_RESULT, TURN, Citable, ToolResult
from kyb.steps.asking import AskingContext
from kyb.storage.documents import GUARD_REJECTION, TOOL_CALL


def tool_call(run_id: str, turn: int, position: int) -> None:
    context = AskingContext(run_id)
    folder = context.folder
    taken = folder.require(TURN, turn)
    call = taken.dispatched[position]

    def seen() -> list[Citable]:
        earlier = [result for result in folder.all(TOOL_RESULT) if result.hop < turn]
        return [*folder.require(OPENING).entries, *(entry for result in earlier for entry in result.entries)]

    def run() -> ToolResult:
        request, gateway = context.run.request, context.gateway
        bench = Workbench(request, context.facts, gateway, context.settings, seen, context.case)
        if context.case:
            from kyb.research.case.tools import case_tools

            tools = case_tools(context.case, context.setup, request.website)
        else:
            tools = offered(request.profile, context.setup.sources)
        return dispatch(call, (*tools, READ_WEBSITE) if call in taken.floor else tools, bench, turn, position)

    result = folder.once(TOOL_RESULT, run, turn, position)
    for count, rejection in enumerate(result.rejections):
        folder.put(GUARD_REJECTION, rejection, turn, position, count)
    if call in taken.granted:
        logged = ToolCall(
            hop=turn,
            position=position,
            tool=call.tool,
            arguments=call.read_arguments(),
            result=result.shown,
            called_at=result.called_at,
        )
        folder.put(TOOL_CALL, logged, turn, position)
