import io
import zipfile

from cipherbed.export.library.choice import choose
from cipherbed.export.library.folder import export_to


def test_the_zip_holds_what_the_command_writes(service, tmp_path):
    viewer = service.user("vic", "viewer")
    reply = viewer.get("/catalog/aes-gcm/library", params={"implementation": "avr-fast", "key_bits": 256})
    archive = zipfile.ZipFile(io.BytesIO(reply.content))
    export_to(tmp_path / "out", choose(["aes-gcm"], "avr-fast", 256, {}))
    written = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert {name.partition("/")[2]: archive.read(name) for name in archive.namelist()} == {
        str(path.relative_to(tmp_path / "out")): path.read_bytes() for path in written
    }


def test_an_unknown_implementation_gets_the_valid_ones(service):
    refused = service.admin.get("/catalog/x25519/library", params={"implementation": "../aes"})
    assert (refused.status_code, "portable" in refused.json()["message"]) == (422, True)
