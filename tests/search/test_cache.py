"""Whatever has become of the compiled code on the disk, it is at worst compiled again."""

import errno
from pathlib import Path

import pytest

from harness.search import cache, jit


def double(number):
    return 2 * number


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for module in (cache, jit):
        monkeypatch.setattr(module, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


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
    for path in folder.glob("*/*"):
        path.write_bytes(damage(path.read_bytes()))
    assert not cache.is_compiled("test_cache.double")
    assert not is_loaded()
    assert cache.is_compiled("test_cache.double") and is_loaded()


def test_a_full_disk_only_loses_the_cache(folder, monkeypatch):
    def full(path, data):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    assert not is_loaded() and not list(folder.glob("*/*"))


def test_no_lock_is_needed(folder, monkeypatch):
    monkeypatch.delattr("fcntl.flock", raising=False)
    assert [is_loaded(), is_loaded()] == [False, True]
