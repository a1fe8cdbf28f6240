"""A board's cable and a lab's network, which lab_faults.py can cut and disturb."""

import contextlib
import os
import random
import select
import socket
import threading
import tty
from pathlib import Path

import serial

from cipherbed_agent.board_types import board_types
from cipherbed_agent.families.avr.emulator import AvrTwin
from cipherbed_agent.families.avr.manifest import avr_of

_POLL_SECONDS = 0.02
_WRITE_PAGE = b"\x64\x01\x00F"  # STK500: 256 bytes of flash follow.


class Cable:
    """An emulated MicaZ on a MIB520, whose two ports are links in `folder`, as udev's would be."""

    def __init__(self, folder: Path) -> None:
        board = board_types()["micaz"]
        programmer = avr_of(board).programmers["mib520"]
        self._twin = AvrTwin(board, "mib520")
        self._far = [(self._twin.device, programmer.baud or 0), (self._twin.data_device, avr_of(board).baud)]
        self.ports = [folder / "port0", folder / "port1"]
        self.switch = folder / "switch"
        """Making this file plugs the cable in again."""
        self.pull_when_flashing = False
        self.pages_to_damage = 0
        self.frames_to_damage = 0
        self._random = random.Random(1)
        self._closing = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing = True
        self._thread.join()
        self._twin.close()

    def _run(self) -> None:
        while not self._closing:
            self.switch.unlink(missing_ok=True)
            with contextlib.ExitStack() as plugged:
                self._carry([self._plug(plugged, place) for place in (0, 1)])
            while not self._closing and not self.switch.exists():
                select.select([], [], [], _POLL_SECONDS)

    def _plug(self, plugged: contextlib.ExitStack, place: int) -> tuple[int, int]:
        master, slave = os.openpty()
        plugged.callback(os.close, master)
        plugged.callback(os.close, slave)
        tty.setraw(slave)
        os.set_blocking(master, False)
        self.ports[place].symlink_to(os.ttyname(slave))
        plugged.callback(self.ports[place].unlink)
        return master, plugged.enter_context(serial.Serial(*self._far[place])).fileno()

    def _carry(self, pairs: list[tuple[int, int]]) -> None:
        other = dict(pairs) | {far: near for near, far in pairs}
        while not self._closing:
            for end in select.select(list(other), [], [], _POLL_SECONDS)[0]:
                with contextlib.suppress(BlockingIOError):
                    data = bytearray(os.read(end, 4096))
                    page = end == pairs[0][0] and data.startswith(_WRITE_PAGE) and len(data) > 8
                    if page and self.pull_when_flashing:
                        self.pull_when_flashing = False
                        return
                    if page and self.pages_to_damage:
                        self.pages_to_damage -= 1
                        data[8] ^= 0x10
                    if (
                        end in pairs[1]
                        and any(data)
                        and self.frames_to_damage
                        and self._random.random() < 0.1
                    ):
                        self.frames_to_damage -= 1
                        data[self._random.randrange(len(data))] ^= 1 << self._random.randrange(8)
                    os.write(other[end], data)


class Network:
    """A relay from a port of its own to the server's, both on loopback."""

    def __init__(self, server_port: int) -> None:
        self._server = ("127.0.0.1", server_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.down = False
        self.cut_at_report = False
        """The next report is lost, and the network goes down with it."""
        self.receipts_to_lose = 0
        self._closing = False
        self._thread = threading.Thread(target=self._accept, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing = True
        self._thread.join()
        self._listener.close()

    def _accept(self) -> None:
        while not self._closing:
            if select.select([self._listener], [], [], _POLL_SECONDS)[0]:
                threading.Thread(target=self._relay, args=(self._listener.accept()[0],), daemon=True).start()

    def _relay(self, agent: socket.socket) -> None:
        with contextlib.suppress(OSError), agent, socket.create_connection(self._server) as server:
            for end in (agent, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            reporting = False
            while not self._closing:
                for end in select.select([agent, server], [], [], 1)[0]:
                    data = end.recv(1 << 16)
                    if end is agent and data.startswith((b"POST ", b"PUT ")):
                        reporting = b"/report " in data[:200]
                    if reporting and self.cut_at_report:
                        self.down, self.cut_at_report = True, False
                    if reporting and end is server and self.receipts_to_lose:
                        self.receipts_to_lose -= 1
                        return
                    if self.down or not data:
                        return
                    (server if end is agent else agent).sendall(data)
