"""Each interface on the boards, and each of the checks that a source can get."""

import json
import shutil
from hashlib import sha256

import pytest

from cipherbed.catalog.library import LIBRARY, load_catalog
from cipherbed.errors import InputError
from cipherbed.sources.algorithms import implementing
from cipherbed.sources.scaffold import scaffold_kinds
from cipherbed.sources.source import read_source

ONLY_AVR = "#ifndef __AVR__\n#error only for an AVR\n#endif\n"
DECLARED = """
void cb_toy_key_setup(cb_toy_ctx *ctx, const unsigned char key[16]);
void cb_toy_encrypt(cb_toy_ctx *ctx, unsigned char out[16], const unsigned char in[16]);"""


def outcomes(runs):
    return [(run.outcome, run.check or run.reason) for run in runs]


def operations(run):
    return list(dict.fromkeys(measurement.operation for measurement in run.measurements))


def changed(files, name, old, new):
    assert old in files[name]
    return files | {name: files[name].replace(old, new, 1)}


def test_the_librarys_own_folder_gives_the_librarys_figures(cli, measure):
    done = cli(
        "bench",
        "lea-128",
        "--source",
        LIBRARY / "block/lea",
        "--impl",
        "portable",
        "--board",
        "uno",
        "--json",
    )
    (brought,), (ours,) = done.json["runs"], measure("lea-128", "uno", implementations=["portable"])
    assert (done.returncode, brought["check"], brought["unverified"]) == (0, "reference", False)
    assert (brought["flash_bytes"], brought["ram_bytes"]) == (ours.flash_bytes, ours.ram_bytes)
    assert [m["cycles"] for m in brought["measurements"]] == [m.cycles for m in ours.measurements]


@pytest.mark.parametrize("folder", ["block/aes", "block/hight", "xof/shake128", "kem/ml-kem-512"])
def test_a_copy_of_a_library_folder_is_one_algorithm(folder):
    source = read_source(LIBRARY / folder)
    known = load_catalog().algorithms[source.name]
    assert implementing(source, known).manifest.implementations.keys() in (
        known.manifest.implementations.keys(),
        {"source"},
    )


def test_new_writes_what_runs_and_overwrites_nothing(cli, tmp_path):
    folder = tmp_path / "My Cipher"
    assert cli("new", folder).returncode == 0
    done = cli("bench", "--source", folder, "--board", "host", "--samples", "1")
    assert done.returncode == 0
    heading, security, warning, *_ = done.stdout.splitlines()
    assert heading == "my-cipher 128-bit source on host (measured): passed"
    assert (security.split(".")[0], warning.split(":")[0]) == ("security: unstudied", "unverified")
    assert "exists already" in cli("new", folder, "--kind", "hash").stderr


@pytest.mark.parametrize("kind", scaffold_kinds())
def test_every_scaffold_works(kind, toy, run):
    assert outcomes(run(toy(kind), "uno")) == [("passed", "own-host-build")]


def test_estream_is_split_only_as_its_rules_allow(sample, run):
    (report,) = run(sample("estream"), "uno", "salsa20", bytes=[0, 320, 333])
    assert outcomes([report]) == [("passed", "reference")]
    assert operations(report) == ["key-setup", "iv-setup", "encrypt", "decrypt", "packet"]
    assert {m.chunk_bytes for m in report.measurements} == {None, 160}


def test_one_shot_calls_report_whole_messages_each_in_the_room_it_needs(sample, run):
    short, long = run(sample("stream"), "uno", "salsa20", bytes=[0, 100, 1536])
    assert (short.check, operations(short), short.context_bytes) == ("reference", ["packet"], 0)
    assert (long.outcome, long.measurements[0].note) == ("passed", "in place, to fit the RAM")
    apart = changed(sample("stream"), "api.h", "#define", "#define CRYPTO_NOOVERLAP 1\n#define")
    (blamed,) = run(apart, "uno", "salsa20", bytes=[1536])
    assert blamed.outcome == "does-not-fit"
    assert (
        "it needs 0, the buffers for the message 3,072 (one call takes the whole message, and its"
        in blamed.reason
    )
    (digest,) = run(sample("hash"), "pxa255", "sha-256", bytes=[1000])
    assert (digest.check, operations(digest)) == ("reference", ["hash"])


