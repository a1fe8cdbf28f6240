"""The API, served from a thread of this process."""

import errno
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from cipherbed.errors import InputError, SetupError
from cipherbed.server.runtime import Runtime
from cipherbed.server.serve import ApiServer


def listen(port: int) -> socket.socket:
    """On loopback. Port 0 is any free one."""
    # asyncio turns off Nagle's delay only on a socket that names its protocol.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind(("127.0.0.1", port))
        listener.listen()
    except OSError as error:
        listener.close()
        problem = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
        raise InputError(
            f"Port {port} {problem}. Choose another with --port, or any free one with --port 0."
        ) from None
    return listener


@contextmanager
def serving(runtime: Runtime, listener: socket.socket) -> Iterator[str]:
    """Yields the server's address."""
    url = "http://{}:{}".format(*listener.getsockname())
    server = ApiServer(runtime)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        while not server.started:
            if not thread.is_alive():
                raise SetupError("The API did not start.")
            time.sleep(0.01)
        yield url
    finally:
        runtime.stopping.set()
        server.should_exit = True
        thread.join()
