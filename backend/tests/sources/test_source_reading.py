"""Folders and archives as people make them, what is recognised in them, and what is refused."""

import gzip
import io
import os
import tarfile
import zipfile

import pytest

from cipherbed.bench.matrix import expand
from cipherbed.bench.request import Selection
from cipherbed.errors import InputError
from cipherbed.sources.archives import read_archive, read_path
from cipherbed.sources.source import read_source, recognise, restore
from cipherbed.sources.tree import MAX_ARCHIVE_BYTES, MAX_ENTRIES, MAX_FILES, MAX_UNPACKED_BYTES


def zipped(files, links=None, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
        for name, target in (links or {}).items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o120777 << 16
            archive.writestr(entry, target)
    return packed.getvalue()


def tarred(files, links=None, link_type=tarfile.SYMTYPE):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in files.items():
            entry, data = tarfile.TarInfo(name), data if isinstance(data, bytes) else data.encode()
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
        for name, target in (links or {}).items():
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = link_type, target
            archive.addfile(entry)
    return gzip.compress(packed.getvalue(), 1)


def under(top, files, change=lambda text: text):
    return {top + name: change(text) for name, text in files.items()}


CLUTTER = {"__MACOSX/a/._cb_toy.c": b"\0\5", "a/.git/HEAD": "x", "a/.DS_Store": "", "a/paper.pdf": "%PDF"}
SAVINGS = {
    "zip": zipped,
    "tar.gz": lambda files: tarred(under("./", files)),
    "wrapped": lambda files: zipped(under("my cipher (1)/v2/", files)),
    "clutter": lambda files: zipped(under("a/", files) | CLUTTER),
    "backslashes": lambda files: zipped(under("a\\b\\", files)),
    "crlf": lambda files: zipped(under("", files, lambda text: text.replace("\n", "\r\n"))),
    "bom": lambda files: zipped(under("", files, lambda text: text.encode("utf-8-sig"))),
    "utf-16": lambda files: zipped(under("", files, lambda text: text.encode("utf-16"))),
}


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_however_it_is_saved_it_is_the_same_source(save, toy, saved):
    assert recognise(read_archive("x", save(toy()))).digest == read_source(saved(toy())).digest


def test_the_digest_follows_the_code_and_survives_packing(toy, source_of):
    source = source_of(toy())
    assert source_of(toy() | {"cb_toy.c": toy()["cb_toy.c"] + "\n"}).digest != source.digest
    assert recognise(read_archive("x", source.archive())).digest == source.digest
    assert restore(source.archive(), source.name, source.digest).programs == source.programs


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_links_within_the_source_are_followed(pack):
    links = {"ref/api.h": "../shared/api.h", "opt": "ref", "loop": ".", "dangling": "nowhere"}
    files = read_archive("x", pack({"shared/api.h": "1", "ref/a.c": "2"}, links)).files
    assert files == {
        "opt/a.c": b"2",
        "opt/api.h": b"1",
        "ref/a.c": b"2",
        "ref/api.h": b"1",
        "shared/api.h": b"1",
    }


def test_links_in_a_folder_and_hard_links(saved, tmp_path):
    folder = saved({"a/x.h": "1", "b.c": ""})
    (folder / "y.h").symlink_to(folder / "a" / "x.h")
    os.mkfifo(folder / "pipe.c")
    assert read_path(folder).files == {"a/x.h": b"1", "b.c": b"", "y.h": b"1"}
    assert read_archive("x", tarred({"a/x": "1"}, {"b/y": "a/x"}, tarfile.LNKTYPE)).files["b/y"] == b"1"
    (folder / "z.h").symlink_to(tmp_path / "secret")
    with pytest.raises(InputError, match=r"The link z\.h leaves the source"):
        read_path(folder)


def test_a_supercop_folder_brings_the_files_of_its_siblings(saved, sample):
    top = saved(under("crypto_hash/one/ref/", sample("hash")) | {"notes/secret.h": "1"})
    folder = top / "crypto_hash" / "two" / "opt"
    folder.mkdir(parents=True)
    for name in sample("hash"):
        (folder / name).symlink_to(f"../../one/ref/{name}")
    assert read_path(folder).files == read_path(top / "crypto_hash/one/ref").files
    (folder / "secret.h").symlink_to("../../../notes/secret.h")
    with pytest.raises(InputError, match=r"The link secret\.h leaves the source"):
        read_path(folder)


BAD = {
    "path '../x.c' leaves": lambda: zipped({"../x.c": ""}),
    "path '/x.c' leaves": lambda: tarred({"/x.c": ""}),
    "link a/x.h leaves": lambda: tarred({"y.c": ""}, {"a/x.h": "../../x.h"}),
    "link x.h leaves": lambda: zipped({"y.c": ""}, {"x.h": "/x.h"}),
    "link b/y leaves": lambda: tarred({"y.c": ""}, {"b/y": "../x"}, tarfile.LNKTYPE),
    "form a loop": lambda: tarred({"y.c": ""}, {"a": "b", "b": "a"}),
    "both as a file and as a folder": lambda: zipped({"a": "", "a/b.c": ""}),
    "twice, with different contents": lambda: tarred({"a.c": "1", "./a.c": "2"}),
    "larger than the limit of 64 MB": lambda: b"PK\3\4" + bytes(MAX_ARCHIVE_BYTES),
    "Unpacked, the source is larger": lambda: zipped({"a.c": bytes(MAX_UNPACKED_BYTES + 1)}),
    "larger than the limit of 128 MB": lambda: gzip.compress(bytes(16 << 20), 1) * 60,
    "limit of 20,000 files": lambda: zipped({f"{n}.c": "" for n in range(MAX_FILES + 1)}, method=0),
    "50,000 entries": lambda: zipped({f".git/{n}": "" for n in range(MAX_ENTRIES + 1)}, method=0),
    "not compressed with Deflate": lambda: zipped({"a.c": ""}, method=zipfile.ZIP_BZIP2),
    "damaged or cut short": lambda: tarred({"a.c": "1" * 999})[:-30],
    "x is damaged": lambda: zipped({"a.c": ""})[:-10],
    "not a zip or a tar.gz": lambda: b"Rar!",
    "has no files": lambda: zipped({}),
    "give each archive by itself": lambda: zipped(
        {"a.zip": zipped({"a.c": ""}), "b.zip": zipped({"b.c": ""})}
    ),
    "no C, C\\+\\+ or assembly": lambda: zipped({"README": ""}),
    "none of the interfaces": lambda: zipped({"a.c": "int main(void) { return 0; }"}),
    "no api.h": lambda: zipped({"a.c": "int crypto_hash(void) { return 0; }"}),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(InputError, match=cause):
        recognise(read_archive("x", BAD[cause]()))


def test_sizes_are_read_as_the_preprocessor_would(sample, source_of):
    api = """/* #define CRYPTO_BYTES 1 */
        #include "sizes.h"
        #if defined(SHORT) || WORDS < 8
        #define CRYPTO_BYTES 2
        #elif !defined OTHER
        # define CRYPTO_BYTES \\
            ((unsigned)TWICE(WORDS) << 1u) // bytes
        #else
        #define CRYPTO_BYTES 3
        #endif"""
    files = sample("hash") | {"api.h": api, "sizes.h": "#define WORDS 010\n#define TWICE(n) (0x2 * (n))"}
    assert source_of(files).programs["source"].shape.tag_bytes == 32


def test_a_macro_bomb_among_the_sizes_is_not_expanded(sample, source_of):
    bomb = "".join(f"#define B{n + 1} {' + '.join([f'B{n}'] * 10)}\n" for n in range(12))
    api = f"#define B0 1\n{bomb}#define CRYPTO_KEYBYTES B12\n#define CRYPTO_NONCEBYTES 8"
    with pytest.raises(InputError, match="should define CRYPTO_KEYBYTES as a number"):
        source_of(sample("stream") | {"api.h": api})


def test_folders_name_implementations_and_tell_algorithms_apart(sample, source_of):
    ref, fast = (under(f"crypto_hash/Fine/{name}/", sample("hash")) for name in ("ref", "avr/fast"))
    source = source_of(ref | fast | {"crypto_hash/Fine/avr/fast/architectures": "avr\n"})
    specs = expand(Selection(source=source.digest, boards=["uno", "host"]), source)
    assert [(s.label, s.board) for s in specs] == [
        ("fine avr-fast", "uno"),
        ("fine ref", "uno"),
        ("fine ref", "host"),
    ]
    with pytest.raises(InputError, match="holds 2 algorithms: fine in Fine/ref, other in other/ref"):
        source_of(ref | under("crypto_hash/other/ref/", sample("hash")))


@pytest.mark.parametrize(
    ("name", "algorithm", "cause"),
    [
        ("hash", "aes", "The source is a hash, but aes is a block cipher"),
        ("hash", "sha-1", "digests have 32 bytes, but sha-1's have 20"),
        ("felics", "aes", "blocks have 8 bytes, but aes's have 16"),
        ("stream", "trivium", "keys have 128 bits, but trivium's have 80"),
        ("stream", "grain-128", "IVs have 64 bits, but grain-128's have 96"),
        ("stream", "rsa", "a source cannot be one"),
        ("stream", "all", "Name the algorithm"),
    ],
)
def test_a_source_that_cannot_be_the_algorithm_says_why(name, algorithm, cause, sample, run):
    with pytest.raises(InputError, match=cause):
        run(sample(name), "uno", algorithm)
