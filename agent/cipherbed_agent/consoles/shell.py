"""A board's own shell, over SSH or a serial line, and a console on a program that runs in it.

Only what BusyBox 1.00 has is used. Every command's output is framed by markers that are typed in two halves,
so that their echo matches nothing, and carries its status, which old Dropbear loses.

Nothing can interrupt a program on a raw line, so the line itself is a dead man's switch: the terminal ends
its input after two seconds of silence, as SSH does when the connection closes, and the program is then
killed. A killed agent thus leaves no board busy.
"""

import hashlib
import re
import secrets
import time
from collections.abc import Callable

from cipherbed_agent.consoles import Console, ConsoleClosed, ProgramEnded
from cipherbed_agent.link import Cancelled

SILENCE_SECONDS = 2.0

_ANSWER_SECONDS = 30.0
_LOGIN_TRIES = 4
_LOGIN_SECONDS = 8.0
_QUIET_SECONDS = 0.2
_KEEP_ALIVE_SECONDS = 0.4
_POLL_SECONDS = 0.05
_CHUNK_BYTES = 256
_MIN_BYTES_PER_SECOND = 500
_MAX_KEPT = 1 << 16
_KILLED = 128 + 9


class Shell:
    def __init__(self, line: Console, terminal: bool, cancelled: Callable[[], bool]) -> None:
        """`terminal` says whether the board's end of the line is one, as a serial console is."""
        self.line = line
        self._terminal = terminal
        self._cancelled = cancelled
        self._received = b""
        self._last_sent = 0.0
        self.mark = ""

    def log_in(self, user: str, password: str) -> None:
        """Get a prompt on a terminal, whatever it was left doing. Each try ends in a silence."""
        for attempt in range(_LOGIN_TRIES):
            # Ctrl-C drops a command that noise has left unfinished.
            self.line.write(b"\x03\n" if attempt else b"\n")
            asked = self._prompt(SILENCE_SECONDS + 1)
            if asked == b"assword":  # For somebody who began to log in, and left.
                continue
            if asked == b"login":
                self.line.write(f"{user}\n".encode())
                if (asked := self._prompt(_ANSWER_SECONDS)) == b"assword":
                    self.line.write(f"{password}\n".encode())
                    asked = self._prompt(_LOGIN_SECONDS)
                if asked == b"login" and attempt:
                    raise ConsoleClosed(f"the console refused the user {user} or the password")
                if asked == b"login":
                    continue
            # A prompt that we don't know is no obstacle.
            self._type("stty sane; {mark}")
            if self._await(self.mark.encode(), SILENCE_SECONDS + 1):
                return
        raise ConsoleClosed("no shell answered on the console; check its speed, and that Linux has booted")

    def _prompt(self, seconds: float) -> bytes | None:
        """The last one that is shown before the line falls quiet."""
        pattern, asked = rb"(login|assword): *$|([#$>]) *(\x1b\[6n)?$", None
        while found := self._await(pattern, _QUIET_SECONDS if asked else seconds):
            asked = found[1] or found[2]
        return asked

    def run(self, command: str) -> tuple[int, str]:
        self._type(f"{{mark}}; {command}; {{mark}}:$?:")
        self._expect(self.mark.encode())
        return self._finish()

    def upload(self, data: bytes, path: str) -> bool:
        """Whether it arrived intact. A console has no flow control, so it may not."""
        # After a short read, what is still on its way must not reach the shell as commands.
        drain = f"; test `wc -c <{path}` -ge {len(data)} || dd of=/dev/null" if self._terminal else ""
        self._begin_raw(f"{{ dd of={path} bs=1 count={len(data)}{drain}; }} 2>/dev/null", data=True)
        for start in range(0, len(data), _CHUNK_BYTES):
            if self._cancelled():
                raise Cancelled
            self.send(data[start : start + _CHUNK_BYTES])
        self._finish(_ANSWER_SECONDS + len(data) / _MIN_BYTES_PER_SECOND)
        return hashlib.md5(data, usedforsecurity=False).hexdigest() in self.run(f"md5sum {path}")[1]

    def start(self, command: str, pid_file: str) -> "ShellConsole":
        feed = f"dd bs=512; kill -9 `cat {pid_file}`"
        program = f"sh -c 'echo $$ >{pid_file}; exec {command}' 2>&1; {{mark}}:$?:; rm {pid_file}"
        self._begin_raw(f"{{ {feed}; }} 2>/dev/null | {{ {program}; cat >/dev/null; }}", data=False)
        received, self._received = self._received, b""
        return ShellConsole(self, received)

    def send(self, data: bytes) -> None:
        """On a raw line. Once the switch has tripped, the shell would take these bytes for commands."""
        if self._terminal and time.monotonic() - self._last_sent > SILENCE_SECONDS - _KEEP_ALIVE_SECONDS:
            raise ConsoleClosed("the agent paused for so long that the board ended the run")
        self.line.write(data)
        self._last_sent = time.monotonic()

    def keep_alive(self) -> None:
        """The harness ignores zeros between frames."""
        if self._terminal and time.monotonic() - self._last_sent > _KEEP_ALIVE_SECONDS:
            self.send(b"\0")

    def _begin_raw(self, command: str, data: bool) -> None:
        raw = f"stty raw -echo -iexten min 0 time {SILENCE_SECONDS * 10:.0f}; " if self._terminal else ""
        sane = "; stty sane" if self._terminal else ""
        self._type(f"{raw}{{mark}}; {command}{sane}" + ("; {mark}:0:" if data else ""))
        self._expect(self.mark.encode() + rb"\r?\n")
        self._last_sent = time.monotonic()

    def _type(self, command: str) -> None:
        self.mark = "CB" + secrets.token_hex(4)
        self._received = b""
        self.line.write(command.replace("{mark}", f"echo C''{self.mark[1:]}").encode() + b"\n")

    def _finish(self, seconds: float = _ANSWER_SECONDS) -> tuple[int, str]:
        found = self._expect(rb"(?s)\A(.*)" + self.mark.encode() + rb":(\d+):", seconds)
        return int(found[2]), found[1].decode(errors="replace").replace("\r", "").strip()

    def _expect(self, pattern: bytes, seconds: float = _ANSWER_SECONDS) -> re.Match[bytes]:
        if found := self._await(pattern, seconds):
            return found
        raise ConsoleClosed(f"the board's shell did not answer within {seconds:.0f} s")

    def _await(self, pattern: bytes, seconds: float) -> re.Match[bytes] | None:
        deadline = time.monotonic() + seconds
        while not (found := re.search(pattern, self._received)):
            if self._cancelled():
                raise Cancelled
            if time.monotonic() > deadline:
                return None
            self._received = (self._received + self.line.read(_POLL_SECONDS))[-_MAX_KEPT:]
        self._received = self._received[found.end() :]
        return found


