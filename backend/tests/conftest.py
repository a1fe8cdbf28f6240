import json
import subprocess
import sys
from pathlib import Path

import pytest

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.matrix import expand
from cipherbed.bench.request import Selection

SHARED = Path(__file__).parents[3] / "shared"


@pytest.fixture(autouse=True)
def state_folder(tmp_path_factory, monkeypatch):
    """Boards' backups must not land in the home folder of whoever runs the tests."""
    folder = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("XDG_STATE_HOME", str(folder))
    return folder / "cipherbed"


@pytest.fixture(scope="session")
def shared():
    """Test vectors and the papers' figures, which are not ours to ship."""
    if not SHARED.is_dir():
        pytest.skip("there is no ../shared beside the checkout")
    return SHARED


@pytest.fixture(scope="session")
def measure():
    """`cipherbed bench` in this process: measure("aes", "uno", key_bits=[128]) gives the run reports."""

    def run(algorithm, board, **choices):
        with LocalBoards([board], Wiring()) as local_boards:
            return [
                local_boards.bench(s)
                for s in expand(Selection(algorithms=[algorithm], boards=[board], **choices))
            ]

    return run


@pytest.fixture(scope="session")
def cli():
    """The installed command. With --json, `.json` is its parsed output."""

    def run(*arguments, **options):
        command = [Path(sys.executable).with_name("cipherbed"), *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False, **options)
        assert "Traceback" not in done.stderr, done.stderr
        done.json = json.loads(done.stdout) if "--json" in arguments and done.stdout else None
        return done

    return run


@pytest.fixture(scope="session")
def toy_source():
    """Writes a user's block cipher into a folder. Its encryption wastes `delay` instructions."""

    def write(folder, delay=0):
        folder.mkdir(exist_ok=True)
        (folder / "cb_toy.h").write_text(
            "#include <stdint.h>\n"
            "#define CB_TOY_KEY_BITS 128\n"
            "#define CB_TOY_BLOCK_BYTES 16\n"
            "typedef struct { uint8_t key[16]; } cb_toy_ctx;\n"
            "void cb_toy_key_setup(cb_toy_ctx *ctx, const uint8_t *key);\n"
            "void cb_toy_encrypt(cb_toy_ctx *ctx, uint8_t *out, const uint8_t *in);\n"
            "void cb_toy_decrypt(cb_toy_ctx *ctx, uint8_t *out, const uint8_t *in);\n"
        )
        each, waste = "for (uint8_t i = 0; i < 16; i++)", '__asm__ volatile("nop");' * delay
        (folder / "cb_toy.c").write_text(
            '#include "cb_toy.h"\n'
            f"void cb_toy_key_setup(cb_toy_ctx *ctx, const uint8_t *key) {{ {each} ctx->key[i] = key[i]; }}\n"
            "void cb_toy_encrypt(cb_toy_ctx *ctx, uint8_t *out, const uint8_t *in)\n"
            f"{{ {each} out[i] = in[i] + ctx->key[i]; {waste} }}\n"
            "void cb_toy_decrypt(cb_toy_ctx *ctx, uint8_t *out, const uint8_t *in)\n"
            f"{{ {each} out[i] = in[i] - ctx->key[i]; }}\n"
        )
        return folder

    return write


@pytest.fixture(scope="session")
def require_pinned_compiler():
    """Call it with a run, before holding cycles that come partly from compiled C to a ceiling."""
    pinned = {"avr": " 5.4.", "arm-linux-gnueabi": " 12.", "arm-none-eabi": " 12."}

    def require(run):
        if pinned[run.build.target] not in run.build.compiler:
            pytest.skip(f"these ceilings are for Debian 12's compilers, not {run.build.compiler}")

    return require
