import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from stratalife.errors import StratalifeError
from stratalife.file_names import find_windows_name_problem, make_numbered_name
from stratalife.files import (
    KeptElsewhereError,
    check_separate,
    check_writable,
    read_bytes,
    remove_file,
    replace_atomically,
    write_text,
)

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows behaves so")
not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes, and links need a privilege")
ILLEGAL_ON_WINDOWS = [*(f"ab{mark}c.png" for mark in '?*:"<>|\t'), "nul.png", "COM1.old.png", "con", "a.png.", "a.png "]


@pytest.fixture
def old(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old.txt").write_text("old")
    return Path("old.txt")


def read_folder():
    return {path.name: path.read_text() for path in Path().iterdir()}


def finish_file(path):
    with replace_atomically(path) as partial:
        partial.write_text("new")


def test_a_file_is_read_whole_up_to_the_limit(old):
    data = os.urandom(2**20)
    old.write_bytes(data)
    assert read_bytes(old, 2**20) == data
    old.write_bytes(data + b"!")
    with pytest.raises(StratalifeError, match="limit of 1 MB"):
        read_bytes(old, 2**20)


@pytest.mark.parametrize("change", [check_writable, lambda path: write_text(path, "new"), remove_file])
def test_a_read_only_file_is_refused(old, change):
    old.chmod(0o444)
    with pytest.raises(StratalifeError, match=r"old\.txt: it is read-only\.$"):
        change(old)
    assert read_folder() == {"old.txt": "old"}


@not_on_windows
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_replaced_file_keeps_its_mode(old, mode):
    old.chmod(mode)
    write_text(old, "new")
    assert (stat.S_IMODE(old.stat().st_mode), old.read_text()) == (mode, "new")


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="only root can give a file away")
def test_a_file_that_root_replaces_keeps_its_owner(old):
    os.chown(old, 1234, 5678)
    write_text(old, "new")
    assert (old.stat().st_uid, old.stat().st_gid) == (1234, 5678)


@not_on_windows
def test_a_link_is_written_through_and_a_loop_is_refused(old):
    Path("link.txt").symlink_to(old)
    write_text(Path("link.txt"), "new")
    assert (Path("link.txt").is_symlink(), old.read_text()) == (True, "new")
    Path("loop.txt").symlink_to("loop.txt")
    with pytest.raises(StratalifeError, match="symbolic links"):
        write_text(Path("loop.txt"), "new")


def test_a_finished_file_that_cannot_take_its_name_is_kept_under_an_unused_one(old):
    Path("old (2).txt").write_text("theirs")
    old.chmod(0o444)
    with pytest.raises(KeptElsewhereError, match=r"read-only\. The finished file is kept as .*old \(3\)\.txt") as error:
        finish_file(old)
    assert error.value.kept_path.read_text() == "new"
    assert read_folder() == {"old.txt": "old", "old (2).txt": "theirs", "old (3).txt": "new"}


@on_windows
def test_a_finished_file_is_kept_if_the_old_one_is_open(old):
    with old.open(), pytest.raises(KeptElsewhereError, match="Another program may have it open"):
        finish_file(old)
    assert read_folder() == {"old.txt": "old", "old (2).txt": "new"}


@pytest.mark.parametrize("name", ["x" * 300 + ".png", *(ILLEGAL_ON_WINDOWS if sys.platform == "win32" else [])])
def test_an_illegal_name_is_refused_before_the_work_and_loses_nothing_after_it(old, name):
    with pytest.raises(StratalifeError, match="Cannot write"):
        check_writable(Path(name))
    assert read_folder() == {"old.txt": "old"}
    with pytest.raises(KeptElsewhereError):
        finish_file(Path(name))
    assert sorted(read_folder().values()) == ["new", "old"]


@pytest.mark.parametrize("name", ILLEGAL_ON_WINDOWS)
def test_a_name_that_windows_refuses_has_a_numbered_one_that_it_allows(name):
    assert find_windows_name_problem(name)
    assert not find_windows_name_problem(make_numbered_name(name, 2))


@pytest.mark.parametrize("name", ["console.png", "com10.png", ".hidden", "a b#1 (x).png", "\u751f\u547d.png"])
def test_windows_allows_other_names(name):
    assert not find_windows_name_problem(name)


def test_a_folder_that_cannot_be_written_is_refused_at_once(pytestconfig):
    folder = Path("/sys").absolute()
    if not folder.is_dir():
        pytest.skip("needs a folder that not even root can write")
    script = "import sys, pathlib, stratalife.files as files; files.check_writable(pathlib.Path(sys.argv[1]))"
    command = [sys.executable, "-c", script, folder / "out.png"]
    result = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True, timeout=120)
    assert f"StratalifeError: Cannot write {folder / 'out.png'}" in result.stderr


def test_one_file_is_known_by_any_spelling(old):
    Path("folder").mkdir()
    os.link(old, "hard.txt")
    spellings = [old, old.absolute(), Path("folder/../old.txt"), Path("hard.txt")]
    if Path("OLD.TXT").exists():
        spellings.append(Path("OLD.TXT"))
    if sys.platform != "win32":
        Path("soft.txt").symlink_to(old)
        Path("here").symlink_to(".")
        spellings += [Path("soft.txt"), Path("here/old.txt")]
    for spelling in spellings:
        with pytest.raises(StratalifeError, match=r"would replace the input old\.txt"):
            check_separate([Path("other.txt"), spelling], [old])
    for spelling in ("new.txt", "NEW.txt", "folder/../new.txt"):
        with pytest.raises(StratalifeError, match="a name of its own"):
            check_separate([Path("new.txt"), Path(spelling)], [])
    check_separate([Path("new.txt"), Path("folder/new.txt"), Path("folder/old.txt")], [old, Path("new.txt")])


def test_a_killed_command_s_hidden_files_are_cleared_by_the_next_and_a_running_one_s_stay(tmp_path, pytestconfig):
    script = (
        "import sys; from pathlib import Path; from stratalife.files import replace_atomically\n"
        "with replace_atomically(Path(sys.argv[1])) as partial:\n"
        "    partial.touch(); Path(f'{partial.parent}.blend@').touch(); print(flush=True); input()"
    )
    command = [sys.executable, "-c", script, tmp_path / "film.mp4"]
    with subprocess.Popen(command, cwd=pytestconfig.rootpath, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        write_text(tmp_path / "first.txt", "")
        assert len(list(tmp_path.glob(".stratalife-*"))) == 2
        process.kill()
    write_text(tmp_path / "second.txt", "")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["first.txt", "second.txt"]