class ShellConsole:
    greeting_delay = 2.0

    def __init__(self, shell: Shell, received: bytes) -> None:
        self._shell = shell
        self._unread = self._recent = received
        self._ending = re.compile(shell.mark.encode() + rb":(\d+):")

    def write(self, data: bytes) -> None:
        for start in range(0, len(data), _CHUNK_BYTES):
            self._shell.send(data[start : start + _CHUNK_BYTES])

    def read(self, timeout: float) -> bytes:
        if self._unread:
            data, self._unread = self._unread, b""
            return data
        # Only now, so that the program's last words have been delivered.
        if ended := self._ending.search(self._recent):
            if int(ended[1]) == _KILLED:
                raise ConsoleClosed("the program was killed on the board")
            if int(ended[1]) in (126, 127) or b"yntax error" in self._recent:
                raise ConsoleClosed("the board cannot run ARM programs from its folder for images")
            raise ProgramEnded(f"the program exited with status {int(ended[1])}")
        self._shell.keep_alive()
        try:
            data = self._shell.line.read(timeout)
        except ProgramEnded as error:
            raise ConsoleClosed("the connection to the board was lost") from error
        self._recent = self._recent[-200:] + data
        return data

    def clock(self) -> float:
        return time.monotonic()

    def close(self) -> None:
        self._shell.line.close()
