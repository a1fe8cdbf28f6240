"""Every "best" waits for its runs, or says which are missing."""

import pytest

from cipherbed.catalog.library import load_catalog
from cipherbed.compare.arrange import arrange
from cipherbed.compare.coverage import missing_for_algorithm
from cipherbed.compare.lengths import lengths_to_show
from cipherbed.compare.missing import missing_runs
from cipherbed.compare.view import View, operation_of


@pytest.fixture
def results(cell):
    """The cells that these runs would give."""

    def results(runs):
        return [
            cell(
                run.spec.variant.algorithm,
                board=run.spec.board,
                variant={"operations": run.spec.variant.operations},
                **run.spec.variant.model_dump(include={"implementation", "options", "key_bits"}),
                **dict(task),
            )
            for run in runs
            for task in run.spec.tasks
        ]

    return results


def test_a_best_implementation_names_those_that_have_not_run(cell, compare):
    cells = [cell("present", 6238, length=8, key_bits=80)]
    comparison = compare(cells, best=True)
    (entry,) = comparison.rows[0].entries
    assert (entry.label, entry.not_run) == ("portable (so far)", ["avr-fast", "avr-small"])
    assert comparison.missing[0] == "PRESENT (80-bit, avr-fast, 8 B, legacy) on Arduino Uno"
    assert comparison.missing[1] in comparison.warnings[0].text

    cells.append(cell("present", 2274, length=8, key_bits=80, implementation="avr-fast"))
    for outcome, missing in (("lab-fault", 1), ("does-not-fit", 0)):
        last = cell("present", None, length=8, key_bits=80, implementation="avr-small", outcome=outcome)
        assert len(compare([*cells, last], best=True).missing) == missing
    assert compare(cells[:1], best=True, language=["c"]).rows[0].entries[0].label == "portable"


def test_an_upload_does_not_stand_in_for_the_librarys_implementation(cell, compare):
    cells = [
        cell("present", length=8),
        cell("present", length=8, implementation="avr-fast", source="ab" * 32),
    ]
    assert len(compare(cells, best=True).missing) == 2


def test_a_named_algorithm_lacks_each_variant_that_has_no_result(cell):
    view = View(operation="encrypt", algorithm=["present"])
    runs = missing_runs(arrange(view, [cell("present", length=8, key_bits=80)]))
    assert sorted((run.spec.variant.key_bits, run.spec.variant.implementation) for run in runs) == [
        *((80, name) for name in ("avr-fast", "avr-small")),
        *((128, name) for name in ("avr-fast", "avr-small", "portable")),
    ]


@pytest.mark.parametrize(
    "asked",
    [
        {"best": True},
        {"best": True, "limit": 1},
        {"view": "pareto"},
        {"view": "length", "operation": "message"},
        {"view": "length", "operation": "message", "language": ["c"], "best": True},
        {"view": "sweep", "x": "key_bits"},
        {"view": "pareto", "kind": ["stream", "block"], "bytes": [16]},
        {"view": "pareto", "kind": ["stream"], "option": ["iv_bits=64"]},
        {"view": "pareto", "kind": ["public-key"], "operation": "sign", "board": ["uno"]},
    ],
)
def test_the_missing_runs_are_all_that_a_best_waits_for(cell, compare, results, asked):
    asked = {"operation": "encrypt"} | asked
    view = View(**asked)

    def stored(cells):
        shown = (one for one in cells if one.operation == operation_of(one.kind, view.operation))
        return [one for one in shown if view.takes_facets(one)]

    def first(slug, key_bits):
        runs = missing_for_algorithm(load_catalog().algorithms[slug], key_bits, [])
        return [r for r in runs if (r.spec.board, r.spec.variant.implementation) == ("uno", "portable")]

    cells = results(
        [run for pair in (("salsa20", 128), ("salsa20", 256), ("rabbit", 128)) for run in first(*pair)]
    )
    cells += results([*first("sosemanuk", 256), *first("present", 80), *first("rsa", 1024)])
    cells += [
        one.model_copy(update={"workload": one.workload | {"bytes": 16}})
        for one in cells
        if one.length == 128
    ]
    cells = stored(cells)
    before = compare(cells, **asked)
    runs = missing_runs(arrange(view, cells))
    assert len(before.missing) == len(runs) > 0
    assert all(finding.startswith("Best so far: ") for finding in before.findings)

    after = compare(cells + stored(results(runs)), **asked)
    assert after.missing == []
    assert "so far" not in after.model_dump_json()


@pytest.mark.parametrize(
    ("slug", "key_bits"), [("present", 80), ("aes-cbc", 128), ("dh", 1024), ("sha-1", None)]
)
def test_an_algorithms_page_is_complete_once_its_missing_runs_are_made(results, slug, key_bits):
    algorithm = load_catalog().algorithms[slug]
    everything = missing_for_algorithm(algorithm, key_bits, [])
    cells = results(everything[:1])
    rest = missing_for_algorithm(algorithm, key_bits, cells)
    assert {(run.spec.board, run.spec.variant.implementation) for run in rest} == {
        (run.spec.board, run.spec.variant.implementation) for run in everything[1:]
    }
    assert len(rest) == len(everything) - 1
    assert missing_for_algorithm(algorithm, key_bits, cells + results(rest)) == []


def test_lengths_are_added_until_nothing_is_left_out():
    assert lengths_to_show([{16, 128}, {128, 1024}]) == {128}
    assert lengths_to_show([{128}, {16, 64}, {64}]) == {64, 128}
    assert lengths_to_show([{128}, {10, 128}], published={10}) == {10, 128}
