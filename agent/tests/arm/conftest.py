"""Images of hand-written entries for the ARM platform."""

import subprocess

import pytest

from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Buffer, Image
from cipherbed_agent.families.xscale import EmulatedXscaleBoard
from cipherbed_agent.paths import FIRMWARE

ARM = FIRMWARE / "families/xscale/platform"
COMPILER = [
    *("arm-linux-gnueabi-gcc", "-O2", "-mcpu=xscale", "-marm", "-ffreestanding", "-fno-pie", "-std=gnu99"),
    *("-fno-stack-protector", "-ffunction-sections", "-fdata-sections", "-Wall", "-Wextra", "-Werror"),
    *(f"-I{FIRMWARE / 'harness'}", f"-I{FIRMWARE / 'lib'}", f"-isystem{ARM / 'include'}"),
]
LINK = [
    "-static",
    "-no-pie",
    "-nostdlib",
    "-Wl,--gc-sections,--build-id=none,-z,noexecstack,-z,max-page-size=4096",
]
TABLES = """
#include "harness.h"
#include <string.h>
uint8_t data[256] __attribute__((aligned(32)));
void cb_empty_entry(void) {}
const cb_buffer cb_buffers[] = {{data, sizeof data, true}};
const uint8_t cb_buffer_count = 1, cb_build_id[8] = {0};
const bool cb_repeatable = true;
"""


@pytest.fixture(scope="session")
def make_image(tmp_path_factory):
    """Entries are given by name, as assembly that `bx lr` will follow, or as a C body in braces."""
    shared = tmp_path_factory.mktemp("arm")
    sources = [FIRMWARE / "harness/harness.c", FIRMWARE / "harness/batch.c", *ARM.rglob("*.[cS]")]
    subprocess.run([*COMPILER, "-c", *sources], cwd=shared, check=True)

    def make(entries):
        folder = tmp_path_factory.mktemp("image")
        c, assembly = [TABLES], [".syntax unified", ".text"]
        for name, body in entries.items():
            c.append(f"void {name}(void){body if body.startswith('{') else ';'}")
            if not body.startswith("{"):
                assembly.append(f".global {name}; .type {name}, %function; {name}: {body}; bx lr; .ltorg")
        c.append(f"const cb_entry cb_entries[] = {{{', '.join(entries)}}};")
        c.append(f"const uint8_t cb_entry_count = {len(entries)};")
        (folder / "a.c").write_text("\n".join(c) + "\n")
        (folder / "b.s").write_text("\n".join(assembly) + "\n")
        objects = sorted(shared.glob("*.o"))
        subprocess.run([*COMPILER, *LINK, "a.c", "b.s", *objects, "-lgcc"], cwd=folder, check=True)
        return Image(
            board_type="pxa255",
            format="elf",
            data=(folder / "a.out").read_bytes(),
            build_id="00" * 8,
            entries=list(entries),
            buffers=[Buffer(name="data", size=256)],
        )

    return make


@pytest.fixture
def board():
    with EmulatedXscaleBoard(board_types()["pxa255"]) as opened:
        yield opened
