import json

import pytest

from stratalife.errors import StratalifeError
from stratalife.scene.output.owned_folder import MANIFEST_NAME, OwnedFolder, hash_file


def write(folder, name, text="ours", **provenance):
    with folder.replace(folder.path / name, provenance) as partial:
        partial.write_text(text)
    return folder.path / name


def test_only_unchanged_files_of_ours_are_replaced_or_deleted(tmp_path):
    with OwnedFolder(tmp_path) as folder:
        kept = write(folder, "a/kept", seed="1")
        edited = write(folder, "edited", seed="1")
        write(folder, "other", seed="2")
    edited.write_text("mine")
    (tmp_path / "theirs").write_text("ours")
    with OwnedFolder(tmp_path) as folder:
        assert folder.find_files(seed="1") == [kept]
        for name, cause in [("edited", "has changed"), ("theirs", "no record")]:
            with pytest.raises(StratalifeError, match=cause):
                write(folder, name)
        assert write(folder, "other", "new").read_text() == "new"
        folder.remove([kept, edited, tmp_path / "theirs", tmp_path / "other"])
    assert {path.name for path in tmp_path.iterdir()} == {"edited", "theirs", MANIFEST_NAME}


def test_an_unused_folder_goes_only_if_we_made_it(tmp_path):
    (tmp_path / "theirs").mkdir()
    with OwnedFolder(tmp_path / "theirs"), OwnedFolder(tmp_path / "ours"):
        pass
    assert list(tmp_path.rglob("*")) == [tmp_path / "theirs"]


def test_a_manifest_survives_a_torn_line_and_reaches_nothing_outside_its_folder(tmp_path):
    outside = tmp_path / "outside"
    outside.write_text("mine")
    (tmp_path / "job").mkdir()
    entry = {"file": "../outside", "sha256": hash_file(outside), "made_from": {}}
    (tmp_path / "job" / MANIFEST_NAME).write_text(json.dumps(entry) + '\n{"file": "to')
    with OwnedFolder(tmp_path / "job") as folder:
        file = write(folder, "new")
    with OwnedFolder(tmp_path / "job") as folder:
        assert folder.find_files() == [file]
