"""Each lab token has a Redis user, which can pop that lab's queues and do nothing else.

Redis forgets its users when it restarts, so every sweep makes them agree with the database again.
"""

import hmac
from urllib.parse import urlsplit

from redis import Redis

from cipherbed.server.accounts.credentials import LabToken, lab_tokens
from cipherbed.server.labs.tables import queue_prefix
from cipherbed.server.runtime import Runtime

_PREFIX = "cipherbed-lab-"


def _name(token: LabToken) -> str:
    return f"{_PREFIX}{token.lab_id}-{hmac.digest(token.digest, b'name', 'sha256').hex()[:16]}"


def _password(token: LabToken) -> str:
    """Derived, so that nothing more need be stored, and one-way, so that it says nothing of the token."""
    return hmac.digest(token.digest, b"password", "sha256").hex()


def url_for(server: Runtime, token: LabToken) -> str | None:
    if not server.settings.lab_broker_url:
        return None
    url = urlsplit(server.settings.lab_broker_url)
    host = url.netloc.rpartition("@")[2]
    return url._replace(netloc=f"{_name(token)}:{_password(token)}@{host}").geturl()


def update(server: Runtime, rewrite: bool = False) -> None:
    """Redis is read before the database, so that a user just added by another process is never removed.

    With `rewrite`, users that exist get their rights anew.
    """
    present: set[str] = set()

    def read(redis: Redis) -> None:
        present.update(name for name in map(str, redis.acl_users()) if name.startswith(_PREFIX))

    def write(redis: Redis) -> None:
        for name in present - wanted.keys():
            redis.acl_deluser(name)  # This also cuts its connections.
        for name in wanted.keys() if rewrite else wanted.keys() - present:
            token = wanted[name]
            redis.acl_setuser(
                name,
                reset=True,
                reset_channels=True,
                enabled=True,
                passwords=[f"+{_password(token)}"],
                keys=[f"{queue_prefix(token.lab_id)}*"],
                commands=["+ping", "+select", "+brpop"],
            )

    if server.settings.lab_broker_url and server.broker.attempt(read):
        with server.snapshot() as db:
            wanted = {_name(token): token for token in lab_tokens(db)}
        if rewrite or present != wanted.keys():
            server.broker.attempt(write)
