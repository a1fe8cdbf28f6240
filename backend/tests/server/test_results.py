import re
import shutil

from cipherbed_agent.paths import FIRMWARE


def outcomes(service, **filters):
    return [(cell["basis"], cell["outcome"]) for cell in service.cells(operation="encrypt", **filters)]


def test_cells_hold_the_newest_runs_figures(service):
    unit = service.unit(board_type="uno")
    service.queued(boards=["uno"], seed=1)
    newest = service.queued(boards=["uno"], seed=2)
    unit.work()
    run, cells = service.admin.run(newest), service.cells()
    assert {c["operation"]: c["cycles"] for c in cells} == {
        m["operation"]: m["cycles"] for m in run["measurements"]
    }
    facts = {(c["run_id"], c["cpu"], c["clock_hz"], c["flash_bytes"], c["ram_bytes"]) for c in cells}
    assert facts == {(run["id"], "atmega328p", 16_000_000, run["flash_bytes"], run["ram_bytes"])}


def encrypt_cell(service):
    (cell,) = service.cells(operation="encrypt")
    return cell


def test_fewer_samples_never_replace_more(service):
    unit = service.unit(board_type="mega")
    # Py rotates by amounts that depend on its key, and an AVR rotates in a loop.
    job = {"boards": ["mega"], "algorithms": ["py"], "implementations": ["portable"]}

    def run(caller, samples):
        queued = service.queued(caller, **job, samples=samples)
        unit.work()
        return caller.run(queued)["id"]

    member = service.user("member")
    strong = run(service.admin, 16)
    held = encrypt_cell(service)
    assert (held["run_id"], held["samples"], held["timing"]) == (strong, 16, "varies")
    run(member, 1)
    assert encrypt_cell(service) == held
    stronger = run(member, 20)
    assert (encrypt_cell(service)["run_id"], encrypt_cell(service)["samples"]) == (stronger, 20)


def test_a_pass_on_other_inputs_does_not_hide_a_wrong_output(service):
    unit = service.unit()
    service.queued(seed=1)
    lease = unit.claim()
    observations = unit.play(lease)
    next(step for step in observations["steps"] if step["output"])["output"] = "AAAA"
    unit.report(lease, observations)
    for seed, outcome in ((2, "wrong-output"), (1, "passed")):
        service.queued(seed=seed)
        unit.work()
        assert encrypt_cell(service)["outcome"] == outcome


def test_bases_and_cpus_keep_their_own_cells(service):
    units = [
        service.unit("twin", "uno"),
        service.unit("real", "uno", basis="measured"),
        service.unit("slow", "uno", basis="measured", clock_hz=8_000_000),
    ]
    for unit in units:
        service.queued(boards=["uno"])
        unit.fail(unit.claim(), "crashed")
    cells = service.cells(operation="encrypt")
    assert sorted((cell["basis"], cell["clock_hz"]) for cell in cells) == [
        ("measured", 8_000_000),
        ("measured", 16_000_000),
        ("simulated", 16_000_000),
    ]
    assert outcomes(service, basis="simulated", board=["uno", "host"], bytes=16) == [("simulated", "crashed")]
    assert [
        outcomes(service, **{k: v}) for k, v in {"algorithm": "lea", "key_bits": 256, "bytes": 8}.items()
    ] == [[]] * 3


def test_only_a_verdict_displaces_figures(service):
    unit = service.unit()

    def lab_fails():
        service.queued()
        while lease := unit.claim():
            unit.fail(lease)

    lab_fails()
    assert outcomes(service) == [("measured", "lab-fault")]
    service.queued()
    unit.work()
    lab_fails()
    cancelled = service.queued()
    unit.claim()
    service.admin.ok("POST", f"/jobs/{cancelled['id']}/cancel")
    assert outcomes(service) == [("measured", "passed")]

    service.queued()
    lease = unit.claim()
    observations = unit.play(lease)
    next(step for step in observations["steps"] if step["output"])["output"] = "AAAA"
    unit.report(lease, observations)
    (cell,) = service.cells(operation="encrypt")
    assert (cell["outcome"], cell["seconds"]) == ("wrong-output", None)
    assert cell["reason"]


def test_a_failed_build_fills_its_cells_until_it_is_mended(service, tmp_path, monkeypatch):
    copy = tmp_path / "block" / "mine"
    shutil.copytree(FIRMWARE / "lib" / "block" / "hight", copy)
    for path in list(copy.iterdir()):
        renamed = re.sub("HIGHT", "MINE", re.sub("hight", "mine", path.read_text()))
        path.unlink()
        (copy / path.name.replace("hight", "mine")).write_text(renamed)
    source = copy / "portable.c"
    sound = source.read_text()
    source.write_text(f"#error not today\n{sound}")
    monkeypatch.setenv("CIPHERBED_LIBRARY", str(tmp_path))

    unit, job = service.unit(), service.queued(algorithms=["mine"])
    assert unit.claim() is None
    assert "not today" in service.admin.run(job)["build_log"]
    assert outcomes(service) == [("measured", "build-failed")]

    source.write_text(sound)
    service.queued(algorithms=["mine"])
    unit.work()
    assert outcomes(service) == [("measured", "passed")]
