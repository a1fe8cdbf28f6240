import pytest

PASSWORD = "correct horse caf\N{LATIN SMALL LETTER E WITH ACUTE}"


def signed_in(service, name="ada", password=PASSWORD):
    browser = service.caller()
    me = browser.ok("POST", "/auth/sign-in", {"name": name, "password": password})
    browser.headers["X-CSRF-Token"] = me["csrf_token"]
    return browser


def link_secret(service, user_id):
    return service.admin.ok("POST", f"/users/{user_id}/sign-in-link")["path"].removeprefix("/sign-in#token=")


@pytest.fixture
def ada(service):
    return service.admin.ok("POST", "/users", {"name": "Ada", "password": PASSWORD})


def test_password_gives_a_cookie_that_scripts_cannot_read(service, ada):
    decomposed = "correct horse cafe\N{COMBINING ACUTE ACCENT}"
    response = service.caller().post("/auth/sign-in", json={"name": " ADA", "password": decomposed})
    assert response.json()["user"]["role"] == "member"
    assert {"HttpOnly", "SameSite=strict"} <= set(response.headers["set-cookie"].split("; "))
    assert service.sql("SELECT password_hash FROM account WHERE name = 'ada'")[0].startswith("$argon2id$")


def test_wrong_name_and_wrong_password_read_alike(service, ada):
    tries = [("ada", "not the password"), ("nobody", PASSWORD), ("admin", "")]
    replies = [service.caller().post("/auth/sign-in", json={"name": n, "password": p}) for n, p in tries]
    assert {(r.status_code, r.json()["message"]) for r in replies} == {(401, "wrong name or password")}


def test_a_session_changes_nothing_without_its_csrf_token(service, ada):
    browser = signed_in(service)
    for wrong in ("", "0" * 64):
        assert browser.post("/tokens", json={"name": "x"}, headers={"X-CSRF-Token": wrong}).status_code == 403
    assert browser.ok("GET", "/tokens")["total"] == 0
    assert browser.post("/tokens", json={"name": "x"}).status_code == 201


def test_signing_out_ends_the_session_on_the_server(service, ada):
    browser, copy = signed_in(service), service.caller()
    copy.cookies.update(browser.cookies)
    assert copy.get("/auth/me").status_code == 200
    browser.ok("POST", "/auth/sign-out")
    assert copy.get("/auth/me").status_code == 401


def test_a_new_password_needs_the_old_one_and_ends_other_sessions(service, ada):
    here, elsewhere = signed_in(service), signed_in(service)
    change = {"new_password": "another long one"}
    assert here.post("/auth/password", json=change).status_code == 403
    here.ok("POST", "/auth/password", change | {"current_password": PASSWORD})
    assert (here.get("/auth/me").status_code, elsewhere.get("/auth/me").status_code) == (200, 401)
    assert signed_in(service, password="another long one").ok("GET", "/auth/me")["user"]["name"] == "ada"


def test_a_link_works_once_and_only_as_a_link(service):
    replaced, secret = link_secret(service, service.admin.id), link_secret(service, service.admin.id)
    assert service.caller(secret).get("/auth/me").status_code == 401
    tries = [
        service.caller().post("/auth/sign-in-link", json={"token": t}) for t in (replaced, secret, secret)
    ]
    assert [response.status_code for response in tries] == [401, 200, 401]


def test_a_token_is_hashed_and_stops_when_revoked_or_expired(service):
    revoked, expired = (service.admin.ok("POST", "/tokens", {"name": n, "days": 1}) for n in ("a", "b"))
    assert revoked["token"] not in str(service.sql("SELECT credential::text FROM credential"))
    assert revoked["token"] not in service.admin.get("/tokens").text
    callers = [service.caller(issued["token"]) for issued in (revoked, expired)]
    assert [caller.get("/jobs").status_code for caller in callers] == [200, 200]

    assert service.user("bob").delete(f"/tokens/{revoked['id']}").status_code == 404
    service.admin.ok("DELETE", f"/tokens/{revoked['id']}")
    service.sql("UPDATE credential SET expires_at = now() WHERE name = 'b'")
    assert [caller.get("/jobs").status_code for caller in callers] == [401, 401]


def test_enabling_a_user_revives_no_session_token_or_link(service, ada):
    browser = signed_in(service)
    script = service.caller(browser.ok("POST", "/tokens", {"name": "ci"})["token"])
    secret = link_secret(service, ada["id"])
    service.admin.ok("PATCH", f"/users/{ada['id']}", {"disabled": True})
    assert "disabled" in service.admin.post(f"/users/{ada['id']}/sign-in-link").json()["message"]
    for disabled in (True, False):
        service.admin.ok("PATCH", f"/users/{ada['id']}", {"disabled": disabled})
        assert [caller.get("/auth/me").status_code for caller in (browser, script)] == [401, 401]
        assert service.caller().post("/auth/sign-in-link", json={"token": secret}).status_code == 401
    assert signed_in(service).ok("GET", "/tokens")["total"] == 0


def signed_in_by_link(service, user):
    browser = service.caller()
    me = browser.ok("POST", "/auth/sign-in-link", {"token": link_secret(service, user["id"])})
    browser.headers["X-CSRF-Token"] = me["csrf_token"]
    return browser


def test_a_link_lets_a_forgotten_password_be_replaced_once(service, ada):
    by_password, by_link = signed_in(service), signed_in_by_link(service, ada)
    script = service.caller(by_link.ok("POST", "/tokens", {"name": "ci"})["token"])
    change = {"new_password": "another long one"}
    for other in (by_password, script):
        assert other.ok("GET", "/auth/me")["needs_current_password"]
        assert other.post("/auth/password", json=change).status_code == 403

    assert not by_link.ok("GET", "/auth/me")["needs_current_password"]
    by_link.ok("POST", "/auth/password", change)
    signed_in(service, password="another long one")
    assert by_link.post("/auth/password", json={"new_password": "yet another one"}).status_code == 403


def test_a_session_from_a_link_soon_needs_the_old_password_too(service, ada):
    browser = signed_in_by_link(service, ada)
    service.sql("UPDATE credential SET reset_until = reset_until - interval '61 minutes'")
    assert browser.post("/auth/password", json={"new_password": "another long one"}).status_code == 403


def test_the_last_admin_stays(service):
    path = f"/users/{service.admin.id}"
    for change in ({"role": "member"}, {"disabled": True}):
        assert service.admin.patch(path, json=change).status_code == 409
    service.user("bob", "admin")
    assert service.admin.ok("PATCH", path, {"role": "member"})["role"] == "member"


def test_names_are_taken_whatever_their_case(service):
    service.lab("attic")
    assert service.admin.post("/users", json={"name": "ADMIN"}).status_code == 409
    assert service.admin.post("/labs", json={"name": "Attic"}).status_code == 409
