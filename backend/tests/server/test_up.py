"""`cipherbed up` and the client commands, as a newcomer runs them."""

import json
import os
import re
import signal
import socket
import stat
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

CIPHERBED = [sys.executable, "-c", "from cipherbed.cli.main import main; main()"]
AES = ["aes", "--key-bits", "128", "--impl", "portable"]


def living_parents():
    parents = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, parent = path.read_text().rpartition(")")[2].split()[:2]
            if state != "Z":
                parents[int(path.parent.name)] = int(parent)
    return parents


class Up:
    def __init__(self, data, *options):
        command = [*CIPHERBED, "up", "--port", "0", "--data", data, *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.link = next(
            match[0] for line in self.process.stdout if (match := re.search(r"\S+#token=\S+", line))
        )
        self.env = dict(line.split("=", 1) for line in (data / "env").read_text().splitlines())
        self.http = httpx.Client(
            base_url=f"{self.env['CIPHERBED_URL']}/api/v1",
            headers={"Authorization": f"Bearer {self.env['CIPHERBED_TOKEN']}"},
            timeout=150,
            trust_env=False,
        )

    def get(self, path, **query):
        return self.http.get(path, params=query).raise_for_status().json()

    def family(self):
        parents, family = living_parents(), {self.process.pid}
        while more := {pid for pid, parent in parents.items() if parent in family} - family:
            family |= more
        return family


@pytest.fixture
def up():
    started = []
    yield lambda *arguments: started.append(Up(*arguments)) or started[-1]
    for each in started:
        each.http.close()
        each.process.terminate()
        each.process.communicate()


def refusal(*arguments):
    done = subprocess.run([*CIPHERBED, "up", *arguments], capture_output=True, text=True, timeout=120)
    assert "Traceback" not in done.stderr
    return done.returncode, done.stderr


def test_from_the_first_start_through_a_kill_to_ctrl_c(up, cipherbed, eventually, tmp_path):
    # Too long for a socket's address, and below a folder that the postgres account may not enter.
    tmp_path.chmod(0o700)
    data = tmp_path / ("a folder with a long name " * 5) / "data"
    first = up(data)
    assert stat.S_IMODE((data / "env").stat().st_mode) == 0o600
    sign_in = httpx.post(
        f"{first.http.base_url}auth/sign-in-link",
        json={"token": first.link.partition("=")[2]},
        trust_env=False,
    )
    assert sign_in.json()["user"]["role"] == "admin"
    status, message = refusal("--port", "0", "--data", data)
    assert (status, f"Another `cipherbed up` (process {first.process.pid})" in message) == (2, True)

    eventually(lambda: first.get("/results", board="uno")["total"], 120)
    eventually(lambda: first.get("/runs", state="building")["total"])
    kept = first.get("/runs", outcome="passed")["items"]
    family = first.family()
    first.process.kill()
    eventually(lambda: not family & set(living_parents()))

    second = up(data)
    assert second.env["CIPHERBED_TOKEN"] == first.env["CIPHERBED_TOKEN"]
    eventually(lambda: second.get("/starter")["done"] > len(kept), 120)
    starter = second.http.put("/starter", json={"paused": True}).json()
    assert [job["id"] for job in second.get("/jobs")["items"]] == [starter["job_id"]]
    runs = second.get("/runs", state="finished")["items"]
    assert all(run in runs for run in kept)
    assert {(run["outcome"], run["unit"]) for run in runs} == {("passed", "uno")}
    assert [second.get(f"/runs/{run['id']}")["setbacks"] for run in runs] == [[]] * len(runs)

    check_submit(second, cipherbed)
    check_accounts(second, cipherbed)

    family = second.family()
    second.process.send_signal(signal.SIGINT)
    assert second.process.wait(60) == 0
    assert not family & set(living_parents())
    status, _, errors = cipherbed("submit", *AES, "--board", "uno", **second.env)
    assert (status, "No answer from" in errors) == (3, True)


def check_submit(up, cipherbed):
    status, output, _ = cipherbed("submit", *AES, "--board", "uno", "--wait", "--json", **up.env)
    (run,) = json.loads(output)["runs"]
    assert (status, run["outcome"], run["basis"]) == (0, "passed", "simulated")
    assert "avrdude" in up.get(f"/runs/{run['id']}")["board_log"]
    (local,) = json.loads(cipherbed("bench", *AES, "--board", "uno", "--json")[1])["runs"]
    assert {name: run[name] for name in local} == local

    status, output, _ = cipherbed("submit", *AES, "--board", "zero,pxa255,host", "--wait", "--json", **up.env)
    assert (status, [one["unit"] for one in json.loads(output)["runs"]]) == (0, ["zero", "pxa255", "host"])

    status, output, errors = cipherbed("submit", *AES, "--board", "due")
    assert (status, output, "micaz" in errors) == (2, "", True)
    status, _, errors = cipherbed("submit", *AES, "--board", "uno", "--basis", "real")
    assert (status, errors) == (0, "Waiting: no real uno board is online.\n")
    assert cipherbed("job", "cancel", run["job_id"] + 2)[0] == 0
    assert "1 cancelled" in cipherbed("job", "list")[1]
    status, output, _ = cipherbed(
        "submit", *AES, "--board", "uno", "--basis", "real", "--deadline", 3, "--wait"
    )
    assert (status, "deadline" in output) == (3, True)


def check_accounts(up, cipherbed):
    assert "/sign-in#token=" in cipherbed("user", "add", "vic", "--role", "viewer")[1]
    assert "disabled" in cipherbed("user", "change", "vic", "--disable")[1]
    token = cipherbed("token", "create", "pipeline")[1].strip()
    token_id = re.search(r"(\d+) +pipeline", cipherbed("token", "list", CIPHERBED_TOKEN=token)[1])[1]
    assert cipherbed("token", "revoke", token_id)[0] == 0
    status, _, errors = cipherbed("job", "list")
    assert (status, "revoked" in errors) == (2, True)


def test_a_busy_port_gets_a_plain_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        status, message = refusal("--port", str(port), "--data", tmp_path)
    assert (status, f"Port {port} is in use" in message) == (2, True)


@pytest.mark.parametrize(
    ("name", "text", "status", "words"),
    [("cipherbed-format", "2\n", 3, "is in format '2'"), ("env", "mine", 2, "is not Cipherbed's")],
)
def test_a_folder_that_is_not_ours_is_left_alone(tmp_path, name, text, status, words):
    (tmp_path / name).write_text(text)
    ending, message = refusal("--port", "0", "--data", tmp_path)
    assert (ending, words in message) == (status, True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: text}


@pytest.mark.parametrize(("url", "words"), [("", "Set CIPHERBED_URL"), ("localhost:8300", "should be like")])
def test_submit_says_how_to_name_a_server(cipherbed, url, words):
    status, _, errors = cipherbed("submit", *AES, "--board", "uno", CIPHERBED_URL=url, CIPHERBED_TOKEN="t")
    assert (status, words in errors) == (2, True)


def test_its_own_lab_outlives_a_revoked_token_a_new_name_and_a_retired_board(up, eventually, tmp_path, capfd):
    def online():
        return {board["name"] for board in site.get("/boards")["items"] if board["state"] != "offline"}

    site = up(tmp_path / "data", "--no-starter")
    every, (lab,) = online(), site.get("/labs")["items"]
    (token,) = site.get(f"/labs/{lab['id']}/tokens")["items"]
    ids = {board["name"]: board["id"] for board in site.get("/boards")["items"]}
    site.http.patch(f"/labs/{lab['id']}", json={"name": "desk"}).raise_for_status()
    site.http.patch(f"/boards/{ids['host']}", json={"name": "laptop"}).raise_for_status()
    site.http.delete(f"/boards/{ids['nano']}").raise_for_status()
    site.http.delete(f"/labs/{lab['id']}/tokens/{token['id']}").raise_for_status()
    assert online() == set()
    eventually(lambda: online() == every - {"host", "nano"} | {"laptop"})
    assert "The token of the built-in boards was revoked" in capfd.readouterr().err

    site.process.terminate()
    site.process.wait()
    site = up(tmp_path / "data", "--no-starter")
    assert ([lab["name"] for lab in site.get("/labs")["items"]], len(online())) == (["desk"], len(every) - 1)
    site.http.patch(f"/boards/{ids['nano']}", json={"mode": "service"}).raise_for_status()
    eventually(lambda: "nano" in online())


def test_without_the_tools_for_arm_the_other_boards_work(up, tmp_path, monkeypatch):
    programs = tmp_path / "bin"
    programs.mkdir()
    found = {path.name: path for folder in reversed(os.get_exec_path()) for path in Path(folder).glob("*")}
    for name, path in found.items():
        if name in ("cc", "gcc"):
            (programs / name).write_text(
                f'#!/bin/sh\ncase "$*" in *-lunicorn*) exit 1;; esac\nexec {path} "$@"\n'
            )
            (programs / name).chmod(0o755)
        elif not name.startswith(("arm-", "openocd")):
            (programs / name).symlink_to(path)
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setenv("CIPHERBED_CACHE", str(tmp_path / "cache"))
    site = up(tmp_path / "data", "--no-starter")
    online = {board["name"] for board in site.get("/boards")["items"] if board["state"] != "offline"}
    # The PXA255 builds its emulator only for its first run.
    assert online == {"uno", "nano", "micaz", "mega", "host", "pxa255"}
    request = {"algorithms": ["xtea"], "boards": ["uno"]}
    job = site.http.post("/jobs", json=request).raise_for_status().json()
    assert site.get(f"/jobs/{job['id']}", wait=120)["outcomes"] == {"passed": 1}
