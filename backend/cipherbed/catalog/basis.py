"""What a figure's basis means on a board type."""

from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Basis

_MEANINGS = {
    Basis.MEASURED: "real hardware",
    Basis.SIMULATED: "cycle-exact emulation",
    Basis.MODELLED: "exact instruction counts, estimated cycles, no caches",
    Basis.PUBLISHED: "taken from a paper",
}


def model_error(basis: Basis | None, board: str) -> float | None:
    """How far such cycles may be from the silicon's, where the board type states that."""
    known = board_types().get(board)
    return known.model_error if known and basis is Basis.MODELLED else None


def basis_text(basis: Basis | None, board: str) -> str:
    error = model_error(basis, board)
    return f"{basis} ±{error:.0%}" if error else str(basis or "")


def basis_meaning(basis: Basis, board: str) -> str:
    error = model_error(basis, board)
    return (
        f"estimated cycles, within {error:.0%} of the chip with no wait states" if error else _MEANINGS[basis]
    )
