"""The steps of `statemachine/monitor.asl.json`: plan, sweep, dispatch, settle and finish."""
