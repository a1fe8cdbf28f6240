"""A study file's own sources and comparisons, before anything is run."""

import shutil
from pathlib import Path

import pytest

from cipherbed.errors import InputError
from cipherbed.sources.scaffold import scaffold
from cipherbed.studies.artifact.contents import input_files
from cipherbed.studies.artifact.writer import ArtifactWriter
from cipherbed.studies.comparisons import views_of
from cipherbed.studies.files import parse_study
from cipherbed.studies.sources import from_folder

ROOT = Path(__file__).parents[3]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my-aead").mkdir()
    for name, text in scaffold("my-aead", "aead").items():
        (tmp_path / "my-aead" / name).write_text(text)
    return tmp_path


def opened(text, folder):
    study = parse_study("mine.toml", text, from_folder(folder))
    views_of(study)
    return study


def test_the_manuals_example_plans_the_source_beside_the_library(aead_example, folder):
    runs = opened(aead_example, folder).plan.runs["quick"]
    assert {(run.variant.algorithm, bool(run.variant.source), run.board) for run in runs} == {
        (algorithm, algorithm == "my-aead", board)
        for algorithm in ("my-aead", "aes-gcm", "ascon-aead128")
        for board in ("zero", "nucleo-l4r5")
    }
    assert {run.variant.implementation for run in runs} == {"portable", "source"}


def test_a_check_can_name_a_message_with_no_associated_data(aead_example, folder):
    cell = 'metric = "cycles"\noperation = "encrypt"\nworkload = { bytes = 64, aad_bytes = 0 }'
    ((test,),) = opened(aead_example.replace('metric = "flash"', cell), folder).tests
    for spot in (test.first, test.second):
        assert [(one.task.length, one.task.aad_length) for one in spot.target.like] == [(64, 0)]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('path = "my-aead"', 'path = "gone"', "sources.my-aead: Cannot read"),
        ('path = "my-aead"', 'path = "my-aead"\nalgorithm = "sha-256"', "sources.my-aead: The source is"),
        ("[sources.my-aead]", '[sources."../up"]', "a name has up to 40 letters"),
        (
            "[[quick]]",
            '[sources.twin]\npath = "my-aead"\n[[quick]]',
            "the same code and algorithm as my-aead",
        ),
        ('["my-aead", ', "[", "No job runs the source my-aead"),
        ("[[quick]]", '[[quick]]\nsource = "my-aead"', "put NAME in the job's `algorithms`"),
        ('name = "cycles"', 'name = "../cycles"', "a name has up to 40 letters"),
        ('name = "cycles"', 'name = "Speed-and-RAM"', "two comparisons have the name"),
        ("relative_to=aes-gcm", "relative_to=aes-ccm", "comparison cycles: Unknown algorithm of this study"),
        ("relative_to=aes-gcm", "relative_to=aes-gcm&algorithm=my-aead", "algorithms that it shows: my-aead"),
        ("relative_to=", "relative=", "Did you mean relative_to?"),
        ("columns=bytes", "columns=length", "Unknown column 'length'"),
        ("view=table&", "", "need view=table"),
        ("on=zero", "on=uno", "Valid: zero, nucleo-l4r5"),
        ("bytes=64", "bytes=65", "no job measures what its query selects"),
        ("on=zero", "published=true", "remove `published`"),
    ],
)
def test_a_mistake_is_named(aead_example, folder, old, new, complaint):
    assert old in aead_example
    with pytest.raises(InputError) as error:
        opened(aead_example.replace(old, new, 1), folder)
    assert complaint in str(error.value)


def test_exported_inputs_name_no_local_folder_and_give_the_same_source(tmp_path):
    """SUPERCOP's code has no name of its own, and this one has a manifest beside it."""
    author, copy = tmp_path / "secret-project", tmp_path / "copy"
    shutil.copytree(ROOT / "backend/tests/sources/samples/aead", author / "ref")
    (author / "beside.toml").write_text('version = "1.2"\n')
    text = (
        'version = 2\ntitle = "Mine"\n# path = "kept"\nquick = { algorithms = "mine", boards = "zero" }\n'
        f"sources.mine = {{ path = '{author}/ref', manifest = '..\\secret-project\\beside.toml' }}\n"
    )
    study = opened(text, author)
    for name, data in input_files(study, text, author).items():
        assert b"secret-project" not in data
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(data)
    exported = (copy / "study.toml").read_text()
    assert '# path = "kept"' in exported
    assert (study.algorithms, opened(exported, copy).plan.runs) == (["mine"], study.plan.runs)


def test_an_export_is_refused_before_it_could_do_harm(aead_example, folder):
    def refusal(target):
        with pytest.raises(InputError) as error:
            ArtifactWriter(target, opened(aead_example, folder), aead_example, folder)
        return str(error.value)

    (folder / "taken").mkdir()
    (folder / "taken/README.md").write_text("mine")
    assert "is not empty" in refusal(folder / "taken")
    assert "Cannot write" in refusal(folder / "taken/README.md")
    assert [path.read_text() for path in (folder / "taken").iterdir()] == ["mine"]
    assert "would become part of the source" in refusal(folder / "my-aead/artifact")
    (folder / "my-aead/main.d").write_text(f"main.o: {folder}/my-aead/main.c")
    assert "sources/my-aead/main.d would contain" in refusal(folder / "new")
    assert not (folder / "new").exists()
