"""The server, on loopback: time until it answers, durable writes, and a crowd at a human pace.

The clients run in this process, on the same cores as the server.
"""

import asyncio
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

from benchmarks.harness import EARMAP, ROOT, Timing, report
from tests.experiment.servers import answers, free_port, wait_until
from tests.experiment.studies import write_study

PAPER_STIMULI = 19
PAPER_PAIRS = 171
PACE_S = 6


class Listener:
    """A bare HTTP client, so that the load takes little of the processor from the server."""

    def __init__(self, port):
        self.port, self.streams, self.token = port, None, ""

    async def sign_up(self, code):
        status, body = await self.send("POST", "/api/participants", {"code": code})
        assert status == 201, body
        self.token = json.loads(body)["token"]

    async def rate(self, index):
        """The seconds until the rating was acknowledged, or None if it was not."""
        start = time.perf_counter()
        answer = {"rating": index % 9 + 1, "response_ms": 812}
        status, _ = await self.send("PUT", f"/api/trials/{index}", answer)
        return time.perf_counter() - start if status == 200 else None

    async def send(self, method, path, content):
        if not self.streams or self.streams[0].at_eof():
            self.streams = await asyncio.open_connection("127.0.0.1", self.port)
        (reader, writer), body = self.streams, json.dumps(content)
        writer.write(
            f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {self.token}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        reply = await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        if b"connection: close" in head:
            writer.close()
            self.streams = None
        return int(head.split()[1]), reply


async def signed_up(port, count):
    listeners = [Listener(port) for _ in range(count)]
    for number, listener in enumerate(listeners):
        await listener.sign_up(f"P{number}")
    return listeners


async def flat_out(port, clients=32):
    """Every client rates all the pairs, each as soon as the last is acknowledged."""

    async def take_part(listener):
        return [await listener.rate(index) for index in range(PAPER_PAIRS)]

    listeners = await signed_up(port, clients)
    start = time.perf_counter()
    runs = await asyncio.gather(*map(take_part, listeners))
    return time.perf_counter() - start, [wait for run in runs for wait in run]


async def human_pace(port, secret, count=1000, ratings=6):
    """All the while, a researcher watches the dashboard and downloads the export."""

    async def take_part(listener, first_s):
        waits = []
        for index in range(ratings):
            await asyncio.sleep(start + first_s + index * PACE_S - time.perf_counter())
            waits.append(await listener.rate(index))
        return waits

    listeners, chance = await signed_up(port, count), random.Random(0)
    start = time.perf_counter()
    researcher = asyncio.create_task(asyncio.to_thread(watch, port, secret, ratings * PACE_S))
    runs = await asyncio.gather(*(take_part(each, chance.uniform(0, PACE_S)) for each in listeners))
    await researcher
    return [wait for run in runs for wait in run]


def watch(port, secret, duration_s):
    end = time.monotonic() + duration_s
    with httpx.Client(
        base_url=f"http://127.0.0.1:{port}/admin", timeout=60, trust_env=False
    ) as web:
        token = web.get("/login").text.partition('name="csrf_token" value="')[2].partition('"')[0]
        web.post("/login", data={"csrf_token": token, "secret": secret})
        web.get("/download/export.zip").raise_for_status()
        while time.monotonic() < end:
            web.get("/").raise_for_status()
            time.sleep(3)


@contextmanager
def running(command, port):
    process = subprocess.Popen(
        list(map(str, command)), cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        wait_until(lambda: answers(port), "the server")
        yield port
    finally:
        process.terminate()
        process.wait()


def earmap_server(folder, *, fresh=True):
    if fresh:
        shutil.rmtree(folder, ignore_errors=True)
        write_study(folder, stimuli=PAPER_STIMULI)
    port = free_port()
    return running([*EARMAP, "serve", "--study", folder, "--port", port], port)


def peer_server(folder):
    port, script = free_port(), ROOT / "benchmarks" / "peers" / "flask_default_server.py"
    return running([sys.executable, script, folder / f"peer-{port}.sqlite", port], port)


def until_it_answers(folder, *, fresh):
    seconds = []
    for _ in range(5):
        server = earmap_server(folder, fresh=fresh)
        start = time.perf_counter()
        with server as port:
            assert asyncio.run(Listener(port).send("GET", "/", {}))[0] == 200
            seconds.append(time.perf_counter() - start)
    return Timing(statistics.median(seconds))


def describe(waits):
    saved = [wait * 1000 for wait in waits if wait is not None]
    centiles = statistics.quantiles(saved, n=100)
    return (
        f"median {centiles[49]:.1f} ms, 95th percentile {centiles[94]:.1f} ms, "
        f"99th {centiles[98]:.1f} ms, {len(waits) - len(saved)} errors in {len(waits):,}"
    )


def main(folder):
    study = folder / "study"
    report("`earmap serve` until it answers, new study", until_it_answers(study, fresh=True))
    report("`earmap serve` until it answers, later", until_it_answers(study, fresh=False))
    results = {}
    for name, server in [("earmap", earmap_server(study)), ("peer", peer_server(folder))]:
        with server as port:
            results[name] = asyncio.run(flat_out(port))
    work = f"{32 * PAPER_PAIRS:,} durable rating writes, 32 clients"
    report(work, Timing(results["earmap"][0]), Timing(results["peer"][0]))
    for name, (seconds, waits) in results.items():
        print(f"{name}: {len(waits) / seconds:,.0f} writes a second, {describe(waits)}")
    with earmap_server(study) as port:
        secret = (study / "dashboard-secret.txt").read_text(encoding="ascii").strip()
        waits = asyncio.run(human_pace(port, secret))
    print(f"1,000 listeners, a rating every {PACE_S} s, dashboard in use: {describe(waits)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
