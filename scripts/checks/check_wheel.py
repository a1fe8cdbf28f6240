"""Build the wheel, install it outside the checkout, and do the main job: without [server], then with it."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

import httpx

from scripts.support.running_up import running_up

ROOT = Path(__file__).resolve().parents[2]
UV = [str(Path(sys.executable).with_name("uv")), "--system-certs", "--quiet"]
BOARDS = ("uno", "zero", "pxa255", "host")


def require(condition: object, complaint: str) -> None:
    if not condition:
        sys.exit(complaint)


def check_contents(wheel: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    for needed in ("frontend/dist/index.html", "migrations/env.py", "firmware/harness/harness.c"):
        require(f"cipherbed/_data/{needed}" in names, f"the wheel lacks {needed}")
    strays = [name for name in names if re.search(r"__pycache__|node_modules|\.(o|elf|hex)$", name)]
    require(not strays, f"the wheel holds build products: {strays}")


def check_no_server(python: Path) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    server = {re.split(r"[^\w-]", line)[0].lower() for line in project["optional-dependencies"]["server"]}
    listing = subprocess.check_output([*UV[:2], "pip", "list", "--python", python, "--format", "json"])
    installed = {package["name"].lower() for package in json.loads(listing)}
    require("cipherbed" in installed, "cipherbed was not installed")
    require(
        not server & installed, f"the plain install brought server libraries: {sorted(server & installed)}"
    )


def check_runs(program: Path, folder: Path, environment: dict[str, str], *how: str) -> None:
    command = [str(program), *how, "aes", "--key-bits", "128", "--impl", "portable", "--json"]
    command += [f"--board={board}" for board in BOARDS]
    done = subprocess.run(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, check=False
    )
    require(done.returncode == 0, f"{how[0]} exited with status {done.returncode}:\n{done.stdout}")
    outcomes = {run["board"]: run["outcome"] for run in json.loads(done.stdout)["runs"]}
    require(outcomes == dict.fromkeys(BOARDS, "passed"), f"{how[0]} gave {outcomes}")


def check_up_is_refused(program: Path, folder: Path, environment: dict[str, str]) -> None:
    data = folder / "refused"
    done = subprocess.run(
        [program, "up", "--port=0", "--data", data],
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    require(done.returncode == 3 and "[server]" in done.stderr, f"up without [server] said: {done.stderr}")
    require(not data.exists(), "up without [server] made a data folder")


def check_up(program: Path, folder: Path, environment: dict[str, str]) -> None:
    with running_up(folder / "data", "--no-starter", program=program, environment=environment) as (_, server):
        page = httpx.get(server["CIPHERBED_URL"], trust_env=False).text
        require("/assets/" in page, f"up does not serve the front end: {page}")
        check_runs(program, folder, environment | server, "submit", "--wait", "--deadline=300")


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        python = folder / "venv" / "bin" / "python"
        subprocess.run([*UV, "build", "--wheel", "--python", sys.executable, "-o", folder, ROOT], check=True)
        (wheel,) = folder.glob("*.whl")
        check_contents(wheel)
        subprocess.run([*UV, "venv", "--python", sys.executable, folder / "venv"], cwd=folder, check=True)
        install = [*UV, "pip", "install", "--python", str(python), "-c", str(ROOT / "requirements.lock")]
        subprocess.run([*install, wheel], cwd=folder, check=True)
        check_no_server(python)
        program = python.with_name("cipherbed")
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        environment["CIPHERBED_CACHE"] = str(folder / "cache")
        check_runs(program, folder, environment, "bench")
        check_up_is_refused(program, folder, environment)
        subprocess.run([*install, f"{wheel}[server]"], cwd=folder, check=True)
        check_up(program, folder, environment)
        print(f"{wheel.name}: bench, and with [server] up and submit, passed on {', '.join(BOARDS)}")


if __name__ == "__main__":
    main()
