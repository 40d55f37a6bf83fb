"""Whatever has become of the compiled code on the disk, it is at worst compiled again."""

import errno
import shutil
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest
from filelock import FileLock

from harness.search import cache, jit
from harness.workers import compiling
from tests.cli import write

DOUBLE = f"{__name__}.double"
NO_BYTECODE = shutil.ignore_patterns("__pycache__")


def double(number):
    return 2 * number


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)
    return tmp_path


def is_loaded():
    """Whether a new process would find the code on the disk."""
    function = jit.compiled(double)
    assert function(21) == 42
    return bool(function.stats.cache_hits)


def flipped(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: bytes(len(data)), flipped]
)
def test_damaged_code_is_compiled_again_and_kept(folder, damage):
    assert not is_loaded()
    for path in folder.glob("*.nbc"):
        path.write_bytes(damage(path.read_bytes()))
    assert not cache.is_compiled(DOUBLE)
    assert not is_loaded()
    assert cache.is_compiled(DOUBLE) and is_loaded()


def test_a_full_disk_only_loses_the_cache(folder, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert not is_loaded() and not [path for path in folder.iterdir() if path.suffix != ".lock"]


def test_no_lock_is_needed(folder, monkeypatch):
    def no_locks(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr("fcntl.flock", no_locks)
    assert [is_loaded(), is_loaded()] == [False, True]


def test_a_function_waits_for_whoever_is_compiling_it(folder):
    assert not is_loaded()
    [lock] = folder.glob("*.lock")
    with ThreadPoolExecutor() as pool:
        with FileLock(lock):
            waiting = pool.submit(is_loaded)
            assert not wait([waiting], timeout=0.5).done
        assert waiting.result()


def test_the_key_is_the_content_of_the_sources_that_a_package_depends_on(monkeypatch):
    def digests(search):
        monkeypatch.setattr(cache, "_SEARCH", search)
        return {name: cache._digest.__wrapped__(name) for name in ("core", "solver", "learned", "flip")}

    def changed_by(source):
        before = digests(copy)
        (copy / source).write_text("changed")
        return {name for name, digest in digests(copy).items() if digest != before[name]}

    original = cache._SEARCH
    for package in ("search", "rules"):
        shutil.copytree(original.parent / package, package, copy_function=shutil.copy, ignore=NO_BYTECODE)
    copy = Path("search")
    assert digests(copy) == digests(original)
    assert changed_by("solver/dfpn.py") == {"solver"}
    assert changed_by("core/layout.py") == {"core", "solver", "learned"}
    assert changed_by("../rules/flip/board.py") == {"flip"}
    assert changed_by("jit.py") == {"core", "solver", "learned", "flip"}


def test_the_first_folder_that_can_be_written_is_used(monkeypatch, tmp_path):
    blocked = write("file", "not a folder").absolute()
    monkeypatch.setattr(cache, "_SEARCH", blocked)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(blocked))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert cache.cache_folder.__wrapped__() == tmp_path / "fairy-harness/compiled"
    monkeypatch.setenv("XDG_CACHE_HOME", str(blocked))
    assert cache.cache_folder.__wrapped__() is None


def test_compiling_is_announced_only_if_there_is_some_to_do(monkeypatch, caplog):
    caplog.set_level("INFO", "harness")
    compiling.compile_bots()
    caplog.clear()
    compiling.compile_bots()
    assert caplog.messages == []
    monkeypatch.setattr(compiling, "is_compiled", lambda _: False)
    monkeypatch.setattr(compiling, "_deliberate", int)
    compiling.compile_bots()
    assert [message.split(".")[0] for message in caplog.messages] == ["Compiling the bots for this machine"]
