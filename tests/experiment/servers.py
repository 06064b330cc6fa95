"""Real server processes for tests: `earmap serve`, and a throwaway PostgreSQL. Loopback only."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support import missing


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, what, timeout_s=90):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


class LiveServer:
    """`earmap serve` on one port, which can be killed and started again."""

    def __init__(self, study, *options):
        self.study, self.options, self.port = study, options, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.insecure_url = f"http://lab.test:{self.port}"
        self.log = study.folder.with_name(f"serve-{self.port}.log")
        self.process = None

    @property
    def output(self):
        return self.log.read_text(encoding="utf-8")

    @property
    def secret(self):
        return self.output.partition("Dashboard secret: ")[2].split()[0]

    def start(self, **popen):
        command = [sys.executable, "-m", "earmap", "serve", "--port", str(self.port)]
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [*command, "--study", str(self.study.folder), *self.options],
                stdout=log,
                stderr=log,
                **popen,
            )
        wait_until(lambda: "Ctrl-C" in self.output or self.process.poll() is not None, "the server")
        assert self.process.poll() is None, self.output
        return self

    def kill(self):
        """SIGKILL to the launched process alone, which must be enough to free the port."""
        self.process.kill()
        self.process.wait()
        wait_until(lambda: not answers(self.port), "the port to be free")

    def stop(self):
        self.process.terminate()
        return self.process.wait(timeout=60)


@contextmanager
def throwaway_postgresql():
    """Yield the URL, without a database name, of a server that lives as long as the block."""
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
    if not any(found):
        missing("PostgreSQL is not installed")
    programs = Path(next(filter(None, found))).resolve().parent
    # PostgreSQL does not run as root.
    owner = {"user": "nobody"} if os.name == "posix" and os.geteuid() == 0 else {}
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, "nobody")

        def run(program, *words):
            command = [programs / program, "-D", Path(folder, "data"), *words]
            subprocess.run(command, check=True, cwd=folder, stdout=subprocess.DEVNULL, **owner)

        run("initdb", "-U", "earmap", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        options = f"-h 127.0.0.1 -p {port} -c unix_socket_directories="
        run("pg_ctl", "-o", options, "-l", Path(folder, "log"), "-w", "start")
        try:
            yield f"postgresql://earmap@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "-m", "immediate", "-w", "stop")
