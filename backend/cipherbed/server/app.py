"""The API and the front end, as one ASGI application."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware

from cipherbed.server.accounts.routes import router as accounts
from cipherbed.server.admission import Admission
from cipherbed.server.catalog.routes import router as catalog
from cipherbed.server.deletion.routes import router as deletion
from cipherbed.server.fits.routes import router as fits
from cipherbed.server.jobs.routes import router as jobs
from cipherbed.server.kit.errors import PROBLEMS, answer_errors
from cipherbed.server.labs.routes import router as labs
from cipherbed.server.monitoring.requests import RequestMetrics
from cipherbed.server.monitoring.routes import router as monitoring
from cipherbed.server.pages import Pages
from cipherbed.server.projects.routes import router as projects
from cipherbed.server.queue.routes import router as agent
from cipherbed.server.queue.sweep import Sweeper
from cipherbed.server.request_limits import RequestLimits
from cipherbed.server.results.routes import router as results
from cipherbed.server.runtime import Runtime
from cipherbed.server.starter.routes import router as starter
from cipherbed.server.studies.routes import router as studies
from cipherbed.server.uploads.routes import router as sources
from cipherbed.server.waiting import Watcher
from cipherbed_agent.worker.periodic import every

API = "/api/v1"


@asynccontextmanager
async def _sweeping(app: FastAPI) -> AsyncIterator[None]:
    runtime: Runtime = app.state.runtime
    gc.freeze()  # Or every few comparisons would pause for 100 ms, while the collector walks the modules.
    # A short request gives up the interpreter at each query, and waits this long to get it back.
    sys.setswitchinterval(0.0005)
    with every(runtime.settings.sweep_seconds, Sweeper(runtime).sweep):
        yield


def create_app(runtime: Runtime) -> FastAPI:
    """Connects to nothing until it serves."""
    app = FastAPI(
        title="Cipherbed",
        version=version("cipherbed"),
        openapi_url=f"{API}/openapi.json",
        # Both pages load their scripts from other hosts, which the content security policy forbids.
        docs_url=None,
        redoc_url=None,
        lifespan=_sweeping,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.runtime = runtime
    app.state.watcher = Watcher(runtime)
    answer_errors(app)
    of_users = (accounts, catalog, jobs, starter, labs, projects, results, fits, sources, studies, deletion)
    for router in (*of_users, agent):
        app.include_router(router, prefix=API, responses=PROBLEMS)
    app.include_router(monitoring, responses=PROBLEMS)
    app.router.default = Pages(runtime.settings.frontend)
    app.add_middleware(GZipMiddleware, compresslevel=1)
    app.add_middleware(Admission)
    app.add_middleware(RequestLimits)
    app.add_middleware(RequestMetrics)
    return app
