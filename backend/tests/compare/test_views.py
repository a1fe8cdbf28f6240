import pytest

from cipherbed import units
from cipherbed.bench.result import Measurement, Spread
from cipherbed.compare.arrange import arrange
from cipherbed.compare.missing import missing_runs
from cipherbed.compare.view import View


def shown(comparison, measure=0):
    return [
        [entry.gap or (entry.figures[measure] and entry.figures[measure].value) for entry in row.entries]
        for row in comparison.rows
    ]


def codes(comparison):
    return [warning.code for warning in comparison.warnings]


def test_every_metric(cell, compare):
    cells = [cell(cycles=1600, stack_bytes=20)]
    texts = {
        "cycles-per-byte": "100",
        "cycles": "1,600",
        "time": "100 µs",
        "throughput": "160 kB/s",
        "ram": "200 B",
        "stack": "20 B",
        "flash": "1,000 B",
        "energy": "5.2 µJ",
    }
    assert {name: compare(cells, metric=name).rows[0].entries[0].figures[0].text for name in texts} == texts
    energy = compare([*cells, cell(board="host")], metric="energy")
    assert "estimate" in energy.title
    assert energy.notes[0] == "Host (measured) is left out: no datasheet current."
    assert "5 V, 10.4 mA" in energy.notes[1]


def test_units_round_before_they_choose():
    assert [units.seconds(s) for s in (0.0009997, 4.2e-10, 1234)] == ["1 ms", "0.42 ns", "1,230 s"]
    assert [units.size(32_256), units.decimal(1234.5), units.compact(100)] == ["32,256 B", "1,234", "100"]


def test_bases_clocks_sources_and_builds_keep_their_own_places(cell, compare):
    places = [cell(), cell(basis="measured", cycles=1700), cell(clock_hz=8_000_000, cycles=5)]
    assert shown(compare(places, metric="cycles")) == [[1700, 1600, 5]]
    assert shown(compare([cell(), cell(board="pxa255", variant={"optimisation": "2"})])) == [[100, 100]]
    rows = compare(
        [cell(), cell(cycles=8, variant={"optimisation": "2"}), cell(cycles=1, source="ab" * 32)]
    ).rows
    assert [row.detail for row in rows] == [
        "128-bit, upload abababab, portable, 16 B",
        "128-bit, portable, -O2, 16 B",
        "128-bit, portable, -Os, 16 B",
    ]


def test_each_gap_has_its_reason(cell, compare):
    too_big = cell("hight", None, outcome="does-not-fit", reason="by 212 bytes of RAM")
    cells = [too_big, cell(implementation="avr-fast"), cell("lea", board="pxa255")]
    comparison = compare(cells, metric="ram", sort="name")
    assert shown(comparison) == [[200, "AVR only"], ["does not fit", "not run"], ["not run", 200]]
    assert comparison.rows[1].entries[0].reason == "by 212 bytes of RAM"


def test_rows_are_ranked_cut_and_keep_their_colours(cell, compare):
    cells = [cell("aes", 300, ram_bytes=1), cell("rc4", 100), cell("aes-ctr", 200, ram_bytes=900)]

    def order(**view):
        return [row.algorithm for row in compare(cells, **view).rows]

    assert order() == order(metric="throughput") == ["rc4", "aes-ctr", "aes"]
    assert order(sort="-uno.simulated", limit=2) == order(sort="name", limit=2) == ["aes", "aes-ctr"]
    assert order(view="table", sort="uno.simulated:ram") == ["aes", "rc4", "aes-ctr"]
    rc4, mode, aes = compare(cells).rows
    assert mode.colour == aes.colour == compare(cells[:1]).rows[0].colour
    assert (rc4.status, [row.entries[0].shade for row in (rc4, aes)]) == ("broken", [0, 1])


def test_the_best_implementation_on_each_board(cell, compare):
    table = {"options": {"sbox": "table"}}
    cells = [
        cell(**table),
        cell(cycles=160, implementation="avr-fast"),
        cell(board="pxa255", cycles=320, **table),
        *(cell(board="pxa255", cycles=3200, implementation=n) for n in ("word32", "bitsliced", "arm-fast")),
    ]
    (row,) = compare(cells, best=True).rows
    assert [(entry.figures[0].value, entry.label) for entry in row.entries] == [
        (10, "avr-fast (so far)"),
        (20, "portable"),
    ]


def test_implementations_are_merged_unasked_only_in_a_crowd(cell, compare):
    cells = [cell(f"a{n}", implementation=name) for n in range(21) for name in ("portable", "fast")]
    views = [{}, {"best": False}, {"implementation": ["portable", "fast"]}, {"view": "heat"}]
    assert [compare(cells, **view).total for view in views] == [21, 42, 42, 42]
    assert compare(cells[:40]).total == 40


