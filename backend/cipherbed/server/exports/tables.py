from datetime import datetime

from sqlalchemy import func
from sqlalchemy.orm import Mapped, column_property, mapped_column

from cipherbed.export.report import Report
from cipherbed.server.kit.database import Created, Stored, Table


class Picture(Table):
    """An order for a picture and, once that is drawn, its place in the cache."""

    __tablename__ = "picture"

    key: Mapped[str] = mapped_column(primary_key=True)
    """The digest of all that it shows."""
    requester: Mapped[str]
    extension: Mapped[str]
    url: Mapped[str]
    report: Mapped[Report | None] = mapped_column(Stored(Report), deferred=True)
    """Until it is drawn, or has failed."""
    created_at: Mapped[Created]
    wanted_until: Mapped[datetime] = mapped_column()
    """Clients that wait for it keep moving this on."""
    taken_until: Mapped[datetime | None]
    data: Mapped[bytes | None] = mapped_column(deferred=True)
    error: Mapped[str | None]

    pending: Mapped[bool] = column_property(report.is_not(None) & (wanted_until > func.clock_timestamp()))
