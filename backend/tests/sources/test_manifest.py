"""Libraries as they are downloaded: cipherbed.toml, whole repositories, NaCl and PSA, and drafts."""

import tomllib

import pytest

from cipherbed.errors import InputError
from cipherbed.sources.archives import read_files
from cipherbed.sources.draft import draft
from cipherbed.sources.source import recognise, restore

HASH = """name = "Fine Lib"
version = 1.10
citation = "Its manual"
algorithm = "SHA-256"
headers = "sha_256.h"
context = "their_sha_256_ctx"

[calls]
init = "their_sha_256_init(ctx)"
update = "their_sha_256_update(ctx, in, length)"
final = "their_sha_256_final(ctx, out)"
"""
WHOLE = """static void whole(unsigned char *out, const unsigned char *in, size_t length)
    { their_sha_256_ctx c; their_sha_256_init(&c);
      their_sha_256_update(&c, in, length); their_sha_256_final(&c, out); }"""


@pytest.fixture
def library(foreign):
    return foreign("sha-256")


def tree_of(files):
    return read_files((name, text.encode()) for name, text in files.items())


def test_an_untouched_download_runs_with_a_manifest_beside_it(cli, saved, library):
    unneeded = {f"more/{n}.c": "#error not for this board" for n in range(500)}
    folder, beside = saved(library | unneeded), saved({"fine.toml": HASH}, "beside") / "fine.toml"
    done = cli(
        "bench", "--source", folder, "--manifest", beside, "--board", "uno", "--samples", "1", "--json"
    )
    (run,) = done.json["runs"]
    assert (run["algorithm"], run["check"], run["security"]["status"]) == ("sha-256", "reference", "sound")
    assert run["credit"] == {"name": "Fine Lib", "version": "1.10", "citation": "Its manual"}
    assert run["context_bytes"] == 32 + 4 + 1 + 64
    printed = cli(
        "bench", "--source", folder, "--manifest", beside, "--board", "uno", "--samples", "1"
    ).stdout
    assert printed.startswith("sha-256 Fine Lib 1.10 on uno")


def test_the_compiler_names_the_line_of_the_manifest(run, library):
    (report,) = run(library | {"cipherbed.toml": HASH.replace("in, length", "in, size")}, "host")
    assert report.reason.startswith("cipherbed.toml:10:")
    assert "size" in report.reason


def test_implementations_have_their_own_files_defines_and_limits(run, toy):
    files = toy("stream")
    code = files.pop("cb_toy.c")
    files |= {"a/one.c": code.replace("5 * ", "FACTOR * "), "a/two.c": code}
    files["cipherbed.toml"] = """limits.no_overlap = true
        implementations.first = { files = "a/one.c", defines = "FACTOR=5" }
        implementations.second = { files = "A\\\\t*.c", limits.one_context = true }"""
    first, second = run(files, "host")
    assert (first.implementation, first.outcome, first.limits) == ("first", "passed", ["not in place"])
    assert (second.implementation, second.limits) == (
        "second",
        ["not in place", "only one context at a time"],
    )


def test_one_algorithm_of_a_repository_is_chosen_by_its_name(sample):
    folders = {"crypto_hash/sha256/ref": "hash", "crypto_hash/other/ref": "hash", "crypto_aead/x/ref": "aead"}
    files = {
        f"repo/{top}/{name}": text for top, kind in folders.items() for name, text in sample(kind).items()
    }
    tree = tree_of(files | {"repo/crypto_aead/x/broken.rsp": "CT = 0"})
    with pytest.raises(InputError, match="holds 3 algorithms"):
        recognise(tree)
    source = recognise(tree, ["sha-256"])
    assert (source.implements, source.credit.name) == ("sha-256", "repo")
    assert {unit.rpartition("/")[0] for unit in source.units(source.programs["source"])} == {
        "crypto_hash/sha256/ref"
    }
    assert restore(source.archive(), source.name, source.digest).programs == source.programs
    assert recognise(tree, ["other"]).vectors == []
    with pytest.raises(InputError, match="The source has no sha-1, but"):
        recognise(tree, ["sha-1"])


def test_a_gate_file_with_its_name_is_no_manifest(source_of, toy):
    assert source_of(toy() | {"cipherbed.toml": 'version = 1\n[job]\nboards = "uno"'}).manifest is None


SAVINGS = {
    "crlf": HASH.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": HASH.encode("utf-16"),
    "no-break spaces": HASH.replace(" = ", "\xa0=\xa0").encode(),
}


