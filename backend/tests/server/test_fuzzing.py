"""Schemathesis makes requests, valid and not, from the API's own description."""

import os

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "4"))


def fuzz(caller, operation, mode, real):
    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(generation_mode=mode))
    def attempt(case):
        if mode == GenerationMode.POSITIVE:
            case.path_parameters = {
                name: real.get(name, value) for name, value in case.path_parameters.items()
            }
        request = case.as_transport_kwargs(base_url="http://testserver")
        query = {name: value for name, value in (request["params"] or {}).items() if name != "wait"}
        response = caller.request(case.method, request["url"], params=query, json=request.get("json"))
        assert response.status_code < 500, response.text

    attempt()


def test_no_request_gives_a_500(service, drawing):
    unit, job = service.unit(), service.queued()
    unit.work()
    (board,) = service.admin.ok("GET", "/boards")["items"]
    real = {"job_id": job["id"], "run_id": job["runs"][0]["id"], "unit": "one", "board_id": board["id"]}
    # Without them no made-up credentials are sent, and so every request gets past the door.
    document = service.app.openapi() | {"paths": {}}
    for path, methods in service.app.openapi()["paths"].items():
        document["paths"][path] = {method: body | {"security": []} for method, body in methods.items()}

    operations = [found.ok() for found in schemathesis.openapi.from_dict(document).get_all_operations()]
    # Deleting comes last, so that the others have something to work on.
    for operation in sorted(operations, key=lambda one: one.method.upper() == "DELETE"):
        caller = unit.lab if "/agent/" in operation.path else service.admin
        fuzz(caller, operation, GenerationMode.POSITIVE, real)
        if list(operation.body):
            fuzz(caller, operation, GenerationMode.NEGATIVE, real)
    assert service.admin.ok("GET", "/auth/me")["user"]["role"] == "admin"
