"""The commands and settings of docker-compose.yml, run as processes. No Docker engine takes part.

Only what a container would supply is changed: names become loopback, and ports and folders free ones.
"""

import json
import os
import re
import secrets
import shlex
import signal
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
import yaml

from cipherbed.server.embedded import databases
from cipherbed.server.embedded.processes import Child

ROOT = Path(__file__).parents[3]
FILES = ["docker-compose.yml", "deploy/tls.yml", "deploy/uploads.yml", "deploy/redis-tls.yml"]
ENV = {
    "POSTGRES_PASSWORD": secrets.token_hex(),
    "REDIS_PASSWORD": secrets.token_hex(),
    "CIPHERBED_HOST": "127.0.0.1",
    "FORWARDED_ALLOW_IPS": "127.0.0.2",
}
JOB = {"algorithms": ["aes"], "boards": ["host"], "key_bits": [128], "implementations": ["portable"]}


def compose(env, names=FILES):
    files = [word for name in names for word in ("-f", name)]
    command = ["docker-compose", *files, "--profile", "lab", "config"]
    return subprocess.run(
        command, cwd=ROOT, env={"PATH": os.environ["PATH"], **env}, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def services():
    done = compose(ENV)
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)["services"]


def documented(program):
    """The manual's line that runs this program: the service, and the command with its redirection."""
    (line,) = re.findall(
        rf"^ +docker compose exec -T (\S+) ({program} .*)$", (ROOT / "docs/deploying.md").read_text(), re.M
    )
    return line


class Deployment:
    def __init__(self, services, folder, stack):
        self.services, self.folder, self.stack = services, folder, stack
        probes = {
            port: socket.create_server(("127.0.0.1", 0)) for port in ("5432", "6379", "6380", "8300", "8443")
        }
        self.ports = {port: str(probe.getsockname()[1]) for port, probe in probes.items()}
        for probe in probes.values():
            probe.close()
        self.programs = databases.postgres_programs(None)

    def here(self, text):
        text = re.sub(r"(?<=[@/])(postgres|redis|api)(?=:\d)|^0\.0\.0\.0$", "127.0.0.1", str(text))
        text = re.sub(rf"(^|:)({'|'.join(self.ports)})\b", lambda m: m[1] + self.ports[m[2]], text)
        text = re.sub("^/(tls|home/cipherbed)/", lambda _: f"{self.folder}/", text)
        return text.replace(" /deploy/", f" {shlex.quote(str(ROOT))}/deploy/").replace("$$", "$")

    def environment(self, name, **more):
        path = os.pathsep.join([str(Path(sys.executable).parent), str(self.programs), os.environ["PATH"]])
        kept = {
            key: os.environ[key] for key in ("HOME", "CIPHERBED_CACHE", "XDG_CACHE_HOME") if key in os.environ
        }
        own = {key: self.here(value) for key, value in self.services[name].get("environment", {}).items()}
        return kept | {"PATH": path, "XDG_STATE_HOME": str(self.folder)} | own | more

    def run(self, name, command, check=True, **more):
        environment = self.environment(name, **more)
        done = subprocess.run(
            [*map(self.here, command)], env=environment, cwd=self.folder, capture_output=True, text=True
        )
        assert done.returncode == 0 or not check, done.stderr
        return done

    def start(self, name, command=None, more=None, **how):
        service = self.services[name]
        child = Child(
            name,
            [*map(self.here, command or service["command"])],
            self.folder / f"{name}.log",
            environment=self.environment(name, **more or {}),
            **how,
        )
        child.start()
        self.stack.callback(child.stop)
        if "healthcheck" in service and not command:
            child.wait_until(
                lambda: self.run(name, service["healthcheck"]["test"][1:], check=False).returncode == 0
            )
        return child

    def start_postgres(self, volume):
        """On an empty volume, set up as the image would."""
        settings, data = self.services["postgres"]["environment"], self.folder / volume
        data.mkdir(mode=0o700)
        if account := databases.postgres_account(data):
            os.chown(data, account.pw_uid, account.pw_gid)
        descriptor = os.open(data, os.O_RDONLY)
        self.stack.callback(os.close, descriptor)
        more = {"PGDATA": f"/proc/self/fd/{descriptor}", "PGPORT": self.ports["5432"]}
        how = {"account": account, "descriptors": [descriptor], "stop_signal": signal.SIGINT}
        script = """
            initdb -U "$POSTGRES_USER" --auth-host=scram-sha-256 -E UTF8 --locale=C --no-sync
            echo "listen_addresses = '127.0.0.1'\nunix_socket_directories = ''" >>$PGDATA/postgresql.conf
            echo "ALTER ROLE $POSTGRES_USER PASSWORD '$POSTGRES_PASSWORD'\nCREATE DATABASE $POSTGRES_DB" |
                postgres --single postgres"""
        setting_up = self.start("postgres", ["sh", "-ec", script], more, **how)
        assert setting_up.process.wait() == 0, setting_up.complaint()
        self.inside_postgres = {
            "PGHOST": "127.0.0.1",
            "PGPORT": more["PGPORT"],
            "PGPASSWORD": settings["POSTGRES_PASSWORD"],
        }
        return self.start("postgres", None, more, **how)

    def as_documented(self, program):
        name, line = documented(program)
        return self.run(name, ["sh", "-c", line], **self.inside_postgres).stdout.strip()

    def make_certificate(self):
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
        names = "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
        subprocess.run(shlex.split(f"{request} {names}"), cwd=self.folder, check=True, capture_output=True)
        return str(self.folder / "certificate.pem")


