from fastapi import APIRouter, Response
from prometheus_client import REGISTRY, CollectorRegistry, generate_latest
from pydantic import Field

from cipherbed.server.accounts.auth import Viewer
from cipherbed.server.kit.disk import require_disk_space
from cipherbed.server.kit.files import file_route
from cipherbed.server.kit.schemas import Output
from cipherbed.server.monitoring.metrics import ServiceState
from cipherbed.server.runtime import Runtime, Server

router = APIRouter(tags=["monitoring"])

_TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8"


class ServiceHealth(Output):
    redis: bool = Field(description="Without it work starts late, but the service is healthy")


def _redis_answers(server: Runtime) -> bool:
    return server.broker.attempt(lambda redis: redis.ping())


@router.get("/healthz")
def check_health(server: Server) -> ServiceHealth:
    """503 if the database does not answer, or its disk is full."""
    with server.snapshot() as db:
        require_disk_space(db)
    return ServiceHealth(redis=_redis_answers(server))


@router.get("/metrics", **file_route("text/plain"))
def get_metrics(caller: Viewer, server: Server) -> Response:
    """For Prometheus."""
    state = CollectorRegistry()
    with server.snapshot() as db:
        state.register(ServiceState(db, _redis_answers(server)))
        return Response(generate_latest(state) + generate_latest(REGISTRY), media_type=_TEXT_FORMAT)
