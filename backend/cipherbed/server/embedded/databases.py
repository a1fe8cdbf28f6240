"""A PostgreSQL and a Redis that listen only on Unix sockets in the data folder.

Their folders are named through open descriptors, as /proc/PID/fd/N. Such a path is short enough for a socket
(107 bytes at most) wherever the folder is, and the `postgres` account can follow it even if it may not enter
the folders above.
"""

import os
import pwd
import shutil
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psycopg

from cipherbed.errors import SetupError
from cipherbed.server.embedded.folder import DataFolder
from cipherbed.server.embedded.processes import Child

DATABASE = "cipherbed"

_ROLE = "cipherbed"
_PORT = 5432  # Only a part of the socket's name.
_SERVER_ENVIRONMENT = {"PATH": os.defpath, "LC_ALL": "C"}


@dataclass(frozen=True)
class Postgres:
    child: Child
    socket_folder: str

    def url(self, database: str = DATABASE) -> str:
        return f"postgresql+psycopg://{_ROLE}@/{database}?host={self.socket_folder}&port={_PORT}"

    def administer(self) -> psycopg.Connection[tuple[object, ...]]:
        return psycopg.connect(
            host=self.socket_folder, port=_PORT, user=_ROLE, dbname="postgres", autocommit=True
        )

    def answers(self) -> bool:
        with suppress(psycopg.OperationalError), self.administer():
            return True
        return False


@dataclass(frozen=True)
class Redis:
    child: Child
    socket_path: str

    @property
    def url(self) -> str:
        return f"redis+socket://{self.socket_path}"

    def answers(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(self.socket_path) == 0


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        raise SetupError(f"Cannot open {folder}: {error.strerror}. Did another user make it?") from None
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _shared_path(descriptor: int) -> str:
    """Good for this process, and for its user's others while this one lives."""
    return f"{Path('/proc/self').resolve()}/fd/{descriptor}"


@contextmanager
def _running(child: Child) -> Iterator[None]:
    child.start()
    try:
        yield
    finally:
        child.stop()


@contextmanager
def embedded_redis(folder: DataFolder) -> Iterator[Redis]:
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    if program is None:
        raise SetupError("Redis is not installed. On Debian or Ubuntu: apt install redis-server")
    command = [program, "--port", "0", "--unixsocket", "redis.sock", "--unixsocketperm", "600", "--save", ""]
    child = Child("Redis", command, folder.log("redis"), descriptors=[folder.lock], folder=folder.run)
    with _opened(folder.run) as descriptor, _running(child):
        redis = Redis(child, f"{_shared_path(descriptor)}/redis.sock")
        child.wait_until(redis.answers)
        yield redis


@contextmanager
def embedded_postgres(folder: DataFolder) -> Iterator[Postgres]:
    data = folder.path / "postgres"
    if not data.exists():
        _initialise(folder, data)
    with _opened(data) as descriptor:
        here = f"/proc/self/fd/{descriptor}"
        programs = postgres_programs((data / "PG_VERSION").read_text().strip())
        # We hold the lock, so these are stale; but after a reboot their process id may be in use again.
        for name in ("postmaster.pid", f".s.PGSQL.{_PORT}.lock"):
            (data / name).unlink(missing_ok=True)
        child = Child(
            "PostgreSQL",
            [programs / "postgres", "-D", here, "-k", here, "-h", "", "-p", str(_PORT)],
            folder.log("postgres"),
            stop_signal=signal.SIGINT,  # Its fast shutdown, which does not wait for clients.
            environment=_SERVER_ENVIRONMENT,
            descriptors=[descriptor, folder.lock],
            account=postgres_account(data),
        )
        with _running(child):
            postgres = Postgres(child, _shared_path(descriptor))
            child.wait_until(postgres.answers)
            with postgres.administer() as connection:
                if not connection.execute("SELECT FROM pg_database WHERE datname = %s", [DATABASE]).rowcount:
                    connection.execute(f"CREATE DATABASE {DATABASE}")
            yield postgres


def _initialise(folder: DataFolder, data: Path) -> None:
    """Under another name until it is whole, so that an interrupted first start does no harm."""
    programs, draft = postgres_programs(None), data.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    if account := postgres_account(draft):
        try:
            os.chown(draft, account.pw_uid, account.pw_gid)
        except OSError as error:
            raise SetupError(
                f"PostgreSQL will not run as root, and {draft} cannot be given to {account.pw_name}: "
                f"{error.strerror}. Run as a normal user, or choose another folder with --data."
            ) from None
    with _opened(draft) as descriptor:
        options = ["-U", _ROLE, "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]
        child = Child(
            "initdb",
            [programs / "initdb", "-D", f"/proc/self/fd/{descriptor}", *options],
            folder.log("postgres"),
            environment=_SERVER_ENVIRONMENT,
            descriptors=[descriptor, folder.lock],
            account=account,
        )
        with _running(child):
            if child.process.wait():
                raise SetupError(child.complaint())
    draft.rename(data)


def postgres_account(data: Path) -> pwd.struct_passwd | None:
    """Whom root runs PostgreSQL as: the owner of its files, or else an unprivileged account."""
    if os.geteuid() != 0:
        return None
    with suppress(KeyError):
        if owner := data.stat().st_uid:
            return pwd.getpwuid(owner)
    if any(data.iterdir()):
        raise SetupError(f"PostgreSQL will not run as root. Give it its files: chown -R postgres: {data}")
    for name in ("postgres", "nobody"):
        with suppress(KeyError):
            return pwd.getpwnam(name)
    raise SetupError(
        "PostgreSQL will not run as root, and there is no account `postgres`. Run as a normal user."
    )


def postgres_programs(version: str | None) -> Path:
    """The folder with the server's programs: of this major version, or else the newest."""
    installed = {
        int(major): program.parent
        for pattern, prefix in (("lib/postgresql/*", ""), ("pgsql-*", "pgsql-"))
        for program in Path("/usr").glob(f"{pattern}/bin/initdb")
        if (major := program.parents[1].name.removeprefix(prefix)).isdecimal()
    }
    if version and int(version) in installed:
        return installed[int(version)]
    if installed and not version:
        return installed[max(installed)]
    if on_path := shutil.which("initdb"):
        return Path(on_path).resolve().parent
    package = f"postgresql-{version}" if version else "postgresql"
    raise SetupError(f"PostgreSQL's server is not installed. On Debian or Ubuntu: apt install {package}")
