"""A builder that fails takes nobody's results away."""

import os
import shutil


def test_a_full_disk_displaces_nothing_and_the_run_is_offered_again(service, tmp_path, monkeypatch):
    unit = service.unit(board_type="uno")
    service.queued(boards=["uno"])
    unit.work()
    before = service.cells()

    compiler = tmp_path / "avr-gcc"
    compiler.write_text(
        f'#!/bin/sh\ncase "$1" in --version|-dumpmachine) exec {shutil.which("avr-gcc")} "$1";; esac\n'
        'echo "fatal error: error writing to x.s: No space left on device" >&2; exit 1\n'
    )
    compiler.chmod(0o755)
    view = {"algorithm": "present", "board": "uno"}
    missing = service.admin.ok("GET", "/comparison/missing", **view)["runs"]
    with monkeypatch.context() as patch:
        patch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
        run = service.admin.run(service.queued(boards=["uno"]))
        service.queued(algorithms=["present"], boards=["uno"], key_bits=[])
    assert (run["outcome"], len(run["setbacks"])) == ("lab-fault", 3)
    assert "No space left on device" in run["reason"]
    assert service.cells() == before
    assert service.admin.ok("GET", "/comparison/missing", **view)["runs"] == missing > 0
