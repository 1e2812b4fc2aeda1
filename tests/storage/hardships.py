"""Real refusals by the system, without a special disk or a second user."""

import ctypes
import os
import sqlite3
import sys
from contextlib import closing, contextmanager

import pytest

from tests.support import write_csv

_OVERRIDES_PERMISSIONS = 0b110


def ratings(path, items=30, changed=0):
    rows = [[f"{n:03}", f"text {n}", "a", "b", "ab"[n % 2]] for n in range(items + changed)]
    return write_csv(path, [["id", "text", "rater1", "rater2", "rater3"], *rows])


def decided(review):
    return dict(review.labels().query("status == 'decided'")[["item", "final_label"]].to_numpy())


def run_sql(path, statements):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(statements)


@contextmanager
def _bound_by_permissions():
    """Root writes anywhere, unless it lays that right down. Threads started meanwhile lack it too."""
    if not hasattr(os, "geteuid") or (os.geteuid() == 0 and sys.platform != "linux"):
        pytest.skip("needs a system on which a folder's mode binds this user")
    if os.geteuid():
        yield
        return
    libc, header, rights = ctypes.CDLL(None), (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    assert libc.capget(header, rights) == 0
    effective = rights[0]
    rights[0] &= ~_OVERRIDES_PERMISSIONS
    assert libc.capset(header, rights) == 0
    try:
        yield
    finally:
        rights[0] = effective
        libc.capset(header, rights)


@contextmanager
def read_only(path):
    mode = path.stat().st_mode
    path.chmod(mode & ~0o222)
    try:
        with _bound_by_permissions():
            yield
    finally:
        path.chmod(mode)


@contextmanager
def full_disk(room=1000):
    """No file can be written past that many bytes."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
