import subprocess
import sys

import diskcache
import pytest

from wikiglean.net.cache import Cache

WRITER = """
import sys
from wikiglean.net.cache import Cache
with Cache(sys.argv[1]) as cache:
    for number in range(int(sys.argv[3])):
        cache.put(f"{sys.argv[2]} {number}", [number] * 500, 600)
        cache.put("shared", [number] * 500, 600)
        assert len(set(cache.get("shared", list[int]))) == 1
        if number == 20:
            print(flush=True)
"""
ON_A_FULL_DISK = """
import os, resource, sys
from wikiglean.net.cache import Cache
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
with Cache(sys.argv[1]) as cache:
    cache.put("large", os.urandom(2**21), 600)
    assert cache.get("large", bytes) is None
"""


def writer(folder, name, count):
    return subprocess.Popen([sys.executable, "-c", WRITER, folder, name, str(count)], stdout=subprocess.PIPE)


def test_values_expire_and_must_have_the_right_type(tmp_path):
    with Cache(tmp_path) as cache:
        cache.put("/dev/null \ud800", ["kept"], 600)
        cache.put("old", ["gone"], -1)
        assert cache.get("/dev/null \ud800", list[str]) == ["kept"]
        assert cache.get("/dev/null \ud800", int) is None
        assert cache.get("old", list[str]) is None


def test_processes_share_a_cache_and_one_may_be_killed(tmp_path):
    with writer(tmp_path, "a", 100) as a, writer(tmp_path, "b", 100) as b, writer(tmp_path, "c", 10**9) as c:
        c.stdout.readline()
        c.kill()
        assert (a.wait(), b.wait()) == (0, 0)
    with Cache(tmp_path) as cache:
        for name, count in {"a": 100, "b": 100, "c": 20}.items():
            assert all(cache.get(f"{name} {n}", list[int]) == [n] * 500 for n in range(count))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("room", [0, 2**19])
def test_a_full_disk_loses_nothing(tmp_path, room):
    with Cache(tmp_path) as cache:
        cache.put("earlier", "kept", 600)
    subprocess.run([sys.executable, "-c", ON_A_FULL_DISK, tmp_path, str(room)], check=True)
    with Cache(tmp_path) as cache:
        assert cache.get("earlier", str) == "kept"


def test_a_damaged_or_impossible_cache_just_misses(tmp_path):
    (tmp_path / "v1").mkdir()
    (tmp_path / "v1" / "cache.db").write_bytes(b"not a database" * 100)
    for folder in (tmp_path, tmp_path / "v1" / "cache.db"):
        with Cache(folder) as cache:
            cache.put("key", "value", 600)
            assert cache.get("key", str) is None


class Trap:
    def __reduce__(self):
        return pytest.fail, ("a pickle was opened",)


def test_a_planted_pickle_is_never_opened(tmp_path):
    with Cache(tmp_path) as cache:
        cache.put("key", "value", 600)
        with diskcache.Cache(cache.folder) as planted:
            planted.set(next(iter(planted)), Trap())
        assert cache.get("key", str) is None