@pytest.mark.parametrize("data", SAVINGS.values(), ids=SAVINGS)
def test_however_it_is_saved_it_is_the_same_manifest(data, source_of, library):
    assert (
        source_of(library | {"cipherbed.toml": data}).manifest
        == source_of(library | {"cipherbed.toml": HASH}).manifest
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("headers", "header", "Unknown key 'header'. Did you mean headers?"),
        ('"sha_256.h"', '"sha.h"', "the source has no header sha.h"),
        ("final =", "finish =", "Unknown call for a hash: 'finish'"),
        ("final =", "# final =", r"\[calls\] lacks final"),
        ("final =", "hash =", "`hash` takes a whole message, so it must be the only call"),
        ("context =", "# context =", "needs the type that holds the state"),
        ('"SHA-256"', '"mine"', "or give the `kind` of a new one"),
        ('"SHA-256"', '"mine"\nkind = "hash"', "It lacks digest_bytes"),
        ('"SHA-256"', '"rsa"', "a source cannot be one"),
        ("version", 'defines = "A B"\nversion', "is neither NAME nor NAME=VALUE"),
        ("version", 'defines = "-o/tmp/x"\nversion', "is neither NAME nor NAME=VALUE"),
        ("version", 'include = "../.."\nversion', "has no folder ../.."),
        ("version", 'files = "*.cpp"\nversion', r"no C, C\+\+ or assembly file is called"),
        ("version", "format = 2\nversion", "format"),
        ("[calls]", "[calls", "is not TOML"),
        ("version", "#" * 70_000 + "\nversion", "larger than the limit"),
    ],
    ids=range(16),
)
def test_a_bad_manifest_names_its_mistake(old, new, cause, source_of, library):
    with pytest.raises(InputError, match=cause):
        source_of(library | {"cipherbed.toml": HASH.replace(old, new)})


def test_an_aead_in_one_call_must_give_its_verdict(run, foreign):
    manifest = """algorithm = "chacha20-poly1305"
        headers = "chacha20_poly1305.h"
        context = "their_chacha20_poly1305_ctx"
        code = "#define F(name, ...) their_chacha20_poly1305_##name(ctx, __VA_ARGS__)"
        [calls]
        encrypt = "F(init, key, iv); F(aad, aad, aad_length); F(encrypt, out, in, length); F(tag, tag)"
        decrypt = '''F(init, key, iv); F(aad, aad, aad_length); F(decrypt, out, in, length);
            return F(verify, tag)'''
    """
    files = foreign("chacha20-poly1305")
    (report,) = run(files | {"cipherbed.toml": manifest}, "host", aad_bytes=[20])
    assert (report.outcome, report.check, report.context_bytes) == ("passed", "reference", 0)
    with pytest.raises(InputError, match="`decrypt` must `return` 0"):
        run(files | {"cipherbed.toml": manifest.replace("return", "")}, "host")


NACL = {
    "nacl.h": """#define crypto_hash_sha256_BYTES 32
        #define crypto_hash_sha256 crypto_hash_sha256_small
        int crypto_hash_sha256(unsigned char *, const unsigned char *, unsigned long long);""",
    "nacl.c": f"""#include "nacl.h"\n#include "sha_256.h"\n{WHOLE}
        int crypto_hash_sha256(unsigned char *h, const unsigned char *m, unsigned long long n) {{ whole(h, m,
        n); return 0; }}""",
}


def test_nacl_needs_no_manifest(run, library):
    (report,) = run(library | NACL, "host", "sha-256")
    assert (report.outcome, report.check) == ("passed", "reference")


def test_a_copy_of_nacl_among_the_tests_is_not_taken_for_the_library(source_of, library):
    with pytest.raises(InputError, match="none of the interfaces"):
        source_of(library | {f"tests/externals/{name}": text for name, text in NACL.items()})


def test_psa_imports_and_destroys_each_key(run, sample, library):
    files = library | {"include/psa/crypto.h": sample("psa")["crypto.h"], "src/psa.c": sample("psa")["psa.c"]}
    for algorithm in ("sha-256", "hmac-sha-256"):
        (report,) = run(
            files | {"cipherbed.toml": f'algorithm = "{algorithm}"'},
            "host",
            key_bits=[256] * ("hmac" in algorithm),
        )
        assert (report.algorithm, report.outcome, report.check) == (algorithm, "passed", "reference")


def test_new_drafts_a_manifest_that_runs(cli, saved, library):
    folder = saved(library | {"library.properties": "name=x\nversion=2.4.1\n"}, "fine-lib")
    assert cli("new", folder, "--adapter", "--algorithm", "sha256").returncode == 0
    done = cli("bench", "--source", folder, "--board", "host", "--samples", "1")
    assert done.stdout.startswith("sha-256 fine-lib 2.4.1 on host (measured): passed")
    assert "exists already" in cli("new", folder, "--adapter").stderr


def test_a_draft_knows_classes_and_calls_that_work_in_place():
    classes = """class Base { public: bool setKey(const uint8_t *key, size_t len); };
        class Fish128 : public Base { public: void encryptBlock(uint8_t *output, const uint8_t *input); };"""
    drafted = tomllib.loads(draft(tree_of({"Fish.h": classes, "a.cpp": ""}), "twofish", "block"))
    assert (drafted["context"], drafted["calls"]) == (
        "Fish128",
        {"key_setup": "ctx->setKey(key, key_bytes)", "encrypt": "ctx->encryptBlock(out, in)"},
    )
    plain = """void aes_init(struct aes *a, const uint8_t *key);
        void aes_set_iv(struct aes *a, const uint8_t *iv);
        void aes_ecb_encrypt(struct aes *a, uint8_t *buf);
        void aes_cbc_encrypt(struct aes *a, uint8_t *buf, size_t n);"""
    calls = tomllib.loads(draft(tree_of({"aes.h": plain, "a.c": ""}), "aes-cbc", None))["calls"]
    assert (calls["iv_setup"], calls["encrypt"]) == (
        "aes_set_iv(ctx, iv)",
        "aes_cbc_encrypt(ctx, data, length)",
    )
