"""The manual's trial cipher, added as one folder and nothing else."""

import re
from pathlib import Path

MANUAL = (Path(__file__).parents[3] / "docs" / "adding.md").read_text()


def test_one_folder_reaches_the_commands_the_api_and_the_results(service, cli, tmp_path, monkeypatch):
    files = re.findall(r"^`(block/trial/\S+)`\n\n```\w+\n(.*?)^```", MANUAL, re.M | re.S)
    (tmp_path / "block" / "trial").mkdir(parents=True)
    for name, text in files:
        (tmp_path / name).write_text(text)
    monkeypatch.setenv("CIPHERBED_LIBRARY", str(tmp_path))

    runs = cli("bench", "trial", "trial-ctr", "--board", "uno", "--samples", 2, "--json").json["runs"]
    assert [(run["algorithm"], run["outcome"]) for run in runs] == [
        ("trial", "passed"),
        ("trial-ctr", "passed"),
    ]
    assert "trial" in [each["slug"] for each in service.admin.ok("GET", "/catalog")["algorithms"]]
    service.queued(algorithms=["trial"], boards=["uno"], key_bits=[])
    service.unit(board_type="uno").work()
    (cell,) = service.cells(algorithm="trial", operation="encrypt")
    assert cell["cycles"] in [m["cycles"] for m in runs[0]["measurements"] if m["operation"] == "encrypt"]

    monkeypatch.delenv("CIPHERBED_LIBRARY")
    assert "trial" not in [each["slug"] for each in service.admin.ok("GET", "/catalog")["algorithms"]]
    (kept,) = service.cells(algorithm="trial", operation="encrypt")
    assert kept == cell | {"security": kept["security"]}
    assert kept["security"]["status"] == "broken"
