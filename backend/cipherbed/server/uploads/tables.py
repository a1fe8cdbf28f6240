from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from cipherbed.server.accounts.tables import User
from cipherbed.server.kit.database import Created, Key, Stored, Table
from cipherbed.sources.summary import SourceSummary


class SourceFile(Table):
    """Stored once, however many users upload it."""

    __tablename__ = "source"

    digest: Mapped[str] = mapped_column(primary_key=True)
    summary: Mapped[SourceSummary] = mapped_column(Stored(SourceSummary))
    archive: Mapped[bytes] = mapped_column(deferred=True)


class Upload(Table):
    """A version of a user's source. Jobs and results point here, so that each is as private as this is."""

    __tablename__ = "upload"
    __table_args__ = (
        UniqueConstraint("digest", "owner_id"),
        Index(None, "owner_id", "name", "uploaded_at", "id"),
        Index("upload_published_idx", "owner_id", "name", "uploaded_at", "id", postgresql_where="published"),
        Index("upload_newest_idx", "owner_id", "name", postgresql_where="newest"),
    )

    id: Mapped[Key]
    owner_id: Mapped[int] = mapped_column(ForeignKey("account.id"))
    digest: Mapped[str] = mapped_column(ForeignKey("source.digest"))
    published: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]
    name: Mapped[str]
    """An owner's uploads with one name are the versions of one source."""
    uploaded_at: Mapped[Created]
    """Moves on when the same files come again, as after a revert."""
    packed_bytes: Mapped[int]
    newest: Mapped[bool] = mapped_column(default=False)
    """It is the newest version that has results, or the newest published one that has."""

    owner: Mapped[User] = relationship(lazy="joined", innerjoin=True)
    file: Mapped[SourceFile] = relationship(lazy="joined", innerjoin=True)
