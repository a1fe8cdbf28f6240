"""A source's versions, and a project's members."""


def tags(*jobs):
    return {job["digest"][:8] for job in jobs}


def test_comparisons_show_the_newest_version_that_has_results(service):
    owner, other = service.user("owner"), service.user("other")
    first, second = owner.submit_version(1), owner.submit_version(2)
    service.finish()
    third = owner.submit_version(3)
    for caller in (owner, service.admin):
        assert caller.compared() == tags(second)
        assert caller.compared(versions="all") == tags(first, second)
        assert caller.compared(source=first["digest"]) == tags(first)
    assert "Only the newest version of each source is shown." in owner.ok("GET", "/comparison")["notes"]
    assert {cell["source"] for cell in service.cells()} == {first["digest"], second["digest"]}
    assert {cell["source"] for cell in service.cells(versions="newest")} == {second["digest"]}

    service.build()
    for _ in range(3):
        (unit := service.unit()).fail(unit.claim())
    assert (owner.job(third)["outcomes"], owner.compared()) == ({"lab-fault": 1}, tags(second))

    assert other.compared(source=first["digest"]) == other.compared(versions="all") == set()
    owner.ok("PATCH", f"/sources/{first['source']}", {"published": True})
    assert (other.compared(), owner.compared()) == (tags(first), tags(second))
    assert not any("newest version" in note for note in other.ok("GET", "/comparison")["notes"])
    assert [one["versions"] for one in other.ok("GET", "/sources")["items"]] == [1]

    owner.submit_version(1)
    assert owner.compared() == tags(first)


def test_a_source_is_named_by_its_project_and_lists_its_versions(service):
    owner = service.user("owner")
    old, new = (owner.submit_version(number, project="lock") for number in (1, 2))
    apart, theirs = owner.submit_version(3, project="key"), service.admin.submit_version(4, project="lock")
    service.finish()
    assert service.admin.compared() == tags(new, apart, theirs)
    listed = owner.ok("GET", "/sources", newest=True)["items"]
    assert [(one["source_name"], one["versions"]) for one in listed] == [("key/hush", 1), ("lock/hush", 2)]
    versions = owner.ok("GET", "/sources", versions_of=old["source"])["items"]
    assert [(one["jobs"], one["outcomes"]) for one in versions] == [
        ([job["id"]], {"passed": 1}) for job in (new, old)
    ]
    assert [job["id"] for job in owner.ok("GET", "/jobs", source=old["source"])["items"]] == [old["id"]]

    assert owner.ok("PATCH", f"/sources/{old['source']}", {"source_name": "key/hush"})["versions"] == 3
    assert owner.compared() == tags(apart)


def test_a_member_sees_a_projects_past_and_future_and_nothing_else(service):
    owner, mate, stranger = (service.user(name) for name in ("owner", "mate", "stranger"))
    project = {"project": "lock", "owner": "owner"}
    before = owner.submit_version(1, project="lock", branch="main", commit="a")
    secret = owner.submit_version(9, project="vault")
    assert mate.put("/projects/members", params=project | {"user": "mate"}).status_code == 404
    assert owner.put("/projects/members", params=project | {"user": "nobody"}).status_code == 422
    assert owner.ok("PUT", "/projects/members", **project, user="Mate") == {"members": ["mate"]}
    after = owner.submit_version(2, project="lock", branch="main", commit="b")
    service.finish()
    owner.ok("POST", f"/jobs/{after['id']}/gate", {"baseline": {"branch": "main"}})

    assert mate.ok("GET", "/projects/history", **project) == owner.ok("GET", "/projects/history", **project)
    assert (mate.compared(), mate.compared(versions="all")) == (tags(after), tags(before, after))
    assert [one["shared"] for one in owner.ok("GET", "/sources")["items"]] == [True, False, True]
    assert mate.get(f"/jobs/{secret['id']}").status_code == 404
    assert stranger.get("/projects/history", params=project).status_code == 404
    assert mate.put("/projects/members", params=project | {"user": "stranger"}).status_code == 403
    for path in (f"/jobs/{after['id']}", f"/sources/{after['source']}"):
        assert mate.delete(path, params={"confirm": True}).status_code == 403
    assert mate.patch(f"/sources/{after['source']}", json={"published": True}).status_code == 403

    # To run it in a project of one's own passes nothing on.
    own = mate.submit(algorithms=[], key_bits=[], implementations=[], source=after["digest"], project="copy")
    mate.ok("PUT", "/projects/members", project="copy", user="stranger")
    assert stranger.get(f"/sources/{after['source']}").status_code == 404

    owner.ok("DELETE", "/projects/members", **project, user="mate")
    assert (mate.compared(), mate.get("/projects/history", params=project).status_code) == (set(), 404)
    assert service.admin.job(own)["state"] == "cancelled"


def test_a_short_history_is_the_end_of_the_long_one(service):
    for commit in ("a", "b", None, "c", "a", "d", "c", None, "b"):
        service.admin.submit(project="lock", branch="main", commit=commit)
    whole = service.admin.ok("GET", "/projects/history", project="lock")["commits"]
    assert [commit["commit"] for commit in whole] == ["a", "b", None, "c", "d", None]
    for limit in range(1, 8):
        short = service.admin.ok("GET", "/projects/history", project="lock", limit=limit)
        assert (short["commits"], short["more"]) == (whole[-limit:], limit < 6)
