"""Every route, tried by every kind of caller. A new route is for viewers until a rule here says otherwise."""

import re

import pytest

EVERYONE = {"stranger", "viewer", "member", "admin", "lab"}
USERS = {"viewer", "member", "admin"}
RULES = [
    (r"POST /auth/sign-in|GET /site$|GET /healthz$", EVERYONE),
    (r"\w+ /agent/", {"lab"}),
    (
        r"\w+ /users|\w+ /labs/|POST /labs|(POST|PATCH|DELETE) /boards/|GET /boards/\d+/consequences",
        {"admin"},
    ),
    (r"POST /(studies/\d+|own-study)/run|POST /jobs(?!/preview)|(POST|PATCH) /sources", {"member", "admin"}),
    (r"\w+ /(comparison|fits)/missing", {"member", "admin"}),
    (
        r"DELETE /(jobs|sources)/|GET /\w+/\d+/consequences|(PUT|DELETE) /projects/members",
        {"member", "admin"},
    ),
    (r"POST /catalog/\d+/missing", {"member", "admin"}),
    (r"PUT /starter", {"admin"}),
]
PUBLIC_RESULTS = (
    r"GET /(studies|comparison|permalinks/|fits|catalog/)|GET /(catalog|results|starter|runs/\d+)$"
)


def routes(service):
    for path, methods in service.app.openapi()["paths"].items():
        address = re.sub(r"{\w+}", "999999999", path)
        for method in map(str.upper, methods):
            yield f"{method} {address.removeprefix('/api/v1')}", method, f"http://testserver{address}"


@pytest.mark.parametrize("public", [False, True])
def test_every_route_admits_just_whom_it_should(service, public):
    service.configure(public_results=public)
    callers = {
        "stranger": service.caller(),
        "viewer": service.user("vic", "viewer"),
        "member": service.user("mel"),
        "admin": service.admin,
        "lab": service.lab(),
    }
    rules = [*RULES, (PUBLIC_RESULTS, USERS | {"stranger"} if public else USERS), ("", USERS)]
    wrong = {}
    for route, method, url in routes(service):
        admitted = {
            name for name, c in callers.items() if c.request(method, url).status_code not in (401, 403)
        }
        if admitted != next(who for pattern, who in rules if re.match(pattern, route)):
            wrong[route] = admitted
    assert wrong == {}


def test_a_revoked_token_stops_at_once_on_every_route(service):
    service.configure(public_results=True)
    user, lab = service.user("gone", "admin"), service.lab()
    (token,) = user.ok("GET", "/tokens")["items"]
    user.ok("DELETE", f"/tokens/{token['id']}")
    service.admin.ok("DELETE", lab.token_path)
    for route, method, url in routes(service):
        if not re.match(RULES[0][0], route):
            assert {caller.request(method, url).status_code for caller in (user, lab)} == {401}, route


def test_a_member_cannot_touch_what_is_anothers(service):
    owner, other = service.user("owner"), service.user("other")
    job, (token,) = owner.submit(), owner.ok("GET", "/tokens")["items"]
    assert other.post(f"/jobs/{job['id']}/cancel").status_code == 403
    assert other.delete(f"/tokens/{token['id']}").status_code == 404
    assert token["id"] not in [each["id"] for each in other.ok("GET", "/tokens")["items"]]
    assert owner.job(job)["state"] == "queued"


def test_every_list_has_pages(service):
    document = service.app.openapi()
    for path, methods in document["paths"].items():
        reply = methods.get("get", {}).get("responses", {}).get("200", {}).get("content", {})
        schema = reply.get("application/json", {}).get("schema", {})
        assert schema.get("type") != "array", path
        if "Page" in schema.get("$ref", ""):
            limit = next(each for each in methods["get"]["parameters"] if each["name"] == "limit")
            assert limit["schema"]["maximum"] <= 10_000, path
