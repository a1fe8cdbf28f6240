"""`cipherbed agent` against a real service, each part in a process of its own."""

import contextlib
import json
import stat

from cipherbed_agent.lab.file import read_lab
from scripts.validation.lab_faults import Trial, strike
from scripts.validation.lab_faults_rig import Rig


def test_a_lab_joins_and_then_works_through_every_fault(tmp_path, cli):
    with contextlib.ExitStack() as stack:
        rig = Rig(stack, tmp_path, unos=1)
        check_join(rig, tmp_path, cli)
        assert strike(Trial(rig), rounds=1, min_runs=0) == []
        check_flash_count(rig)

        rig.agent.stop()
        assert rig.agent.process.returncode == 0
        assert {board["state"] for board in rig.ask("GET", "/boards")["items"]} == {"offline"}
    lines = [json.loads(line) for line in rig.agent.log.read_text().splitlines()]
    assert any(line.get("unit") == "mote" and line.get("flashes") == 1 and line["run"] for line in lines)
    assert not list((rig.state / "cipherbed" / "spool").glob("*.json"))


def check_join(rig, tmp_path, cli):
    serving, path = tmp_path / "lab.toml", tmp_path / "new" / "lab.toml"
    token = read_lab(serving).token
    options = ["--port", tmp_path / "absent", "--file", path]
    refused = cli("agent", "join", rig.network.url, "-no-such-token", *options)
    assert (refused.returncode, "refused the token" in refused.stderr, path.exists()) == (2, True, False)
    joined = cli("agent", "join", rig.network.url, token, *options)
    assert (joined.returncode, "cipherbed agent run --file" in joined.stdout) == (0, True)
    assert (read_lab(path).token, stat.S_IMODE(path.stat().st_mode)) == (token, 0o600)

    busy = cli("agent", "doctor", "--file", serving)
    assert (busy.returncode, "is using this lab's boards" in busy.stderr) == (3, True)


def check_flash_count(rig):
    """Of two self-tests in a row, only the first flashes."""

    def mote():
        return next(board for board in rig.ask("GET", "/boards")["items"] if board["name"] == "mote")

    flashes = mote()["flashes"]
    rig.ask("POST", f"/boards/{mote()['id']}/self-test")
    rig.until(rig.all_well, "a self-test")
    rig.ask("POST", f"/boards/{mote()['id']}/self-test")
    rig.until(rig.all_well, "another")
    assert mote()["flashes"] == flashes + 1
