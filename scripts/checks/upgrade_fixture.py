"""Make the upgrade test's fixture: what users stored with a release.

    .venv/bin/python -m scripts.checks.upgrade_fixture 3214600

It runs that commit's own `cipherbed up`, uses it as a small team would, and saves in
backend/tests/upgrade/COMMIT a dump of the database, the API's answers, and one file of each format.
Run it once for each release. The tokens and passwords in the fixture belong to a server that is gone.
"""

import argparse
import json
import lzma
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from cipherbed.server.embedded.databases import postgres_programs
from scripts.support.running_up import running_up

ROOT = Path(__file__).resolve().parents[2]
PASSWORD = "a password for the upgrade test"
AES = {"algorithms": ["aes"], "key_bits": [128], "implementations": ["portable"], "samples": 2}

TOY_HEADER = """\
#include <stdint.h>
#define CB_TOY_KEY_BITS 128
#define CB_TOY_BLOCK_BYTES 16
typedef struct { uint8_t key[16]; } cb_toy_ctx;
void cb_toy_key_setup(cb_toy_ctx *ctx, const uint8_t *key);
void cb_toy_encrypt(cb_toy_ctx *ctx, uint8_t *out, const uint8_t *in);
void cb_toy_decrypt(cb_toy_ctx *ctx, uint8_t *out, const uint8_t *in);
"""
TOY_CODE = """\
#include "cb_toy.h"
#define EACH for (uint8_t i = 0; i < 16; i++)
void cb_toy_key_setup(cb_toy_ctx *ctx, const uint8_t *key) { EACH ctx->key[i] = key[i]; }
void cb_toy_encrypt(cb_toy_ctx *ctx, uint8_t *out, const uint8_t *in) { EACH out[i] = in[i] + ctx->key[i];%s }
void cb_toy_decrypt(cb_toy_ctx *ctx, uint8_t *out, const uint8_t *in) { EACH out[i] = in[i] - ctx->key[i]; }
"""
TOY_GATE = """\
version = 1
project = "acme/sensor"

[job]
source = "src"
boards = ["uno"]
samples = 2

[baseline]
branch = "main"
"""


@dataclass(frozen=True)
class Release:
    tree: Path
    program: Path
    environment: dict[str, str]

    def run(self, *arguments: str, folder: Path, status: int = 0, **environment: str) -> None:
        command = [str(self.program), *arguments]
        done = subprocess.run(command, cwd=folder, env=self.environment | environment, check=False)
        if done.returncode != status:
            sys.exit(f"cipherbed {' '.join(arguments)} ended with status {done.returncode}, not {status}")

    def example(self, page: str) -> str:
        """The first TOML file that a page of its manual shows."""
        text = (self.tree / "docs" / page).read_text(encoding="utf-8")
        return str(re.findall(r"```toml\n(.*?)```", text, re.DOTALL)[0])


class User:
    def __init__(self, url: str, token: str) -> None:
        self.token = token
        headers = {"Authorization": f"Bearer {token}"}
        self.http = httpx.Client(base_url=f"{url}/api/v1", headers=headers, timeout=600, trust_env=False)

    def ask(self, method: str, path: str, body: object = None) -> Any:
        return self.http.request(method, path, json=body).raise_for_status().json()

    def run_job(self, **job: object) -> None:
        self.ask("GET", f"/jobs/{self.ask('POST', '/jobs', job)['id']}?wait=600")

    def upload(self, nops: int) -> Any:
        files = [("source", (f"toy/{name}", text)) for name, text in toy_files(nops).items()]
        return self.http.post("/sources", files=files).raise_for_status().json()


def toy_files(nops: int) -> dict[str, str]:
    return {"cb_toy.h": TOY_HEADER, "cb_toy.c": TOY_CODE % ('__asm__ volatile("nop");' * nops)}


def check_out(commit: str, work: Path) -> Release:
    tree, program = work / "release", work / "cipherbed"
    tree.mkdir()
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True).stdout
    subprocess.run(["tar", "-x", "-C", tree], input=archive, check=True)
    program.write_text(f"#!{sys.executable}\nfrom cipherbed.cli.main import main\nmain()\n")
    program.chmod(0o700)
    own = {"PYTHONPATH": f"{tree}/backend:{tree}/agent", "CIPHERBED_CACHE": str(work / "cache")}
    return Release(tree, program, os.environ | own)


