"""The sandbox's processes, as trees under the supervisor."""

import os
import signal
import time
from collections.abc import Container
from contextlib import suppress
from typing import NamedTuple, Optional

# Stands for all that commands have left running after their own end.
BACKGROUND = 0
KILL_PATIENCE_S = 3


class Process(NamedTuple):
    pid: int
    parent: int
    is_zombie: bool
    threads: int
    cpu_ticks: int
    resident_pages: int


def _read(pid: int) -> Optional[Process]:
    try:
        with open(f"/proc/{pid}/stat", "rb") as stat:
            # From field 3 of proc_pid_stat(5). The name before it may hold anything.
            fields = stat.read().rpartition(b")")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return None
    if not fields:
        return None
    ticks = sum(map(int, fields[11:15]))
    return Process(pid, int(fields[1]), fields[0] == b"Z", int(fields[17]), ticks, int(fields[21]))


def list_trees(roots: Container[int]) -> dict[int, list[Process]]:
    """Every process but the supervisor, under the root that it descends from."""
    children: dict[int, list[Process]] = {}
    for name in os.listdir("/proc"):
        process = _read(int(name)) if name.isdigit() else None
        if process:
            children.setdefault(process.parent, []).append(process)
    trees: dict[int, list[Process]] = {}
    for top in children.pop(1, []):
        tree = [top]
        for process in tree:
            tree.extend(children.pop(process.pid, []))
        trees.setdefault(top.pid if top.pid in roots else BACKGROUND, []).extend(tree)
    return trees


def _signal(pid: int, number: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, number)


def kill_tree(root: int, roots: Container[int]) -> None:
    # The root goes last: while it lives, it inherits every orphan below it.
    if root != BACKGROUND:
        _signal(root, signal.SIGSTOP)
    killed: set[int] = {root}
    deadline = time.monotonic() + KILL_PATIENCE_S
    while time.monotonic() < deadline:
        tree = [process for process in list_trees(roots).get(root, []) if process.pid != root]
        if all(process.is_zombie and process.pid in killed for process in tree):
            if root != BACKGROUND:
                _signal(root, signal.SIGKILL)
            return
        for process in tree:
            _signal(process.pid, signal.SIGKILL)
            killed.add(process.pid)
        time.sleep(0.002)
    _signal(-1, signal.SIGKILL)
