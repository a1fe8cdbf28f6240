"""The files that make a computer serve its lab from every boot."""

import json
from collections.abc import Sequence

from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.driver import driver_of
from cipherbed_agent.lab.detect import usb_ids


def systemd_unit(command: Sequence[str], user: str) -> str:
    quoted = (json.dumps(word, ensure_ascii=False).replace("%", "%%").replace("$", "$$") for word in command)
    return f"""\
# /etc/systemd/system/cipherbed-agent.service
[Unit]
Description=Cipherbed lab agent
Wants=network-online.target
After=network-online.target
StartLimitIntervalSec=0

[Service]
ExecStart={" ".join(quoted)}
User={user}
SupplementaryGroups=dialout
Restart=always
RestartSec=10
# Status 2 is a mistake in the lab's file.
RestartPreventExitStatus=2
# The agent stops its workers itself, so that they give their runs back.
KillMode=mixed
PrivateTmp=yes
# Not RestrictNamespaces or ProtectKernelTunables: the sandbox needs both left alone.
ProtectSystem=full

[Install]
WantedBy=multi-user.target
"""


def udev_rules() -> str:
    lines = [
        "# /etc/udev/rules.d/70-cipherbed.rules",
        "# The group dialout may use the boards' adapters, and ModemManager must not talk to them.",
    ]
    for vendor, product in (usb_id.split(":") for usb_id in usb_ids()):
        match = f'SUBSYSTEM=="tty", ATTRS{{idVendor}}=="{vendor}", ATTRS{{idProduct}}=="{product}"'
        lines.append(f'{match}, GROUP="dialout", MODE="0660", ENV{{ID_MM_DEVICE_IGNORE}}="1"')
    programmers = {
        usb_id: name
        for board in board_types().values()
        for usb_id, name in driver_of(board.family).usb_programmers(board).items()
    }
    for usb_id, name in programmers.items():
        vendor, product = usb_id.split(":")
        # OpenOCD may open a CMSIS-DAP probe as a HID device.
        match = f'SUBSYSTEM=="usb|hidraw", ATTRS{{idVendor}}=="{vendor}", ATTRS{{idProduct}}=="{product}"'
        lines += [f"# {name}", f'{match}, GROUP="dialout", MODE="0660"']
    lines += [
        "# An FTDI adapter would hold each of a board's answers for up to 16 ms.",
        "# For one that is plugged in already, `udevadm trigger` sends `change`.",
        'ACTION=="add|change", SUBSYSTEM=="usb-serial", DRIVER=="ftdi_sio", ATTR{latency_timer}="1"',
    ]
    return "\n".join(lines) + "\n"
