"""What users stored with each release opens whole. scripts/checks/upgrade_fixture.py makes the data."""

import json
import lzma
import shutil
from pathlib import Path

import httpx
import pytest

from cipherbed.bench.expected import Expected
from cipherbed.gate.files import read_gate
from cipherbed.server.embedded.databases import embedded_postgres
from cipherbed.server.embedded.folder import open_folder
from cipherbed.server.kit.database import connect
from cipherbed.server.migrate import migrate
from cipherbed_agent.lab.file import read_lab
from scripts.checks.upgrade_fixture import toy_files
from scripts.support.running_up import running_up

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/database.sql.xz"))
CHANGED_BY_USE = {"last_used_at", "online", "boards_online"}


@pytest.fixture(scope="module", params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def stored(release):
    return json.loads(lzma.decompress((release / "server.json.xz").read_bytes()))


def load(release, postgres):
    engine = connect(postgres.url())
    with engine.begin() as connection:
        dump = lzma.decompress((release / "database.sql.xz").read_bytes())
        connection.connection.driver_connection.execute(dump)
    engine.dispose()  # The dump changes its connection's search path.
    return engine


@pytest.fixture(scope="module")
def url(release, stored, tmp_path_factory):
    """Of today's `cipherbed up`, started on the release's data folder."""
    data = tmp_path_factory.mktemp("upgrade") / "data"
    data.mkdir()
    shutil.copy(release / "cipherbed-format", data)
    with open_folder(data) as folder, embedded_postgres(folder) as postgres:
        (folder.run / "token").write_text(stored["tokens"]["admin"])
        load(release, postgres)
    with running_up(data, "--no-starter") as (_, server):
        assert server["CIPHERBED_TOKEN"] == stored["tokens"]["admin"]
        yield server["CIPHERBED_URL"]


def ask(url, token, path, method="GET", **options):
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.request(
        method, f"{url}/api/v1{path}", headers=headers, trust_env=False, timeout=90, **options
    )


def losses(then, now, place):
    """Each value of the release's answer that today's lacks. An answer may gain fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then.keys() - CHANGED_BY_USE:
            yield from losses(then[key], now.get(key, "(missing)"), f"{place}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from losses(*pair, f"{place}[{index}]")
    elif then != now:
        yield f"{place}: {then!r:.200} became {now!r:.200}"


def test_a_lost_or_changed_value_is_noticed():
    then = {"runs": [{"cycles": 1, "ram": 2}], "name": "a"}
    assert len(list(losses(then, {"runs": [{"cycles": 5}], "name": "a", "new": 1}, ""))) == 2
    assert len(list(losses(then, {"runs": [], "name": "a"}, ""))) == 1


def test_the_data_folder_opens_whole_and_its_pipeline_goes_on(url, stored, release, cli, tmp_path):
    """One test, since the second half adds to what the first half reads."""
    lost = [
        loss
        for name, answers in stored["answers"].items()
        for path, then in answers.items()
        for loss in losses(then, ask(url, stored["tokens"][name], path).json(), f"{name}: {path} ")
    ]
    assert lost == []

    admin = stored["tokens"]["admin"]
    for path in stored["answers"]["admin"]:
        for prefix, download in (
            ("/runs/", "image"),
            ("/sources/", "archive"),
            ("/permalinks/", "export/csv"),
        ):
            if path.startswith(prefix):
                assert ask(url, admin, f"{path}/{download}").raise_for_status().content
    sign_in = {"name": "designer", "password": stored["password"]}
    assert httpx.post(f"{url}/api/v1/auth/sign-in", json=sign_in, trust_env=False).status_code == 200
    assert ask(url, stored["disabled_token"], "/auth/me").status_code == 401
    assert ask(url, stored["lab_token"], "/agent/boards/none/leave", "POST").status_code != 401

    versions = ask(url, stored["tokens"]["pipeline"], "/sources?mine=true").json()["items"]
    assert {(one["source_name"], one["versions"]) for one in versions} == {("acme/sensor/toy", len(versions))}
    cells = ask(url, stored["tokens"]["pipeline"], "/results?versions=newest").json()["items"]
    assert {cell["source"] for cell in cells} & {one["digest"] for one in versions} == {versions[0]["digest"]}

    designer = stored["tokens"]["designer"]
    digest = stored["answers"]["designer"]["/sources"]["items"][0]["digest"]
    job = ask(url, designer, "/jobs", "POST", json={"source": digest, "boards": ["uno"], "samples": 2}).json()
    assert ask(url, designer, f"/jobs/{job['id']}?wait=80").json()["outcomes"] == {"passed": 1}

    project = project_with(release, tmp_path, nops=2)
    server = {"CIPHERBED_URL": url, "CIPHERBED_TOKEN": stored["tokens"]["pipeline"]}
    done = cli("gate", "--branch", "main", "--commit", "d" * 40, cwd=project, env=server)
    assert (done.returncode, "Baseline: job 6 (main at bbbbbbbbbbbb)" in done.stdout) == (1, True)
    assert "+1 cycle" in done.stdout


def test_a_run_that_waited_for_a_board_keeps_its_expectations(tmp_path):
    then = {"check": "integers", "clock_hz": 1, "activities": ["sign"], "checks": [], "recipes": []}
    with open_folder(tmp_path / "data") as folder, embedded_postgres(folder) as postgres:
        engine = load(Path(__file__).with_name("3214600"), postgres)
        with engine.begin() as connection:
            row = "INSERT INTO work (run_id, image_header, plan, expected) VALUES (1, '{}', '{}', %s)"
            connection.exec_driver_sql(row, (json.dumps(then | {"cramped": "no room"}),))
        migrate(engine)
        with engine.connect() as connection:
            now = connection.exec_driver_sql("SELECT expected FROM work").scalar_one()
        engine.dispose()
    assert Expected(**now) == Expected(**then, stack_shortfall_reason="no room")


def project_with(release, folder, nops):
    project = Path(shutil.copytree(release / "project", folder / "sensor"))
    (project / "src").mkdir()
    for name, text in toy_files(nops).items():
        (project / "src" / name).write_text(text)
    return project


@pytest.mark.parametrize(("nops", "status", "words"), [(1, 0, "Gate passed: 5 ok."), (2, 1, "+1 cycle")])
def test_the_saved_baseline_still_gates(release, cli, tmp_path, nops, status, words):
    done = cli("gate", "--local", "--baseline", "baseline.json", cwd=project_with(release, tmp_path, nops))
    assert (done.returncode, words in done.stdout) == (status, True), done.stdout


def test_the_lab_file_is_read(release):
    boards = read_lab(release / "lab.toml").boards
    assert {unit: board.type for unit, board in boards.items()} == {
        "mote": "micaz",
        "stargate": "pxa255",
        "spare": "uno",
    }
    assert boards["mote"].power_cycle == "uhubctl -l 1-1 -p 2 -a cycle"
    assert boards["stargate"].ssh_key == str(release / "stargate_rsa")


def test_the_gate_file_is_read(release):
    gate = read_gate(release / "gate.toml")
    assert (gate.job.source, gate.job.boards, gate.baseline.branch) == ("src", ["uno", "pxa255"], "main")
    assert [(budget.cycles, budget.ram) for budget in gate.budget] == [(5000, 1024)]


def test_the_study_file_runs(release, cli):
    done = cli("study", release / "study.toml", "--local")
    assert done.returncode == 0, done.stderr
    assert "HIGHT encrypts faster than XTEA." in done.stdout