def add_user(admin: User, url: str, name: str, role: str) -> User:
    admin.ask("POST", "/users", {"name": name, "role": role, "password": PASSWORD})
    with httpx.Client(base_url=f"{url}/api/v1", trust_env=False) as browser:
        csrf = browser.post("/auth/sign-in", json={"name": name, "password": PASSWORD}).json()["csrf_token"]
        issued = browser.post("/tokens", json={"name": "laptop"}, headers={"X-CSRF-Token": csrf})
    return User(url, issued.json()["token"])


def gate_commits(release: Release, project: Path, url: str, pipeline: User) -> None:
    """Two commits pass, the second a little faster, and a third fails."""
    (project / "src").mkdir(parents=True)
    (project / "cipherbed-gate.toml").write_text(TOY_GATE)
    server = {"CIPHERBED_URL": url, "CIPHERBED_TOKEN": pipeline.token}
    for digit, nops, status in (("a", 2, 0), ("b", 1, 0), ("c", 40, 1)):
        for name, text in toy_files(nops).items():
            (project / "src" / name).write_text(text)
        options = ["--branch", "main", "--commit", digit * 40, "--save-baseline", "baseline.json"]
        release.run("gate", *options, folder=project, status=status, **server)


def use_server(release: Release, project: Path, url: str, admin: User) -> dict[str, Any]:
    roles = {"designer": "member", "pipeline": "member", "reader": "viewer", "departed": "member"}
    users = {"admin": admin} | {name: add_user(admin, url, name, role) for name, role in roles.items()}
    designer = users["designer"]
    lab = admin.ask("POST", "/labs", {"name": "attic"})
    lab_token = admin.ask("POST", f"/labs/{lab['id']}/tokens", {"name": "agent"})["token"]

    designer.run_job(**AES, boards=["uno", "pxa255"], name="AES on two boards")
    users["departed"].run_job(**AES | {"algorithms": ["aes-ctr"]}, boards=["micaz"], bytes=[64])
    published, private = designer.upload(5), designer.upload(7)
    for source in (published, private):
        designer.run_job(source=source["digest"], boards=["uno"], samples=2)
    designer.ask("PATCH", f"/sources/{published['id']}", {"published": True})
    gate_commits(release, project, url, users["pipeline"])
    permalink = designer.ask("POST", "/permalinks?kind=block")["id"]
    departed = users.pop("departed")
    admin.ask("PATCH", f"/users/{departed.ask('GET', '/auth/me')['user']['id']}", {"disabled": True})

    def paths(name: str) -> list[str]:
        user = users[name]
        found = ["/auth/me", "/tokens", "/jobs", "/results", "/sources", "/projects", "/labs"]
        if name == "admin":
            found += ["/users", f"/labs/{lab['id']}/tokens", f"/permalinks/{permalink}"]
            for listing in ("/jobs", "/runs", "/sources"):
                found += [f"{listing}/{item['id']}" for item in user.ask("GET", listing)["items"]]
        return [*found, "/projects/history?project=acme/sensor"] if name == "pipeline" else found

    return {
        "password": PASSWORD,
        "tokens": {name: user.token for name, user in users.items()},
        "disabled_token": departed.token,
        "lab_token": lab_token,
        "answers": {name: {path: users[name].ask("GET", path) for path in paths(name)} for name in users},
    }


def dump_database(data: Path) -> str:
    """As plain statements that any client can run."""
    options = ["--inserts", "--no-owner", "--no-privileges", "--no-comments", "-U", "cipherbed", "cipherbed"]
    command = [str(postgres_programs(None) / "pg_dump"), "-h", str(data / "postgres"), *options]
    dump = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return re.sub(r"^\\(un)?restrict .*\n", "", dump, flags=re.MULTILINE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("commit")
    commit = parser.parse_args().commit
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        release, data, project = check_out(commit, work), work / "data", work / "sensor"
        up = running_up(data, "--no-starter", program=release.program, environment=release.environment)
        with up as (_, server):
            url = server["CIPHERBED_URL"]
            record = use_server(release, project, url, User(url, server["CIPHERBED_TOKEN"]))
            dump = dump_database(data)
        files = {
            "database.sql.xz": dump,
            "server.json.xz": json.dumps(record, indent=1),
            "cipherbed-format": (data / "cipherbed-format").read_text(),
            "lab.toml": release.example("lab.md"),
            "gate.toml": release.example("ci.md"),
            "study.toml": release.example("studies.md"),
            "project/cipherbed-gate.toml": TOY_GATE,
            "project/baseline.json": (project / "baseline.json").read_text(),
        }
    for name, text in files.items():
        path = ROOT / "backend/tests/upgrade" / commit / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = text.replace(folder, "").encode()
        path.write_bytes(lzma.compress(content) if name.endswith(".xz") else content)


if __name__ == "__main__":
    main()