def test_no_secret_has_a_default():
    for name in ("POSTGRES_PASSWORD", "REDIS_PASSWORD"):
        done = compose(ENV | {name: ""})
        assert (done.returncode != 0, name in done.stderr) == (True, True)


def test_nothing_runs_as_root_and_only_tls_is_open_to_others(services):
    assert {service["user"] for service in services.values()} == {"postgres", "redis", "cipherbed"}
    published = [json.dumps(port) for service in services.values() for port in service.get("ports", [])]
    assert [port for port in published if not re.search(r"127\.0\.0\.1|6380|8443", port)] == []


def test_redis_is_published_only_when_asked():
    services = yaml.safe_load(compose(ENV, FILES[:-1]).stdout)["services"]
    assert "ports" not in services["redis"]
    assert "CIPHERBED_LAB_BROKER_URL" not in services["public-api"]["environment"]


def test_one_service_builds_the_image_and_none_pulls_a_namesake(services):
    ours = {name: service for name, service in services.items() if service["image"] == "cipherbed"}
    assert [name for name, service in ours.items() if "build" in service] == ["migrate"]
    # The first version of Compose leaves this key out of its output.
    written = [s for name in FILES for s in yaml.safe_load((ROOT / name).read_text())["services"].values()]
    assert {one["pull_policy"] for one in written if one.get("image") == "cipherbed"} == {"build", "never"}


def test_the_image_has_the_packages_that_dev_installs():
    needed = re.search(r"^TO_RUN=\((.*?)\)", (ROOT / "dev").read_text(), re.M | re.S)[1].split()
    assert set(needed) - set((ROOT / "Dockerfile").read_text().split()) == {"postgresql", "redis-server"}


def test_a_deployment_serves_labs_with_and_without_tls_and_survives_a_restore(services, tmp_path, eventually):
    with ExitStack() as stack:
        site = Deployment(services, tmp_path, stack)
        authority = site.make_certificate()
        postgres = site.start_postgres("volume")
        site.start("redis")
        early = site.run("builder", services["builder"]["command"], check=False)
        assert (early.returncode, "cipherbed server migrate" in early.stderr) == (3, True)
        site.run("migrate", services["migrate"]["command"])
        # No periodic claim comes within the test, so only wake-ups can start its runs.
        for name in ("api", "public-api", "builder", "builder"):
            site.start(name, more={"CIPHERBED_CLAIM_SECONDS": "3600"})

        url = site.here("https://127.0.0.1:8443")
        admin = httpx.Client(
            base_url=f"{url}/api/v1",
            verify=ssl.create_default_context(cafile=authority),
            timeout=200,
            trust_env=False,
        )
        stack.callback(admin.close)
        link = site.as_documented("cipherbed server admin")
        signed_in = admin.post("/auth/sign-in-link", json={"token": link.partition("#token=")[2]})
        assert "Secure" in signed_in.headers["set-cookie"]
        admin.headers["X-CSRF-Token"] = signed_in.json()["csrf_token"]

        for proxy, trusted in (("127.0.0.2", True), ("127.0.0.1", False)):
            with httpx.Client(transport=httpx.HTTPTransport(local_address=proxy), trust_env=False) as client:
                reply = client.post(
                    site.here("http://127.0.0.1:8300/api/v1/auth/sign-in-link"),
                    json={"token": admin.post("/users/1/sign-in-link").json()["path"].partition("=")[2]},
                    headers={"X-Forwarded-Proto": "https"},
                )
            assert ("Secure" in reply.headers["set-cookie"]) == trusted

        def lab_token(name):
            lab = admin.post("/labs", json={"name": name}).json()
            return admin.post(f"/labs/{lab['id']}/tokens", json={"name": "agent"}).json()["token"]

        def passes_in(lab):
            eventually(
                lambda: any(
                    (board["lab"], board["type"], board["health"]) == (lab, "host", "healthy")
                    for board in admin.get("/boards").json()["items"]
                ),
                120,
            )
            job = admin.post("/jobs", json=JOB | {"lab": lab}).json()
            return admin.get(f"/jobs/{job['id']}", params={"wait": 120}).json()["outcomes"] == {"passed": 1}

        emulated = site.start("lab", more={"CIPHERBED_LAB_TOKEN": lab_token("emulated")})
        assert passes_in("emulated")
        emulated.stop()

        (tmp_path / "remote.toml").write_text('format = 1\n[boards.one]\ntype = "host"\n')
        remote = {"CIPHERBED_LAB_FILE": str(tmp_path / "remote.toml")}
        join = ["cipherbed", "agent", "join", url, lab_token("remote")]
        assert "certificate" in site.run("lab", join, check=False, **remote).stderr.lower()
        site.run("lab", [*join, "--ca-file", authority], **remote)
        site.start("lab", ["cipherbed", "agent", "run"], remote)
        assert passes_in("remote")
        clients = site.run("redis", ["redis-cli", "-p", "6379", "client", "list"]).stdout
        assert re.search(rf"laddr=127.0.0.1:{site.ports['6380']} .*user=cipherbed-lab-", clients)

        before = [admin.get(path).json() for path in ("/jobs/2", "/runs/2", "/results", "/users")]
        image = admin.get("/runs/2/image").content
        site.as_documented("pg_dump")
        postgres.stop()
        site.start_postgres("new-volume")
        site.as_documented("pg_restore")
        site.run("migrate", services["migrate"]["command"])
        assert [admin.get(path).json() for path in ("/jobs/2", "/runs/2", "/results", "/users")] == before
        assert admin.get("/runs/2/image").content == image
        assert passes_in("remote")

    lines = [json.loads(line) for line in (tmp_path / "public-api.log").read_text().splitlines()]
    assert any(line.get("outcome") == "passed" and line["process"] == "api" for line in lines)
