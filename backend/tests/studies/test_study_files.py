import pytest

from cipherbed.errors import InputError
from cipherbed.studies.files import MAX_STUDY_BYTES, parse_study, read_text


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("version = 1", "", "needs `version = 2`"),
        ("version = 1", "version = 3", "has version 3"),
        ("version = 1", 'version = 1\nsources.mine.path = "."', "has `sources`, so it needs `version = 2`"),
        ("[[quick]]", "[[quick]", "is not TOML"),
        ("samples = 2", "sample = 2", "key in quick #1: 'sample'. Did you mean samples?"),
        ("over.algorithm", "over.algoritm", "checks #1 over: 'algoritm'. Did you mean algorithm?"),
        ('["hight", "xtea"]', '["hight", "xtae"]', "quick #1: Unknown algorithm 'xtae'"),
        ('["hight", "xtea"]', '"hight"', "Table 1, 'XTEA', 'Encryption': no job runs xtea on uno"),
        ('board = "uno"', 'board = "due"', "Unknown board"),
        ("[400.0, 2900]", "[400.0, 2,900]", "has 3 values for 2 columns"),
        ("[400.0, 2900]", '[400.0, "2,900"]', "rows #1 values #2"),
        ("[400.0, 2900]", "[nan, 2900]", "finite"),
        ("[400.0, 2900]", "[1e999999, 2900]", "rows #1 values #1"),
        ("[400.0, 2900]", "[-4, 2900]", "rows #1 values #1"),
        ('"encrypt", metric = "us"', '"sign", metric = "us"', "no job has the operation 'sign'"),
        ('"encrypt", metric = "us"', '"encrypt"', "needs a `metric`"),
        ('"encrypt", metric = "us"', '"key-setup", metric = "us/byte"', "no bytes to divide by"),
        ("show_best = true", 'options.speed = "high"', "Unknown option 'speed'"),
        ("show_best = true", 'implementation = "gmp"', "no job has the implementation 'gmp'"),
        ("show_best = true", "workload.bytes = 9", "no job has the bytes 9"),
        ("show_best = true", 'platform = "vax"', "Unknown platform 'vax'"),
        (", below = 1", "", "needs `above`, `below` or `outcome`"),
        ("below = 1", "below = 1, above = 2", "nothing is both"),
        ("below = 1", 'below = "1 or True"', "checks #1 below"),
        ("below = 1", 'below = 1, over.metric = "ms"', "one `metric`"),
        ('title = "One block"', 'title = "One\\u001b[2Jblock"', "tables #1 title"),
    ],
)
def test_a_mistake_is_named(example, old, new, complaint):
    assert old in example
    with pytest.raises(InputError) as error:
        parse_study("mine.toml", example.replace(old, new, 1))
    assert str(error.value).startswith("mine.toml")
    assert complaint in str(error.value)


def test_a_figure_that_could_be_several_cells_is_refused(example):
    text = example.replace('"hight"', '"hight-cbc"').replace("samples = 2", "bytes = [8, 16]")
    with pytest.raises(InputError, match=r"needs `workload.bytes`: 8, 16"):
        parse_study("mine.toml", text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_is_the_same(example, tmp_path, encoding):
    path = tmp_path / "mine.toml"
    path.write_bytes(example.replace("\n", "\r\n").replace(" = ", "\N{NO-BREAK SPACE}= ").encode(encoding))
    assert parse_study("mine", read_text(path)).file == parse_study("mine", example).file


def test_limits(example, tmp_path):
    path = tmp_path / "mine.toml"
    with pytest.raises(InputError, match="Cannot read"):
        read_text(path)
    path.write_text(example + "#" * MAX_STUDY_BYTES)
    with pytest.raises(InputError, match="larger than the limit"):
        read_text(path)
    job = f'[[full]]\nalgorithms = "aes-ctr"\nboards = "all"\nbytes = {list(range(40))}\n'
    with pytest.raises(InputError, match="full jobs have more than 2,500 measurements"):
        parse_study("mine.toml", example + job * 100)
