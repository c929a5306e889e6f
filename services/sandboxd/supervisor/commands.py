"""Starts one command, with its streams."""

import fcntl
import os
import signal
import struct
import termios
from typing import NoReturn, Optional

from confine import confine_command
from shapes import Config, Size, Start
from wire import Stream

CANNOT_RUN, NOT_FOUND = 126, 127


class Command:
    """Its input and output are the stream `id`, and its errors the stream after that."""

    def __init__(self, request: Start, config: Config, folder_is_full: bool):
        self.id: int = request["id"]
        self.began_full = folder_is_full
        self.limit: Optional[str] = None
        errors, child_errors = os.pipe()
        if "terminal" in request:
            output, child_output = os.openpty()
            feed, child_input = os.dup(output), os.dup(child_output)
        else:
            output, child_output = os.pipe()
            child_input, feed = os.pipe()
        self.streams = [Stream(self.id, output, feed), Stream(self.id + 1, errors, None)]
        if "terminal" in request:
            self.resize(request["terminal"])
        child_fds = [child_input, child_output, child_errors]
        self.pid = os.fork()
        if self.pid == 0:
            _become(request, config, child_fds, folder_is_full)
        for fd in child_fds:
            os.close(fd)

    def resize(self, size: Size) -> None:
        terminal = self.streams[0].source
        if terminal is not None and os.isatty(terminal):
            window = struct.pack("HHHH", size["rows"], size["columns"], 0, 0)
            fcntl.ioctl(terminal, termios.TIOCSWINSZ, window)


def _become(request: Start, config: Config, fds: list[int], folder_is_full: bool) -> NoReturn:
    subject, code = "sandbox", CANNOT_RUN
    try:
        os.setsid()
        for number, fd in enumerate(fds):
            os.dup2(fd, number)
        if "terminal" in request:
            os.dup2(1, 2)
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)
        signal.set_wakeup_fd(-1)
        for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored, signal.SIG_DFL)
        confine_command(config, folder_is_full)
        subject = request["cwd"]
        os.chdir(os.path.join(config["folder"], subject))
        subject, code = request["command"][0], NOT_FOUND
        os.execvpe(subject, request["command"], {**os.environ, **request["env"]})
    except (OSError, ValueError) as error:
        os.write(2, f"{subject}: {getattr(error, 'strerror', error)}\n".encode())
    finally:
        os._exit(code)
