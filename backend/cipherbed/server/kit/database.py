"""Column types, and the little that every domain asks of PostgreSQL."""

import json
import math
import time
from collections.abc import Callable, Collection, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Annotated, Any, ClassVar, TypeVar

import psycopg
from pydantic import TypeAdapter
from sqlalchemy import (
    ARRAY,
    JSON,
    BigInteger,
    ColumnElement,
    DateTime,
    Dialect,
    Engine,
    Enum,
    Identity,
    MetaData,
    Select,
    Text,
    TypeDecorator,
    any_,
    create_engine,
    event,
    func,
    literal,
    select,
)
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import InvalidatePoolError
from sqlalchemy.orm import DeclarativeBase, InstrumentedAttribute, Session, mapped_column
from sqlalchemy.pool import ConnectionPoolEntry

from cipherbed.server.kit.errors import NotFound
from cipherbed.server.kit.schemas import Item, Page, Paging
from cipherbed.server.kit.text import storable

Record = TypeVar("Record", bound="Table")

_TRUSTED_SECONDS = 0.5


class AnyText(TypeDecorator[str]):
    """Text that PostgreSQL cannot refuse, whether it is stored or only compared."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return None if value is None else storable(value)


class Stored(TypeDecorator[Any]):
    """A Pydantic model as JSON. Not JSONB, which would reorder keys and turn large floats into integers."""

    impl = JSON
    cache_ok = True

    def __init__(self, model: Any) -> None:
        super().__init__(none_as_null=True)
        self.model = model
        self._adapter = TypeAdapter[Any](model)

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        return None if value is None else self._adapter.dump_python(value, mode="json")

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return None if value is None else self._adapter.validate_python(value)


class Table(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "%(table_name)s_pkey",
            "fk": "%(table_name)s_%(column_0_name)s_fkey",
            "uq": "%(table_name)s_%(column_0_N_name)s_key",
            "ix": "%(table_name)s_%(column_0_N_name)s_idx",
            "ck": "%(table_name)s_%(constraint_name)s_check",
        }
    )
    type_annotation_map: ClassVar = {
        int: BigInteger,
        str: AnyText,
        datetime: DateTime(timezone=True),
        StrEnum: Enum(StrEnum, native_enum=False, length=32, values_callable=lambda e: [m.value for m in e]),
    }


Key = Annotated[int, mapped_column(BigInteger, Identity(), primary_key=True)]
Created = Annotated[datetime, mapped_column(server_default=func.now())]


def connect(url: str) -> Engine:
    engine = create_engine(
        url,
        pool_size=10,
        max_overflow=10,
        pool_use_lifo=True,
        json_serializer=lambda value: json.dumps(value, separators=(",", ":")),
        # A prepared statement's generic plan cannot use the partial indexes on a run's state.
        connect_args={
            "connect_timeout": 5,
            "prepare_threshold": None,
            "options": "-c timezone=UTC -c jit=off",
        },
    )

    @event.listens_for(engine, "checkin")
    def note_use(connection: DBAPIConnection | None, entry: ConnectionPoolEntry) -> None:
        entry.info["used_at"] = time.monotonic()

    @event.listens_for(engine, "checkout")
    def check_if_idle(connection: DBAPIConnection, entry: ConnectionPoolEntry, proxy: object) -> None:
        """As pool_pre_ping does, but sparing a connection that worked a moment ago its trip."""
        if time.monotonic() - entry.info.get("used_at", math.inf) > _TRUSTED_SECONDS:
            try:
                engine.dialect.do_ping(connection)
            except psycopg.Error as error:
                raise InvalidatePoolError from error

    return engine


def after(seconds: float) -> ColumnElement[datetime]:
    """By the database's clock, the only one that all processes share."""
    return func.clock_timestamp(type_=DateTime(timezone=True)) + timedelta(seconds=seconds)


_NOW = select(after(0))


def now(db: Session) -> datetime:
    return db.connection().execute(_NOW).scalar_one()


def among(column: InstrumentedAttribute[Any], values: Collection[Any]) -> ColumnElement[bool]:
    """As `in_`, for any number of values: they travel as one array."""
    return column == any_(literal(list(values), ARRAY(column.type)))


def existing(db: Session, table: type[Record], row_id: int) -> Record:
    row = db.get(table, row_id)
    if row is None:
        raise NotFound(f"there is no {table.__name__.lower()} {row_id}")
    return row


def page(
    db: Session,
    query: Select[*tuple[Any, ...]],
    paging: Paging,
    items_of: Callable[[Sequence[Any]], list[Item]],
) -> Page[Item]:
    """`items_of` is given the page's rows, and makes one item of each."""
    items = items_of(db.execute(query.limit(paging.limit).offset(paging.offset)).all())
    total = paging.offset + len(items)
    if len(items) == paging.limit or not items:
        total = db.execute(select(func.count()).select_from(query.order_by(None).subquery())).scalar_one()
    return Page(items=items, total=total, limit=paging.limit, offset=paging.offset)


def page_of(db: Session, query: Select[Any], paging: Paging, item_of: Callable[[Any], Item]) -> Page[Item]:
    """For a query of one table or column, whose items are made one by one."""
    return page(db, query, paging, lambda rows: [item_of(row[0]) for row in rows])
