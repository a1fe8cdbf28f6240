import csv
import io

HASHES = {"board": "host", "purpose": "hash", "bytes": 40}


def test_missing_runs_are_named_until_they_have_results_and_are_queued_once(service):
    member, other, viewer = service.user("mel"), service.user("max"), service.user("vic", "viewer")
    unit = service.unit()
    before = viewer.ok("GET", "/fits", **HASHES)
    names = ["Ascon-Hash256", "SHA-256", "SHA-512", "SHA3-256", "SHA3-512", "SHAKE128", "SHAKE256"]
    missing = sorted([*(f"{name} portable" for name in names), "Ascon-Hash256 word32"])
    assert (sorted(before["missing"]), before["queued"]) == (missing, 0)

    order = {"idempotency_key": "click"}
    queued = member.ok("POST", "/fits/missing", order, **HASHES)
    assert queued["runs"] == 8
    assert other.ok("POST", "/fits/missing", **HASHES) == {"runs": 0, "jobs": queued["jobs"]}
    waiting = viewer.ok("GET", "/fits", **HASHES)
    assert (waiting["missing"], waiting["queued"]) == (before["missing"], 8)

    member.ok("POST", f"/jobs/{queued['jobs'][0]}/cancel")
    assert member.ok("POST", "/fits/missing", order, **HASHES) == {"runs": 0, "jobs": queued["jobs"]}
    assert member.ok("POST", "/fits/missing", **HASHES)["runs"] == 8
    service.build()
    unit.work()
    after = viewer.ok("GET", "/fits", **HASHES)
    assert (len(after["fits"]), after["missing"]) == (8, [])


def test_the_comparison_and_its_exports_keep_the_budgets_and_the_filter(service):
    unit = service.unit()
    service.queued(algorithms=["rabbit", "rc4", "hc-128", "trivium"], key_bits=[80, 128], bytes=[40, 400])
    unit.work()

    def compared(**given):
        fitting = service.admin.ok("GET", "/fits", board="host", purpose="encrypt", bytes=40, **given)
        exported = service.admin.get(f"/comparison/export/csv?{fitting['comparison']}").text
        algorithms = sorted(row["algorithm"] for row in csv.DictReader(io.StringIO(exported)))
        assert algorithms == sorted(one["algorithm"] for one in fitting["fits"])
        return algorithms, service.admin.get(f"/comparison/export/md?{fitting['comparison']}").text

    assert compared()[0] == ["hc-128", "rabbit"]
    assert compared(weak=True)[0] == ["hc-128", "rabbit", "trivium"]
    assert compared(broken=True, key_bits=128)[0] == ["hc-128", "rabbit", "rc4"]
    algorithms, markdown = compared(ram=2000)
    assert algorithms == ["rabbit"]
    for remark in ("at most 2,000 B of RAM, sound variants", "is not complete", "no integrity"):
        assert remark in markdown
    assert service.admin.ok("GET", "/comparison/missing", fits="board=host", kind="hash")["runs"] == 0
    refused = service.admin.get("/comparison?fits=board=host,rom=1")
    assert (refused.status_code, "rom" in refused.json()["message"]) == (422, True)
