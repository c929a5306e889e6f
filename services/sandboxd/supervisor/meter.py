"""Measures memory and disk, which an ordinary user has no other way to limit in total."""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Optional

from trees import Process

PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
# Even an empty file counts, so that the quota also bounds their number.
MIN_ENTRY_BYTES = 4096
ENTRIES_AT_ONCE = 2000
MIN_REST_S = 0.2
REST_PER_WORK = 5
GONE = (FileNotFoundError, NotADirectoryError, ProcessLookupError)


def resident_bytes(tree: list[Process]) -> int:
    """Quick, and too high: it counts shared pages once for each process."""
    return sum(process.resident_pages for process in tree) * PAGE_BYTES


def memory_bytes(tree: list[Process]) -> int:
    total = 0
    for process in tree:
        try:
            with open(f"/proc/{process.pid}/smaps_rollup") as rollup:
                rows = [line.split() for line in rollup]
            wanted = ("Pss_Anon:", "Pss_Shmem:", "SwapPss:")
            total += sum(int(row[1]) for row in rows if row[0] in wanted) * 1024
        except GONE:
            continue
        except PermissionError:
            total += resident_bytes([process])
    return total


def _file_sizes(folder: str) -> Iterator[int]:
    folders = [folder]
    while folders:
        path = folders.pop()
        with suppress(*GONE):
            if not os.access(path, os.R_OK | os.X_OK):
                os.chmod(path, stat.S_IMODE(os.stat(path).st_mode) | 0o500)
            with os.scandir(path) as entries:
                for entry in entries:
                    with suppress(*GONE):
                        info = entry.stat(follow_symlinks=False)
                        is_folder = stat.S_ISDIR(info.st_mode)
                        if is_folder:
                            folders.append(entry.path)
                        links = 1 if is_folder else max(info.st_nlink, 1)
                        yield max(info.st_blocks * 512 // links, MIN_ENTRY_BYTES)


def _deleted_sizes(folder: str) -> Iterator[int]:
    """A deleted file takes room for as long as it is open."""
    device = os.stat(folder).st_dev
    seen = set()
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with suppress(PermissionError, *GONE):
            for fd in os.listdir(f"/proc/{pid}/fd"):
                with suppress(*GONE):
                    info = os.stat(f"/proc/{pid}/fd/{fd}")
                    if info.st_nlink == 0 and info.st_dev == device and info.st_ino not in seen:
                        seen.add(info.st_ino)
                        yield info.st_blocks * 512


class DiskMeter:
    """Walks the folder a slice at a time, so that a large one does not hold up the streams."""

    def __init__(self, folder: str, quota_bytes: int):
        self._folder = folder
        self._quota_bytes = quota_bytes
        self._walk: Optional[Iterator[None]] = None
        self._rested_at = 0.0
        self._used_bytes = 0
        self._is_small = True
        self._overflowed = False
        self.is_stale = False
        self.measure()
        self.take_overflow()

    @property
    def is_full(self) -> bool:
        return self._used_bytes > self._quota_bytes

    @property
    def is_walking(self) -> bool:
        return self._walk is not None

    def take_overflow(self) -> bool:
        """Whether the folder has grown while over its quota, since this was last asked."""
        overflowed, self._overflowed = self._overflowed, False
        return overflowed

    def measure(self) -> None:
        self._walk = None
        for _ in self._slices():
            pass

    def measure_if_quick(self) -> None:
        if self._is_small or self.is_full:
            self.measure()
        else:
            self.is_stale = True

    def advance(self) -> None:
        if self._walk is None and self.is_stale and time.monotonic() >= self._rested_at:
            self._walk = self._slices()
        if self._walk is not None and next(self._walk, "done"):
            self._walk = None

    def _slices(self) -> Iterator[None]:
        self.is_stale = False
        started = time.process_time()
        total = count = 0
        try:
            for sizes in (_file_sizes(self._folder), _deleted_sizes(self._folder)):
                for size in sizes:
                    total += size
                    count += 1
                    if count % ENTRIES_AT_ONCE == 0:
                        yield
        except OSError:
            # What cannot be measured, such as a path too long to name, may be of any size.
            total += self._quota_bytes + 1
        self._overflowed |= total > max(self._quota_bytes, self._used_bytes)
        self._used_bytes = total
        self._is_small = count < ENTRIES_AT_ONCE
        work_s = time.process_time() - started
        self._rested_at = time.monotonic() + max(MIN_REST_S, work_s * REST_PER_WORK)
