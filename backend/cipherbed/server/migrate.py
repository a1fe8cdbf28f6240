"""Bring the database up to date, and draft the migration for a change to a table."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine, MetaData, func, select

from cipherbed.errors import SetupError
from cipherbed.server.accounts.tables import Credential
from cipherbed.server.exports.tables import Picture
from cipherbed.server.jobs.tables import Run
from cipherbed.server.labs.tables import Board
from cipherbed.server.projects.tables import GateOutcome
from cipherbed.server.results.tables import LatestResult
from cipherbed_agent.paths import MIGRATIONS

_LOCK = 0xC1F4E2BED


def schema() -> MetaData:
    """The tables of every domain. A table joins it when its module is imported."""
    (shared,) = {table.metadata for table in (Credential, Board, Run, LatestResult, GateOutcome, Picture)}
    return shared


def _config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection, "schema": schema()})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def require_current(engine: Engine) -> None:
    with engine.connect() as connection:
        current = MigrationContext.configure(connection).get_current_revision()
        head = ScriptDirectory.from_config(_config(connection)).get_current_head()
    if current != head:
        raise SetupError(
            f"The database has schema {current or 'none'}, and this Cipherbed needs {head}. "
            "Run `cipherbed server migrate`."
        )


def migrate(engine: Engine) -> None:
    with engine.begin() as connection:
        connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
        config = _config(connection)
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        current = MigrationContext.configure(connection).get_current_revision()
        if current and current not in known:
            raise SetupError(f"The database is from a newer Cipherbed (schema {current}). Update this one.")
        command.upgrade(config, "head")


def draft(engine: Engine, message: str) -> None:
    with engine.begin() as connection:
        config = _config(connection)
        number = int(ScriptDirectory.from_config(config).get_current_head() or 0) + 1
        command.revision(config, message, autogenerate=True, rev_id=f"{number:04}")