def test_setups_are_stacked_from_the_same_image_and_iv(cell, compare):
    linked = {"operations": ["key-setup", "iv-setup", "encrypt"]}

    def phase(algorithm, operation, cycles, **workload):
        return cell(algorithm, cycles, operation=operation, workload=workload, variant=linked)

    cells = [
        phase("rabbit", "key-setup", 1000, iv_bits=64),
        phase("rabbit", "iv-setup", 200, iv_bits=64),
        phase("rabbit", "iv-setup", 999, iv_bits=128),
        phase("rabbit", "encrypt", 30, bytes=128, iv_bits=64),
        phase("salsa20", "key-setup", 1),
        phase("salsa20", "encrypt", 1, bytes=128),
    ]
    comparison = compare(cells, view="setup", scale="log")
    assert [figure.value for figure in comparison.rows[0].entries[0].figures] == [1230, 1000, 200, 30]
    assert (shown(comparison)[1], comparison.axis.scale) == (["IV setup not run"], "linear")


def test_a_slow_setup_pays_off_and_both_leaders_are_kept(cell, compare):
    costs = {"hc-128": (50_000, 10), "rabbit": (1000, 100), "salsa20": (2000, 110)}
    cells = [
        cell(a, setup + each * n, length=n) for a, (setup, each) in costs.items() for n in (16, 128, 1024)
    ]
    comparison = compare(cells, view="length", limit=2)
    assert [(row.algorithm, row.x.value) for row in comparison.rows] == [
        (name, n) for name in ("hc-128", "rabbit") for n in (16, 128, 1024)
    ]
    assert comparison.findings == [
        "Best so far: Rabbit (128-bit, portable; no integrity) at 16 B and 128 B; "
        "HC-128 (128-bit, portable; no integrity) at 1,024 B."
    ]
    assert (comparison.shown, comparison.total, codes(comparison)) == (2, 3, ["missing-runs"])


def test_a_sweep_takes_the_option_that_varies_or_the_size(cell, compare):
    cells = [
        cell("dh", bits * window, length=None, key_bits=bits, options={"window": window, "limbs": 8})
        for bits in (512, 1024)
        for window in (10, 2)
    ]
    by_option = compare(cells, view="sweep")
    assert (by_option.view.x, [tick.text for tick in by_option.x_axis.ticks]) == ("window", ["2", "10"])
    assert (codes(by_option), by_option.findings) == (["key-sizes"], ["Best window: 2 for 2 of 2."])
    by_size = compare(cells, view="sweep", x="key_bits", option=["window=2"])
    assert (shown(by_size), by_size.x_axis.title, codes(by_size)) == ([[1024], [2048]], "Modulus bits", [])


def test_of_options_that_vary_alike_a_sweep_takes_the_first_by_name(cell, compare):
    cells = [cell("mine", options=dict.fromkeys("zyxwvutsrqponmlkjihgfedcba", value)) for value in (1, 2)]
    assert compare(cells, view="sweep").view.x == "a"


@pytest.mark.parametrize("metric", ["cycles", "throughput"])
def test_the_pareto_front(cell, compare, metric):
    points = {
        "a": (100, 900),
        "b": (200, 500),
        "twin": (200, 500),
        "c": (200, 600),
        "d": (300, 500),
        "e": (400, 1),
    }
    cells = [cell(name, cycles, ram_bytes=ram) for name, (ram, cycles) in points.items()]
    rows = compare(cells, view="pareto", metric=metric).rows
    assert {row.algorithm for row in rows if row.entries[0].front} == {"a", "b", "twin", "e"}


def test_slowdown_divides_the_clocks_out(cell, compare):
    cells = [cell(cycles=800), cell(board="pxa255", cycles=100), cell("lea"), cell(board="host")]
    cells += [cell("hight", 200), cell("hight", 100, "pxa255")]
    comparison = compare(cells, view="slowdown")
    assert shown(comparison) == [[2], [8], ["no figure on PXA255"]]
    assert shown(comparison, 1)[1] == [pytest.approx(8 * 25)]
    assert "takes 4\N{MULTIPLICATION SIGN} the cycles of PXA255" in comparison.findings[0]
    assert codes(comparison) == ["bases"]
    assert shown(compare(cells, view="slowdown", on="uno"))[0] == [1 / 8]


