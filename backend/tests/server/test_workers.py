"""A real builder and a real board worker, each a process with its Celery worker, against a real API."""

from redis import Redis

from cipherbed.server.embedded.databases import embedded_redis
from cipherbed.server.embedded.folder import open_folder

# Hundreds of millions of cycles, of which no test waits for more than the first few.
LONG = {"algorithms": ["present-cbc"], "boards": ["uno"], "bytes": [4096], "samples": 100}


def test_wakeups_alone_carry_runs_through_a_cancel_and_a_restart_of_redis(service, farm, redis, eventually):
    farm, admin = farm(claim_seconds=3600, sweep_seconds=0.5), service.admin
    farm.builder()
    board = farm.board(redis.url)
    long = admin.submit(**LONG)
    eventually(lambda: admin.run(long)["progress"] > 0)
    admin.ok("POST", f"/jobs/{long['id']}/cancel")
    assert farm.outcomes(admin.submit(boards=["uno"])) == {"passed": 1}

    redis.child.stop()
    job = admin.submit(boards=["uno"])
    redis.child.start()
    assert farm.outcomes(job) == {"passed": 1}

    long = admin.submit(**LONG)
    eventually(lambda: admin.run(long)["state"] == "running")
    board.stop()
    run = admin.run(long)
    assert (board.process.returncode, run["state"], run["setbacks"]) == (0, "queued", [])


def test_a_lab_without_redis_works_on_through_an_outage_until_its_token_goes(service, farm, eventually):
    farm, admin = farm(claim_seconds=0.2), service.admin
    board = farm.board("redis+socket:///nonexistent/redis.sock")
    job = service.queued(**LONG | {"samples": 4})
    eventually(lambda: admin.run(job)["attempts"])
    farm.api.close()
    eventually(lambda: "the server does not answer" in board.log.read_text())
    farm.start_api()
    assert (farm.outcomes(job), admin.run(job)["attempts"]) == ({"passed": 1}, 1)

    admin.ok("DELETE", service.lab().token_path)
    assert board.process.wait(60) == 3
    assert "revoked" in board.log.read_text()


def test_a_worker_follows_redis_to_another_address_with_a_database_number(
    service, farm, tmp_path, eventually
):
    def at(redis):
        url = f"{redis.url}?virtual_host=3"
        return {"broker_url": url, "lab_broker_url": url}

    with open_folder(tmp_path / "one") as folder, embedded_redis(folder) as redis:
        farm = farm(claim_seconds=3600, sweep_seconds=0.5, **at(redis))
        farm.board("")
        assert farm.outcomes(service.queued(boards=["uno"])) == {"passed": 1}
        farm.api.close()
    with open_folder(tmp_path / "two") as folder, embedded_redis(folder) as redis:
        farm.settings = farm.settings.model_copy(update=at(redis))
        farm.start_api()
        with Redis(unix_socket_path=redis.socket_path) as client:
            eventually(lambda: any((c["cmd"], c["db"]) == ("brpop", "3") for c in client.client_list()))
        assert farm.outcomes(service.queued(boards=["uno"])) == {"passed": 1}
