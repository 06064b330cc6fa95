import os
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path

import pytest
from werkzeug.serving import make_server

from tests.experiment.listener.browser import Listener
from tests.experiment.servers import wait_until
from tests.support import missing


@pytest.fixture
def host(make_app):
    """Serve a study from a thread, which is quicker than `serve`. Gives the port."""
    servers = []

    def host(study):
        servers.append(make_server("127.0.0.1", 0, make_app(study), threaded=True))
        threading.Thread(target=servers[-1].serve_forever, args=[0.02], daemon=True).start()
        return servers[-1].port

    yield host
    for server in servers:
        server.shutdown()


@pytest.fixture
def visit(host, page):
    """A listener of a study, on an insecure origin as in a lab."""
    return lambda study: Listener(page, f"http://lab.test:{host(study)}")


@pytest.fixture
def sound_card():
    """The environment in which a browser finds a silent sound card that runs at 96 kHz."""
    if not shutil.which("pulseaudio"):
        missing("PulseAudio is not installed")
    # Not under tmp_path, which can be too long for a socket's name.
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder, "socket")
        own = dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"], folder)
        environment = os.environ | own | {"PULSE_SERVER": f"unix:{socket}"}
        Path(folder, "daemon.conf").write_text("default-sample-rate = 96000")
        environment["PULSE_CONFIG"] = str(Path(folder, "daemon.conf"))
        modules = [
            "--load=module-null-sink rate=96000 norewinds=1",
            f"--load=module-native-protocol-unix socket={socket} auth-anonymous=1",
        ]
        daemon = subprocess.Popen(
            ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", *modules],
            env=environment,
            stderr=subprocess.DEVNULL,
        )
        try:
            wait_until(socket.exists, "PulseAudio")
            yield environment
        finally:
            daemon.kill()
            daemon.wait()