@pytest.mark.parametrize(
    ("values", "bins"),
    [
        ([7, 7], {"7": 2}),
        ([5, 7, 7], {"5": 1, "7": 2}),
        ([0, 1, 31], {"0\N{EN DASH}1": 2, "30\N{EN DASH}31": 1}),
    ],
)
def test_a_histogram_holds_every_sample(cell, compare, values, bins):
    one = cell()
    measurement = Measurement.model_construct(values=values, spread=Spread.model_construct(unit="cycles"))
    entry = compare([one], {one.key: measurement}, view="histogram").rows[0].entries[0]
    assert {one.text: one.count for one in entry.bins if one.count} == bins


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, []),
        ({"key_bits": 80}, ["key-sizes"]),
        ({"language": "assembly"}, ["languages"]),
        ({"compiler": "clang 14"}, ["compilers"]),
        ({"variant": {"optimisation": "2"}}, ["compilers"]),
        ({"length": 64}, ["lengths"]),
        ({"basis": "measured"}, ["bases"]),
        ({"ram_bytes": 32 * 1024}, []),
        ({"ram_bytes": 32 * 1024 + 1}, ["cache"]),
        ({"workload": {"bytes": 16, "scaled": "blocks"}}, ["scaled"]),
        ({"source": "ab" * 32}, []),
        ({"source": "ab" * 32, "check": "round-trip"}, ["unverified"]),
        ({"key_bits": 80, "outcome": "crashed"}, []),
    ],
)
def test_warnings(cell, compare, change, expected):
    assert codes(compare([cell(board="pxa255"), cell("rabbit", board="pxa255", **change)])) == expected


def test_a_scaled_figure_never_passes_for_a_full_one(cell, compare):
    quick, full = compare(
        [cell(), cell(cycles=16, workload={"bytes": 16, "scaled": "blocks"})], best=True
    ).rows
    assert (quick.marks, quick.entries[0].figures[0].text, full.marks) == (
        ["scaled"],
        "\N{ALMOST EQUAL TO}1",
        [],
    )


def missing(cells, **view):
    return [run.spec for run in missing_runs(arrange(View(**{"operation": "encrypt"} | view), cells))]


def test_missing_runs_are_those_that_could_fill_a_gap(cell):
    cells = [
        cell(),
        cell(implementation="avr-fast"),
        cell("lea", board="pxa255"),
        cell("lea", None, outcome="crashed"),
        cell("hight", None, "pxa255", 8, outcome="lab-fault"),
        cell("hight", length=8),
        cell("mine", source="ab" * 32),
    ]
    runs = missing(cells)
    assert [(run.variant.algorithm, run.variant.implementation, run.board) for run in runs] == [
        ("aes", "portable", "pxa255"),
        ("hight", "portable", "pxa255"),
    ]
    assert missing([cell(), cell(board="pxa255")], view="slowdown") == []
    assert runs[0].variant.operations == cells[0].variant.operations


def test_missing_lengths_options_and_algorithms(cell):
    (run,) = missing([cell("rc4", length=128)], view="length", bytes=[16, 128, 999])
    assert [task.workload["bytes"] for task in run.tasks if task.operation == "encrypt"] == [16, 999]

    runs = missing([], algorithm=["aes", "sha-1", "nothing"], board=["uno"], key_bits=[256], language=["c"])
    assert [(run.variant.algorithm, run.variant.key_bits) for run in runs] == [("aes", 256)]

    (first,) = missing(
        [], algorithm=["dh"], board=["host"], implementation=["portable"], operation="exponentiate"
    )
    task = first.tasks[-1]
    done = cell(
        "dh",
        board="host",
        key_bits=1024,
        options=first.variant.options,
        **dict(task),
        variant={"operations": first.variant.operations},
    )
    runs = missing([done], view="sweep", x="reduction", operation="exponentiate")
    reductions = {run.variant.options["reduction"] for run in runs}
    assert done.options["reduction"] == "montgomery"
    assert reductions & {"classical", "montgomery", "l1"} == {"classical", "l1"}


def test_the_filter_for_leaks_chooses_on_each_board(cell, compare):
    cells = [
        cell("aes", leak_kinds=[], limits=["not in place"]),
        cell("aes", board="pxa255", leak_kinds=["address"]),
        cell("lea", board="pxa255", leak_kinds=[]),
        cell("xtea"),
    ]
    aes, lea = compare(cells, view="table", sort="name", leaks=["none"]).rows
    assert [entry.gap for entry in aes.entries] == [None, "not run, or filtered out"]
    assert ("No leak found" in aes.entries[0].facts, "not in place" in aes.tags, lea.limits) == (
        True,
        True,
        [],
    )
    assert [row.algorithm for row in compare(cells, leaks=["not-assessed"]).rows] == ["xtea"]
    (leaking,) = compare(cells, leaks=["found"]).rows
    assert "Leaks through addresses" in leaking.entries[0].facts


def test_figures_closer_than_the_models_error_are_not_ranked_without_a_warning(cell, compare):
    def on(board, cycles):
        return compare([cell(board=board, cycles=1000), cell("lea", board=board, cycles=cycles)])

    close = on("nucleo-l4r5", 1090)
    assert [column.basis_text for column in close.columns] == ["modelled ±10%"]
    assert "AES and LEA are closer than the model's error of 10%" in close.warnings[0].text
    assert [codes(on(*case)) for case in [("nucleo-l4r5", 1101), ("zero", 1090), ("uno", 1001)]] == [
        codes(on("uno", 9))
    ] * 3
