"""A leak in a source reaches the run, its cells and the gate, and its text only those who may read that."""

import json

from cipherbed.sources.archives import pack
from cipherbed.sources.scaffold import scaffold

SECRET_LINE = 'if (key[0] & 1) __asm__("nop\\nnop\\nnop");'


def finished(service, caller, line=""):
    files = scaffold("hush", "block")
    files["cb_hush.c"] = files["cb_hush.c"].replace("    ctx->place = 0;", f"    ctx->place = 0;\n{line}")
    archive = pack("code", {name: text.encode() for name, text in files.items()})
    job = {"boards": ["uno"], "samples": 1}
    sent = caller.post("/jobs", data={"job": json.dumps(job)}, files=[("source", ("code.tar.gz", archive))])
    service.build()
    service.unit(board_type="uno").work()
    return caller.job(sent.json())


def test_a_commit_that_adds_a_leak(service):
    service.configure(public_results=True)
    owner = service.user("owner")
    before, after = finished(service, owner), finished(service, owner, SECRET_LINE)
    assert before["runs"][0]["leaks"] == []
    assert {leak["code"] for leak in owner.run(after)["leaks"]} == {SECRET_LINE}
    assert {tuple(cell["leak_kinds"]) for cell in service.cells()} == {(), ("branch",)}

    rules = {"baseline": {"job": before["id"]}, "allow": [{"cycles": "50%", "flash": "50%", "ram": "50%"}]}
    verdict = owner.ok("POST", f"/jobs/{after['id']}/gate", rules)
    assert [check["finding"] for check in verdict["checks"] if check["effect"] == "failed"] == ["new-leak"]

    newest = owner.ok("GET", "/sources")["items"][0]
    owner.ok("PATCH", f"/sources/{newest['id']}", {"published": True})
    assert service.user("other").run(after)["leaks"][0]["code"] == SECRET_LINE
    assert service.caller().run(after)["leaks"][0]["code"] is None
