import pytest

from cipherbed.gate.files import parse_saved, saved_text

HOST = {"seconds": [1e-6], "leaks": None}


def leak(line=10, function="verify", operation="decrypt"):
    place = {"function": function, "file": "aead.c", "line": line}
    return {"kind": "branch", "operation": operation, "secret": "tag"} | place


def said(verdict):
    return verdict.exit_status, [check.finding for check in verdict.checks if check.finding != "ok"]


@pytest.mark.parametrize(
    ("before", "now", "findings"),
    [
        ([], [leak()], ["new-leak"]),
        ([leak()], [leak(line=14)], []),
        ([leak()], [leak(), leak(line=14)], ["new-leak"]),
        ([leak()], [leak(function="setup")], ["new-leak"]),
        ([leak()], [], []),
        (None, [leak()], []),
    ],
)
def test_only_a_leak_that_the_baseline_lacks_fails(run, judge, before, now, findings):
    (saved,) = parse_saved("baseline", saved_text([run(leaks=before)]).encode()).runs
    assert said(judge(saved, run(leaks=now))) == (len(findings), findings)


def test_a_new_leak_is_named_and_can_be_accepted(run, judge):
    verdict = judge(run(leaks=[leak()]), run(leaks=[leak(), leak(line=14)]), accept=True)
    assert verdict.exit_status == 0
    assert verdict.checks[0].detail == "a branch in verify (aead.c:14) depends on the tag"


@pytest.mark.parametrize("rules", [{"constant_time": True}, {"budget": [{"constant_time": True}]}])
def test_constant_time_fails_on_any_leak_and_when_nothing_was_assessed(run, judge, rules):
    leaky = run(leaks=[leak()])
    assert said(judge(leaky, leaky, accept=True, **rules)) == (1, ["not-constant-time"])
    assert said(judge(None, [run(leaks=[]), run(**HOST)], **rules)) == (0, [])
    assert said(judge(None, run(**HOST), **rules)) == (1, ["vanished"])


def test_a_budget_can_ask_it_of_one_operation_and_its_setups(run, judge):
    budget = [{"operation": "encrypt", "constant_time": True}]
    assert said(judge(None, run(leaks=[leak()]), budget=budget)) == (0, [])
    assert judge(None, run(leaks=[leak(operation="key-setup")]), budget=budget).exit_status == 1


def test_declaring_a_limit_does_not_slip_past_the_gate(run, judge):
    assert said(judge(run(limits=[]), run(limits=["not in place"]))) == (1, ["new-limit"])
    assert said(judge(run(limits=None), run(limits=["not in place"]))) == (0, [])