def test_a_one_shot_aead_must_reject_forgeries(sample, run):
    (report,) = run(sample("aead"), "host", "ascon-aead128", bytes=[0, 300])
    assert (report.check, operations(report)) == ("reference", ["encrypt", "decrypt"])
    (gullible,) = run(changed(sample("aead"), "encrypt.c", "return -1", "return 0"), "host")
    assert "flipped, crypto_aead_decrypt accepts it" in gullible.reason


def test_felics_alone_under_a_mode_and_against_its_vector(sample, run):
    files = sample("felics")
    assert outcomes(run(files, "uno host")) == [("passed", "vectors")] * 2
    assert outcomes(run(files, "pxa255", "speck-64-cbc")) == [("passed", "reference")]
    (wrong,) = run(changed(files, "test_vectors.c", "0x8B", "0x8A"), "uno")
    assert wrong.reason.startswith("the ciphertext of case 1 of test_vectors.c is wrong from byte 0")


def test_what_is_right_on_the_host_but_wrong_with_a_16_bit_int_fails_on_the_uno(toy, run):
    files = changed(toy("hash"), "cb_toy.c", "(last >> 3)", "(last * 1000u >> 12)")
    host, uno = run(files, "host uno")
    assert (host.outcome, host.unverified) == ("passed", True)
    assert (uno.outcome, uno.measurements) == ("wrong-output", [])
    assert "(compared with its own host build)" in uno.reason


def test_code_for_one_board_gets_round_trips(toy, run):
    files = changed(toy("aead"), "cb_toy.c", "#include", ONLY_AVR + "#include")
    (report,) = run(files, "uno", bytes=[0, 200])
    assert (report.check, report.unverified) == ("round-trip", True)
    (broken,) = run(changed(files, "cb_toy.c", "*out++ = byte ^", "*out++ = ~byte ^"), "uno")
    assert "the plaintext of random input 1 after a round trip is wrong" in broken.reason


def test_a_hash_for_one_board_must_at_least_repeat_itself(toy, run):
    restless = changed(
        toy("hash"), "cb_toy.c", "const uint8_t zeros[16] = {0};", "static uint8_t zeros[16]; ++*zeros;"
    )
    (report,) = run(changed(restless, "cb_toy.c", "#include", ONLY_AVR + "#include"), "uno")
    assert "is different when the call is repeated" in report.reason


def test_one_wrong_vector_among_many_is_found(sample, run):
    cases = [{"input": bytes(n).hex(), "output": sha256(bytes(n)).hexdigest()} for n in range(100)]
    assert outcomes(run(sample("hash") | {"v.json": json.dumps({"cases": cases})}, "host")) == [
        ("passed", "vectors")
    ]
    cases[50]["output"] = cases[0]["output"]
    (report,) = run(sample("hash") | {"v.json": json.dumps({"cases": cases})}, "host")
    assert "the digest of case 51 of v.json is wrong" in report.reason
    with pytest.raises(InputError, match=r"In v\.txt, case 1 has a digest or tag of 1 bytes, not 32"):
        run(sample("hash") | {"v.txt": "Msg = 00\nMD = 11"}, "host")


def test_untidy_files_change_no_figure(toy, run):
    files = toy()
    untidy = {
        "src dir/my cipher.C": "/* \xa9 M\xfcller */\r\n".encode("latin-1")
        + files["cb_toy.c"].replace('"cb_toy.h"', '"..\\Include\\CB_Toy.h"').encode()
        + b"int main(void) { int unused; return puts(0); }",
        "include/cb_toy.h": files["cb_toy.h"],
        "demo.c": "#include <windows.h>\nint main() { }",
        "msp430.s": "rlc r15",
        "Makefile": "all:\n\tfalse",
    }
    (clean,), (messy,) = run(files, "uno"), run(untidy, "uno")
    assert messy.model_dump(exclude={"source", "build"}) == clean.model_dump(exclude={"source", "build"})


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda code: {"cb_toy.c": "\n\nint oops = ;\n" + code}, "cb_toy.c:3:12: error: expected expression"),
        (lambda code: {"copy.c": code}, "cb_toy.c and copy.c both define cb_toy_"),
        (
            lambda code: {
                "cb_toy.c": code.replace("ctx->place = 0", "ctx->place = help()"),
                "h.c": "int help() { ?",
            },
            "h.c:1:14: error",
        ),
        (
            lambda code: {"cb_toy.h": "typedef struct { int a; }\ncb_toy_ctx\n" + DECLARED},
            "cb_toy.h:4:1: error",
        ),
    ],
)
def test_a_failed_build_says_where(change, reason, toy, run):
    (report,) = run(toy() | change(toy()["cb_toy.c"]), "uno")
    assert report.outcome == "build-failed"
    assert report.reason.startswith(reason)


