"""Serve one board: `python -m cipherbed_agent.worker UNIT '{"type": "uno"}'`.

The environment gives CIPHERBED_URL and CIPHERBED_LAB_TOKEN. It may give CIPHERBED_BROKER_URL (instead of the
one that the server names, or `off`), CIPHERBED_CA_FILE and CIPHERBED_LOG_FORMAT (`text` or `json`).
The exit status is 0 after SIGTERM, 2 for bad settings and 3 for a refusal or a board that isn't there.
"""

import argparse
import logging
import os
import re
import signal
import sys

from cipherbed_agent.boards.base import BoardConfig, LabFault
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.boards.power import switch_power
from cipherbed_agent.contract import NAME_PATTERN, OfferReply
from cipherbed_agent.logs import start_logging
from cipherbed_agent.worker.board_worker import BoardWorker
from cipherbed_agent.worker.client import BoardClient, Refused
from cipherbed_agent.worker.identity import NameInUse, only_worker
from cipherbed_agent.worker.spool import Spool
from cipherbed_agent.worker.wakeup_listener import WakeupListener

_log = logging.getLogger("cipherbed_agent.worker")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m cipherbed_agent.worker", description=__doc__)
    parser.add_argument("unit", help="the board's name in its lab")
    parser.add_argument("config", help="what is plugged in where, as JSON; or - to read that from the input")
    parser.add_argument("--revive", action="store_true", help="power-cycle a board that isn't there")
    arguments = parser.parse_args()
    url, token = os.environ.get("CIPHERBED_URL"), os.environ.pop("CIPHERBED_LAB_TOKEN", None)
    own_broker, ca_file = os.environ.get("CIPHERBED_BROKER_URL"), os.environ.get("CIPHERBED_CA_FILE") or None
    if not url or not token:
        parser.error("set CIPHERBED_URL and CIPHERBED_LAB_TOKEN")
    if not re.fullmatch(NAME_PATTERN, arguments.unit):
        parser.error("a unit's name has up to 64 letters, digits, dots, dashes and underscores")
    start_logging("json" if os.environ.get("CIPHERBED_LOG_FORMAT") == "json" else "text", unit=arguments.unit)

    try:
        client = BoardClient(url, token, arguments.unit, ca_file)
    except OSError as error:
        parser.error(f"the CA file {ca_file} cannot be used: {error}")
    try:
        text = sys.stdin.read() if arguments.config == "-" else arguments.config
        config = BoardConfig.model_validate_json(text)
        board = open_board(config)
    except ValueError as error:
        _log.error("%s", error)
        return 2
    except LabFault as error:
        _log.error("%s", error)
        if arguments.revive and config.power_cycle:
            _revive(config.power_cycle)
        return 3

    def start_listener(welcome: OfferReply) -> WakeupListener:
        broker = None if own_broker == "off" else own_broker or welcome.broker_url
        return WakeupListener(broker, welcome.queue, ca_file, pinned=bool(own_broker))

    with board:
        worker = BoardWorker(board, config, client, Spool(url, token, arguments.unit), start_listener)
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: worker.stop())
        try:
            with only_worker(token, arguments.unit):
                worker.serve()
        except NameInUse as clash:
            _log.error("%s", clash)
            return 3
        except Refused as refusal:
            _log.error("the server refused: %s", refusal)
            return 3
    return 0


def _revive(command: str) -> None:
    _log.warning("switching the board off and on")
    try:
        switch_power(command, lambda: False)
    except LabFault as error:
        _log.error("%s", error)


if __name__ == "__main__":
    sys.exit(main())
