import pytest

from cipherbed.cli.matrix_options import numbers, option_values
from cipherbed.errors import InputError


@pytest.mark.parametrize("text", ["1,500", "16,384", "65,536", "8,192", "10,240", "64,1,500", "64, 1,500"])
def test_a_comma_that_may_separate_thousands_is_refused(text):
    with pytest.raises(InputError, match="one number or two"):
        numbers("--bytes", [text], 65_536)


@pytest.mark.parametrize(
    ("values", "meant"),
    [
        (["1500"], [1500]),
        (["1, 500"], [1, 500]),
        (["1", "500"], [1, 500]),
        (["64,256"], [64, 256]),
        (["100,200"], [100, 200]),
        (["16,64,100"], [16, 64, 100]),
        (["0,16,128,4K"], [0, 16, 128, 4096]),
    ],
)
def test_a_clear_list_is_read(values, meant):
    assert numbers("--bytes", values, 65_536) == meant


def test_sizes_in_bits_and_workloads_follow_the_same_rule():
    assert numbers("--key-bits", ["56,112", "128,192,256"]) == [56, 112, 128, 192, 256]
    assert option_values(["q=160,256"], "--workload") == {"q": ["160", "256"]}
    with pytest.raises(InputError, match="Write 1536 for one"):
        numbers("--key-bits", ["1,536"])
    with pytest.raises(InputError, match="write 2,048 as 2048"):
        option_values(["q=2,048"], "--workload")


def test_the_command_measures_nothing_for_an_ambiguous_length(cli):
    done = cli("bench", "aes-ctr", "--board", "uno", "--bytes", "1,500")
    assert (done.returncode, "Write 1500 for one" in done.stderr) == (2, True), done.stderr
