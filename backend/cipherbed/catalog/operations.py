"""The operations that an implementation offers."""

from cipherbed.catalog.algorithm import Algorithm
from cipherbed.catalog.manifest import ImplementationManifest


def operations_of(algorithm: Algorithm, implementation: ImplementationManifest) -> list[str]:
    if implementation.one_shot and not algorithm.authenticates and algorithm.kind.whole_message:
        return [algorithm.kind.whole_message]
    optional = {
        "decrypt": implementation.decrypts,
        "table-setup": implementation.table_setup,
        "decrypt-key-setup": implementation.decrypt_key_setup,
        "iv-setup": bool(algorithm.manifest.iv_bits),
        **dict.fromkeys(implementation.lacks, False),
    }
    return [name for name in ("table-setup", *algorithm.scheme.operations) if optional.get(name, True)]
