"""Serve several emulated boards from one process: `python -m cipherbed_agent.worker.emulated uno nano`.

Each is named after its type. A process for each would take 50 MB, even while idle. The environment and the
exit status are those of a single board's worker, and what ends one board ends all.
"""

import logging
import os
import signal
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import ExitStack

from cipherbed_agent.boards.base import BoardConfig, LabFault
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.contract import OfferReply
from cipherbed_agent.logs import start_logging
from cipherbed_agent.worker.board_worker import BoardWorker
from cipherbed_agent.worker.client import BoardClient, Refused
from cipherbed_agent.worker.spool import Spool
from cipherbed_agent.worker.wakeup_listener import WakeupListener

_log = logging.getLogger("cipherbed_agent.worker")
_LONG_SECONDS = 3600


class _SharedListener:
    """A process can have only one Celery worker. It listens to every board's queue, and wakes them all."""

    def __init__(self, boards: int) -> None:
        self._boards, self._lock = boards, threading.Lock()
        self._joined: list[tuple[str, WakeupListener]] = []

    def join(self, welcome: OfferReply) -> WakeupListener:
        own = WakeupListener(None, welcome.queue, pinned=True)
        with self._lock:
            self._joined.append((welcome.queue, own))
            if len(self._joined) == self._boards:
                threading.Thread(target=self._relay, args=(welcome.broker_url,), daemon=True).start()
        return own

    def _relay(self, broker_url: str | None) -> None:
        listener = WakeupListener(broker_url, [queue for queue, _ in self._joined])
        while True:
            if listener.wait(_LONG_SECONDS):
                for _, own in self._joined:
                    own.wake()


def main(units: Sequence[str]) -> int:
    url, token = os.environ["CIPHERBED_URL"], os.environ.pop("CIPHERBED_LAB_TOKEN")
    start_logging("text", units=",".join(units))
    listener = _SharedListener(len(units))
    workers: list[BoardWorker] = []

    def stop(*_: object) -> None:
        for worker in workers:
            worker.stop()

    try:
        with ExitStack() as stack:
            for config in (BoardConfig(type=unit) for unit in units):
                board, client = (
                    stack.enter_context(open_board(config)),
                    BoardClient(url, token, config.type, None),
                )
                workers.append(
                    BoardWorker(board, config, client, Spool(url, token, config.type), listener.join)
                )
            for number in (signal.SIGTERM, signal.SIGINT):
                signal.signal(number, stop)
            with ThreadPoolExecutor(len(workers)) as pool:
                serving = [pool.submit(worker.serve) for worker in workers]
                wait(serving, return_when=FIRST_COMPLETED)
                stop()
            for ended in serving:
                ended.result()
    except (LabFault, Refused) as error:
        _log.error("%s", error)
        return 3
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
