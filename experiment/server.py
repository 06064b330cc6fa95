"""Running the experiment under Granian, a production server that also runs on Windows.

This process only supervises, and loads neither Flask nor SQLAlchemy; its workers do the serving.
"""

import multiprocessing
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from threading import Thread, Timer
from typing import Any
from urllib.parse import urlsplit

from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.server.common import AbstractServer

from earmap_core.errors import EarmapError, explain_os_error
from earmap_core.processes import follow_parent, main_script_hidden
from earmap_core.stimulus_set import read_stimulus_set
from earmap_core.study import Study, StudyLike, open_study
from experiment.addresses import free_address, local_url, network_urls
from experiment.secret import dashboard_secret

# A thread mostly waits for its group's sync, so more threads make fewer syncs.
_THREADS = 32
_MOST_CONNECTIONS = 8192


@dataclass(frozen=True)
class Serving:
    """Where a running study is found."""

    url: str
    """For listeners: the public address if there is one, else the one on this computer."""
    network_urls: list[str]
    """For other computers; empty when serving this computer only."""
    secret: str
    """Logs in to the dashboard, at `url` + "/admin"."""


def serve(
    *,
    study: StudyLike = None,
    host: str | None = None,
    port: int | None = None,
    workers: int | None = None,
    on_ready: Callable[[Serving], None] | None = None,
) -> None:
    """Run the experiment until Ctrl-C or SIGTERM. Call it from the main thread.

    `host`, `port` and `workers` override the study's settings. `on_ready` is called once the
    server answers.
    """
    study = _with_options(open_study(study), host=host, port=port, workers=workers)
    read_stimulus_set(study.stimuli_folder)
    settings = study.settings.server
    if settings.workers > 1 and not settings.database_url:
        raise EarmapError("Several workers need PostgreSQL. Set server.database_url, or use one.")
    address, port = free_address(settings.host, settings.port)
    here = local_url(address, port)
    serving = Serving(
        settings.public_url or here, network_urls(address, port), dashboard_secret(study)
    )

    def announce() -> None:
        _wait_for_port(here)
        if on_ready:
            on_ready(serving)

    _run(study, serving, _granian(address, port, settings.workers), announce)


def _with_options(study: Study, **options: object) -> Study:
    given = {name: value for name, value in options.items() if value is not None}
    server = study.settings.server.model_copy(update=given)
    return replace(study, settings=study.settings.model_copy(update={"server": server}))


def _granian(address: str, port: int, workers: int) -> AbstractServer[Any]:
    return Granian(
        "earmap",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        workers=workers,
        blocking_threads=_THREADS,
        backlog=_MOST_CONNECTIONS,
        backpressure=_MOST_CONNECTIONS,
        workers_kill_timeout=5,
        log_enabled=False,
    )


def _run(
    study: Study, serving: Serving, server: AbstractServer[Any], announce: Callable[[], None]
) -> None:
    inbox, outbox = multiprocessing.Pipe(duplex=False)
    refusal: Future[str] = Future()

    def await_start() -> None:
        refusal.set_result(inbox.recv())
        if not refusal.result():
            announce()

    Thread(target=await_start, daemon=True).start()
    try:
        with _stop_signals(server), main_script_hidden():
            server.serve(target_loader=partial(_load, study, serving, outbox), wrap_loader=False)
    except SystemExit:
        outbox.send("")
        raise EarmapError(
            refusal.result()
            or "The server stopped unexpectedly. Every saved rating is safe; start it again."
        ) from None
    _settle(study)


def _load(study: Study, serving: Serving, outbox: Connection) -> Any:
    """Runs in a worker. Tells the parent why it cannot start, or "" if it can."""
    follow_parent()
    _allow_many_connections()
    from experiment.app import create_app

    try:
        app = create_app(study)
    except (EarmapError, OSError) as error:
        outbox.send(explain_os_error(error) if isinstance(error, OSError) else str(error))
        sys.exit(1)
    app.config["NETWORK_URLS"] = serving.network_urls
    outbox.send("")
    # The first sign-up needs NumPy, and would load it while ratings wait for the database.
    Timer(0.5, import_module, ["experiment.design"]).start()
    return app


def _allow_many_connections() -> None:
    """macOS allows a process 256 open files unless it asks for more, and Linux 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _MOST_CONNECTIONS + 1024
        if soft != resource.RLIM_INFINITY and soft < wanted:
            most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def _wait_for_port(url: str) -> None:
    place = urlsplit(url)
    for _ in range(500):
        with suppress(OSError), socket.create_connection((place.hostname, place.port or 80), 1):
            return
        time.sleep(0.01)


@contextmanager
def _stop_signals(server: AbstractServer[Any]) -> Iterator[None]:
    """Closing the terminal stops the server, unless under nohup. Handlers are put back after."""
    names = [name for name in ["SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"] if hasattr(signal, name)]
    earlier = {name: signal.getsignal(getattr(signal, name)) for name in names}
    if sys.platform != "win32":
        ignored = earlier["SIGHUP"] == signal.SIG_IGN
        handler = signal.SIG_IGN if ignored else server.signal_handler_interrupt
        server.on_startup(lambda: signal.signal(signal.SIGHUP, handler))
    try:
        yield
    finally:
        for name, previous in earlier.items():
            signal.signal(getattr(signal, name), previous)


def _settle(study: Study) -> None:
    """Opening and closing leaves one whole file, even if a worker had to be ended by force."""
    if not study.settings.server.database_url and study.database_file.exists():
        from experiment.engines import connected

        with connected(study):
            pass
