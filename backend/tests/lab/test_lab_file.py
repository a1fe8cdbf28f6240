import pytest

from cipherbed_agent.lab.file import BadLab, parse_lab, read_lab, with_settings

CLEAN = """\
format = 1
url = "https://testbed.example.org"  # Zürich
token = "secret-token"
ca_file = "ca.pem"

[boards.mote]
type = "micaz"
device = "/dev/ttyUSB0"
"""


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace(" ", "\xa0").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        CLEAN.replace('"micaz"', '" MicaZ"').replace(".org", ".org/").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path, data):
    (path := tmp_path / "lab.toml").write_bytes(data)
    assert read_lab(path) == parse_lab(CLEAN, path)
    assert read_lab(path).ca_file == str(tmp_path / "ca.pem")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("format = 1", "", "must begin with the line: format = 1"),
        ("format = 1", "format = 2", "has format 2"),
        ("type =", "typ =", "boards.mote.typ is not a setting; valid here: type, device"),
        ('"micaz"', '"due"', "unknown type 'due'"),
        ('"micaz"', "\u201cmicaz\u201d", "line 7.*quotes must be straight"),
        ("https://", "", "url: should be like"),
        ("secret-token", "secret token", "token: is empty, or has characters"),
        ("[boards.mote]", "[[boards]]", r"as \[boards.NAME\]"),
        ("[boards.mote]", '[boards."a/b"]', "the name 'a/b'"),
        ("type =", "unsandboxed = true\ntype =", "only the local commands"),
        (
            "[boards",
            '[boards.b]\ntype = "uno"\ndevice = "/dev/../dev/ttyUSB0"\n[boards',
            "b and mote both have",
        ),
        ("[boards", '[boards.Mote]\ntype = "uno"\n[boards', "both have the name mote"),
    ],
)
def test_a_mistake_is_named_and_the_token_is_not(tmp_path, old, new, words):
    with pytest.raises(BadLab, match=words) as refusal:
        parse_lab(CLEAN.replace(old, new), tmp_path / "lab.toml")
    assert "secret" not in str(refusal.value)


def test_a_new_token_leaves_the_rest_as_it_was(tmp_path):
    assert with_settings(CLEAN, {"token": "new"}) == CLEAN.replace("secret-token", "new")
    odd = 'a"\\1\n[x'
    assert parse_lab(with_settings(CLEAN, {"ca_file": odd}), tmp_path / "l").ca_file == str(tmp_path / odd)
