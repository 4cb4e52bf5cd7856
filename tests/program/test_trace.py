from harness import RESULT, mitibench, report

RUN = ("run", "-c", "a:", "-c", "b:", "--rounds", 1, "-o", RESULT, "--", "true")


def test_the_debug_trace_shows_requests_replies_and_commands_on_standard_error():
    done = mitibench(*RUN, env={"G_MESSAGES_DEBUG": "mitibench"})
    for line in ('ask the agent: {"op":"trial"', "the agent replies: {", "mitibench-agent\n"):
        assert line in done.stderr
    assert "DEBUG" not in done.stdout
    assert [score["n"] for score in report()["tests"][0]["results"]] == [1, 1]


def test_there_is_no_trace_unless_it_is_asked_for():
    assert "DEBUG" not in mitibench(*RUN).stderr
