"""What a lab can do on the real Redis."""

from urllib.parse import urlsplit

import pytest
from redis import Redis
from redis.backoff import NoBackoff
from redis.exceptions import AuthenticationError, NoPermissionError
from redis.retry import Retry

from cipherbed.server.queue.notify import BUILD_QUEUE
from cipherbed.server.queue.sweep import Sweeper


def as_lab(unit):
    url = urlsplit(unit.welcome["broker_url"])
    return Redis(
        unix_socket_path=url.path, username=url.username, password=url.password, retry=Retry(NoBackoff(), 1)
    )


def test_a_lab_can_only_pop_its_own_queues(service):
    ours, theirs = service.unit(), service.unit(lab="barn")
    service.queued()
    with as_lab(ours) as redis:
        assert redis.brpop([ours.queue], 30)
        for command in (
            ("BRPOP", theirs.queue, 1),
            ("BRPOP", BUILD_QUEUE, 1),
            ("LPUSH", ours.queue, "x"),
            ("DEL", ours.queue),
            ("KEYS", "*"),
            ("PUBLISH", "channel", "x"),
            ("ACL", "USERS"),
        ):
            with pytest.raises(NoPermissionError):
                redis.execute_command(*command)


def test_its_user_outlives_a_restart_of_redis_and_goes_with_its_token(service, redis):
    unit, neighbour = service.unit(), service.unit(lab="barn")
    redis.child.stop()
    redis.child.start()
    redis.child.wait_until(redis.answers)
    Sweeper(service.runtime).sweep()
    with as_lab(unit) as revoked, as_lab(neighbour) as kept:
        assert revoked.ping()
        service.admin.ok("DELETE", unit.lab.token_path)
        with pytest.raises(AuthenticationError):
            revoked.ping()
        assert kept.ping()

        service.sql("UPDATE credential SET expires_at = now() WHERE lab_id IS NOT NULL")
        Sweeper(service.runtime).sweep()
        with pytest.raises(AuthenticationError):
            kept.ping()
