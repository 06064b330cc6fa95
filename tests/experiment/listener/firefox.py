"""A stock Firefox, driven through WebDriver BiDi. Playwright needs a patched build of its own."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.experiment.servers import answers, free_port, wait_until
from tests.support import missing

ENTER = "\ue007"
WAYS = ("Down", "Up")


class Firefox:
    def __init__(self, socket):
        self.socket, self.numbers = socket, count()
        self.send("session.new", capabilities={})
        self.tab = {"context": self.send("browsingContext.create", type="tab")["context"]}

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.numbers), "method": method, "params": params}))
        reply = json.loads(self.socket.recv(timeout=60))
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self.send("browsingContext.navigate", url=url, wait="complete", **self.tab)

    def evaluate(self, expression):
        options = {"expression": expression, "target": self.tab, "awaitPromise": False}
        return self.send("script.evaluate", **options)["result"]

    def find(self, selector):
        query = f"document.querySelector({selector!r})"
        return wait_until(lambda: self.evaluate(query).get("sharedId"), selector, 30)

    def click(self, selector):
        origin = {"type": "element", "element": {"sharedId": self.find(selector)}}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        self._act("pointer", [move, *({"type": f"pointer{way}", "button": 0} for way in WAYS)])

    def type(self, keys):
        self._act("key", [{"type": f"key{way}", "value": key} for key in keys for way in WAYS])

    def rate(self, *ratings):
        for rating in ratings:
            self.find(".cue.ready")
            self.type(str(rating))

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", actions=[source], **self.tab)


@contextmanager
def firefox(profile, environment):
    """`lab.test` is this machine."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        missing("Firefox is not installed")
    profile.mkdir()
    (profile / "user.js").write_text('user_pref("network.dns.localDomains", "lab.test");\n')
    port = free_port()
    options = ["--headless", "--profile", profile, "--remote-debugging-port", str(port)]
    process = subprocess.Popen([program, *options], env=environment, stderr=subprocess.DEVNULL)
    try:
        wait_until(lambda: answers(port), "Firefox")
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as socket:
            yield Firefox(socket)
    finally:
        process.terminate()
        process.wait()