def test_an_adapter_around_an_arduino_class(run):
    files = {
        "cipherbed.toml": """kind = "block"
            sizes = { key_bits = 128, block_bytes = 16 }
            headers = "yours.h"
            context = "YourClass"
            language = "c++"
            calls.key_setup = "ctx->setKey(key, key_bytes)"
            calls.encrypt = "ctx->encryptBlock(out, in)"
            calls.decrypt = 'ctx->decryptBlock(out, in)'"""
    }
    files["lib/yours.h"] = """#include <Arduino.h>
        template <class T> T twice(T x) { printf("%d", x); return 2 * x; }
        struct Base { virtual ~Base() {} virtual void setKey(const byte *, size_t) = 0; };
        struct YourClass : Base {
            byte key[16];
            void setKey(const byte *, size_t);
            void encryptBlock(byte *, const byte *);
            void decryptBlock(byte *out, const byte *in) { encryptBlock(out, in); }
        };"""
    files["other/yours.cpp"] = """#include <yours.h>
        static const byte table[2] PROGMEM = {7, 9};
        static struct Global { volatile byte mask; Global() { mask = 0x55; } } global;
        void YourClass::setKey(const byte *from, size_t length) { memcpy(key, from, length); }
        void YourClass::encryptBlock(byte *out, const byte *in) {
            for (byte i = 0; i < 16; i++)
                out[i] = in[i] ^ key[i] ^ global.mask ^ pgm_read_byte(table + bitRead(i, 0));
        }"""
    boards = "uno pxa255" if shutil.which("arm-linux-gnueabi-g++") else "uno"
    reports = run(files, boards)
    assert set(outcomes(reports)) == {("passed", "own-host-build")}
    assert [report.context_bytes for report in reports] == [18, 20][: len(reports)]
    (large,) = run(changed(files, "lib/yours.h", "byte key[16];", "byte key[16]; long more[70];"), "uno")
    assert (large.check, large.context_bytes) == ("own-host-build", 298)


def test_levels_and_registered_compilers_are_swept(toy, run, tmp_path, monkeypatch):
    wrapper = tmp_path / "tools" / "bin" / "avr-cc"
    wrapper.parent.mkdir(parents=True)
    wrapper.write_text('#!/bin/sh\nexec avr-gcc "$@" -O0\n')
    wrapper.chmod(0o755)
    (tmp_path / "compilers.toml").write_text(f'[lazy]\navr = "{wrapper}"')
    monkeypatch.setenv("CIPHERBED_COMPILERS", str(tmp_path / "compilers.toml"))
    runs = run(toy(), "uno", compilers=["gcc"], optimisations=["-O0", "s"]) + run(
        toy(), "uno", compilers=["lazy"]
    )
    flash = {(one.compiler, one.optimisation): one.flash_bytes for one in runs if one.outcome == "passed"}
    assert flash["gcc", "s"] < flash["gcc", "0"] == flash["lazy", "s"]
    for choices in ({"compilers": ["/bin/sh"]}, {"optimisations": ["2 -fplugin=x"]}):
        with pytest.raises(InputError, match="Unknown"):
            run(toy(), "uno", **choices)


@pytest.mark.skipif(not shutil.which("clang"), reason="clang is not installed")
def test_clang(toy, run):
    (report,) = run(toy(), "pxa255", compilers=["clang"])
    assert report.outcome == "passed"
    assert "clang" in report.build.compiler
