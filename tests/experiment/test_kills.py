"""Every acknowledged rating is there exactly once, however the server dies."""

import http.client
import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import httpx
import psutil

from tests.experiment.people import Listener, exported
from tests.experiment.servers import wait_until

LISTENERS, KILLS = 50, 20


def keep_rating(listener, port, acknowledged, up, enough):
    """Like the page: send a rating until it is acknowledged, and then never again."""
    chance, code, cut_off = random.Random(listener.run["code"]), listener.run["code"], 0
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    for trial in listener.run["trials"]:
        answer = json.dumps({"rating": (rating := chance.randint(1, 9)), "response_ms": 500})
        while True:
            assert up.wait(120)
            try:
                connection.request("PUT", f"/api/trials/{trial['index']}", answer, listener.headers)
                reply = connection.getresponse()
                reply.read()
                break
            except (OSError, http.client.HTTPException):
                connection.close()
                cut_off += 1
        assert reply.status == 200
        acknowledged.append((code, trial["index"], rating))
        if enough.is_set():
            connection.close()
            return cut_off
    raise AssertionError("ran out of trials before the last kill")


def test_twenty_kills_lose_nothing(make_study, database, serve):
    study = make_study("[experiment]\npractice_trials = 0", stimuli=35, database=database)
    server = serve(study)
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client:
        listeners = [Listener(client, f"P{number}") for number in range(LISTENERS)]
    chance, acknowledged, up, enough = random.Random(1), [], Event(), Event()
    with ThreadPoolExecutor(LISTENERS) as pool:
        runs = [
            pool.submit(keep_rating, listener, server.port, acknowledged, up, enough)
            for listener in listeners
        ]
        try:
            for kill in range(KILLS):
                goal = len(acknowledged) + chance.randint(20, 150)
                workers = psutil.Process(server.process.pid).children(recursive=True)
                up.set()
                wait_until(lambda goal=goal: len(acknowledged) >= goal, "ratings")
                time.sleep(chance.uniform(0, 0.02))
                # Mostly in the middle of its work; else it has to notice that its parent is gone.
                for worker in workers if kill % 4 else []:
                    worker.kill()
                server.process.kill()
                up.clear()
                server.kill()
                server.start()
        finally:
            enough.set()
            up.set()
        assert sum(run.result() for run in runs) >= KILLS * LISTENERS / 2
    assert server.stop() == 0
    codes = exported(study, "participants.csv").set_index("participant")["code"]
    ratings = exported(study)
    stored = zip(
        codes[ratings["participant"]], ratings["position"], ratings["similarity"], strict=True
    )
    assert sorted(stored) == sorted(acknowledged)
    assert exported(study, "conflicts.csv").empty
