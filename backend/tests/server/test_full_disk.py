"""PostgreSQL on a disk that is really full."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from cipherbed.server.app import create_app
from cipherbed.server.embedded.databases import embedded_postgres
from cipherbed.server.embedded.folder import open_folder
from cipherbed.server.migrate import migrate
from cipherbed.server.queue.sweep import Sweeper
from cipherbed.server.runtime import Runtime
from scripts.support.small_disk import filled, small_disk

HEALTH = "http://testserver/healthz"


def test_health_says_so_and_no_builder_or_board_is_blamed(service, tmp_path, eventually, caplog):
    with ExitStack() as stack:
        try:
            disk = stack.enter_context(small_disk(tmp_path / "disk", 100))
        except PermissionError as error:
            pytest.skip(str(error))
        postgres = stack.enter_context(embedded_postgres(stack.enter_context(open_folder(disk / "data"))))
        settings = service.runtime.settings.model_copy(
            update={"database_url": postgres.url(), "lease_seconds": 0.01, "lab_broker_url": None}
        )
        runtime = stack.enter_context(closing(Runtime(settings)))
        migrate(runtime.engine)
        small, sweeper = type(service)(create_app(runtime)), Sweeper(runtime)
        unit, played = small.unit(), small.queued()
        sweeper.sweep()
        lease, built = unit.claim(), small.admin.submit(algorithms=["lea"])

        pool = stack.enter_context(ThreadPoolExecutor())
        with filled(disk):
            health = small.admin.get(HEALTH)
            assert (health.status_code, "disk is full" in health.json()["message"]) == (503, True)
            building = pool.submit(small.build)
            eventually(lambda: "No space left on device" in caplog.text and "did not take run" in caplog.text)
            sweeper.sweep()
        building.result(timeout=60)

        assert small.admin.get(HEALTH).is_success
        assert unit.report(lease, unit.play(lease))
        unit.work()
        runs = [small.admin.run(job) for job in (played, built)]
        assert [(run["outcome"], run["setbacks"]) for run in runs] == [("passed", [])] * 2
