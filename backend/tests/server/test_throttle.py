import pytest
from argon2 import PasswordHasher

from cipherbed.server.accounts import service as accounts
from cipherbed.server.accounts.throttle import MAX_PER_ADDRESS, MAX_PER_NAME

PASSWORD = "ten or more letters"


@pytest.fixture
def sign_in(service, monkeypatch):
    monkeypatch.setattr(accounts, "_hasher", PasswordHasher(time_cost=1, memory_cost=8, parallelism=1))
    for name in ("reader", "writer"):
        service.admin.ok("POST", "/users", {"name": name, "password": PASSWORD})
    visitor = service.caller()
    return lambda name, password: visitor.post("/auth/sign-in", json={"name": name, "password": password})


def test_a_name_is_shut_for_a_while_after_too_many_wrong_passwords(service, sign_in):
    assert {sign_in("Reader ", "wrong").status_code for _ in range(MAX_PER_NAME)} == {401}
    refusal = sign_in("reader", PASSWORD)
    assert (refusal.status_code, 800 < int(refusal.headers["Retry-After"]) <= 900) == (429, True)
    assert sign_in("writer", PASSWORD).is_success
    service.sql("UPDATE guesses SET forget_at = now()")
    assert sign_in("reader", PASSWORD).is_success


def test_an_address_cannot_try_many_names_but_may_sign_in_often(sign_in):
    for number in range(MAX_PER_ADDRESS):
        assert sign_in("writer", PASSWORD).is_success
        assert sign_in(f"guess{number}", "wrong").status_code == 401
    assert sign_in("reader", PASSWORD).status_code == 429
