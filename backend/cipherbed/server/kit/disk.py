"""Find out whether the database can still write. With a full disk it goes on answering queries."""

from sqlalchemy import text
from sqlalchemy.orm import Session

# With so little memory PostgreSQL puts these rows, over a megabyte, in a temporary file. No table grows.
_SPILL = text(
    "SET LOCAL work_mem = '64kB'; SELECT count(*) FROM unnest(array_fill(repeat('x', 1024), ARRAY[1024]))"
)


def require_disk_space(db: Session) -> None:
    """Raises `OperationalError`."""
    db.execute(_SPILL)
