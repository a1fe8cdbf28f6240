"""One user's exports, waits and slow requests leave the API to the others."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from cipherbed.server.exports.drawing import trim_cache
from cipherbed.server.exports.service import MAX_PICTURES_PER_USER
from cipherbed.server.jobs import following

PNG = "/comparison/export/png"
PENDING = "SELECT key FROM picture WHERE report IS NOT NULL AND wanted_until > now()"
LISTENERS = (
    "SELECT pid FROM pg_stat_activity WHERE query = 'LISTEN cipherbed' AND datname = current_database()"
)


@pytest.fixture
def pool():
    with ThreadPoolExecutor(100) as pool:
        yield pool


@pytest.fixture
def measured(service):
    unit = service.unit()
    service.queued()
    unit.work()


def test_a_builder_draws_and_the_picture_is_kept_until_the_figures_change(service, measured, farm):
    builder = farm(claim_seconds=3_600).builder()
    picture = service.admin.get(PNG).content
    assert picture.startswith(b"\x89PNG")
    builder.stop()
    assert service.user("other").get(PNG).content == picture

    service.queued(key_bits=[256])
    service.unit().work()
    builder.start()
    assert service.admin.get(PNG).content != picture
    service.sql("UPDATE picture SET wanted_until = now() - interval '2 hours'")
    with service.runtime.transaction() as db:
        trim_cache(db)
    assert service.sql("SELECT key FROM picture") == []


def test_each_user_may_wait_for_a_few_pictures(service, measured, farm, pool, eventually):
    farm = farm()
    viewer, other = farm.client(service.user("vic", "viewer")), farm.client(service.admin)
    asked = [pool.submit(viewer.get, PNG, params={"limit": number}) for number in range(1, 21)]
    eventually(lambda: sum(reply.done() for reply in asked) == 20 - MAX_PICTURES_PER_USER)
    refused = [reply.result() for reply in asked if reply.done()]
    assert {(reply.status_code, reply.headers["Retry-After"]) for reply in refused} == {(429, "2")}
    assert viewer.get("/comparison/export/csv").is_success

    asked.append(pool.submit(other.get, PNG))
    eventually(lambda: len(service.sql(PENDING)) == MAX_PICTURES_PER_USER + 1)
    while service.draw():
        pass
    assert sum(reply.result().is_success for reply in asked) == MAX_PICTURES_PER_USER + 1


def test_nothing_is_drawn_for_a_client_that_has_gone(service, measured, farm, eventually):
    with pytest.raises(httpx.ReadTimeout):
        farm().client(service.admin).get(PNG, timeout=1)
    eventually(lambda: service.sql("SELECT key FROM picture") and not service.sql(PENDING))
    assert not service.draw()


def test_slow_requests_hold_up_only_their_own_user(service, farm, pool, eventually, caplog):
    caplog.set_level("INFO")
    farm, unit, job = farm(), service.unit(), service.queued()
    busy, other, lab = map(farm.client, (service.admin, service.user("other"), unit.lab))
    with service.runtime.engine.connect() as blocker:
        blocker.exec_driver_sql("LOCK TABLE latest")
        stuck = [pool.submit(busy.get, "/comparison") for _ in range(80)]
        eventually(lambda: len(service.sql("SELECT pid FROM pg_locks WHERE NOT granted")) >= 2)
        with pytest.raises(httpx.ReadTimeout):
            busy.get("/results", timeout=0.2)
        assert other.get("/auth/me").is_success
        assert other.get(f"{farm.url}/healthz").is_success
        lease = lab.post(f"{unit.path}/claim", json={"token": "one"}).json()["lease"]
        assert lease["run"] == job["runs"][0]["id"]
        assert len(service.sql("SELECT pid FROM pg_locks WHERE NOT granted")) == 2
    assert all(reply.result().is_success for reply in stuck)
    eventually(lambda: "GET '/api/v1/results' 499" in caplog.text)


def test_waiting_costs_no_queries_and_outlives_the_listener(service, farm, pool, eventually, monkeypatch):
    looks, look = [], following._is_unfinished
    monkeypatch.setattr(following, "_is_unfinished", lambda *given: looks.append(1) or look(*given))
    unit, job, client = service.unit(), service.queued(), farm().client(service.admin)
    waiting = [pool.submit(client.get, f"/jobs/{job['id']}?wait=80") for _ in range(50)]
    eventually(lambda: len(looks) > 50)
    for _ in range(2):
        before = len(looks)
        version = client.get(f"/jobs/{job['id']}/progress").json()["version"]
        assert client.get(f"/jobs/{job['id']}/progress?wait=1.5&seen={version}").json()["version"] == version
    assert len(looks) == before

    service.sql(f"SELECT pg_terminate_backend(pid) FROM ({LISTENERS}) AS listeners")
    eventually(lambda: len(looks) > before + 50)
    unit.work()
    assert {reply.result(timeout=30).json()["state"] for reply in waiting} == {"finished"}


def test_a_follower_hears_of_progress_and_of_a_board_that_leaves(service, farm, pool):
    unit, job, client = service.unit(), service.queued(), farm().client(service.admin)

    def news_of(change):
        path = f"/jobs/{job['id']}/progress"
        reply = pool.submit(client.get, f"{path}?wait=80&seen={client.get(path).json()['version']}")
        with pytest.raises(TimeoutError):
            reply.result(timeout=0.3)
        change()
        return reply.result(timeout=30).json()

    assert news_of(lambda: unit.lab.ok("POST", f"{unit.path}/leave"))["waiting"][0]["blocked"]
    lease = unit.claim()
    assert news_of(lambda: unit.told_to_stop(lease, 0.25))["progress"] == 0.25
