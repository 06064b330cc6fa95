import os
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx
import psutil
import pytest

from experiment import addresses
from experiment.database import migrate
from tests.experiment.people import Listener, Researcher, exported
from tests.experiment.servers import answers, wait_until

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def connect(server):
    return httpx.Client(base_url=server.url, timeout=60, trust_env=False)


def all_gone(processes):
    def gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(gone, processes))


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_after_a_normal_stop_one_file_holds_everything(study, make_study, serve, stop):
    def as_in_a_terminal():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    server = serve(study, start_new_session=True, preexec_fn=as_in_a_terminal)
    with connect(server) as browser_that_stays_connected:
        Listener(browser_that_stays_connected, "ann").finish()
        send = os.kill if stop == "SIGTERM" else os.killpg  # a terminal signals every process
        send(server.process.pid, getattr(signal, stop))
        assert server.process.wait(60) == 0
    assert "Traceback" not in server.output and "Next: earmap analyse" in server.output
    assert [path.name for path in study.folder.glob("responses*")] == ["responses.sqlite"]
    elsewhere = make_study()
    shutil.copy(study.database_file, elsewhere.database_file)
    assert len(exported(elsewhere)) == 6


@pytest.mark.parametrize("ending", ["kill", "stop"])
def test_no_process_outlives_the_launched_one(study, serve, ending):
    server = serve(study)
    with connect(server) as client:
        assert "Wrote backups" in Researcher(client, server.secret).post("/admin/backups").text
    family = psutil.Process(server.process.pid).children(recursive=True)
    assert len(family) >= 2  # the worker and its helper
    getattr(server, ending)()
    wait_until(lambda: all_gone(family), "the children to end")
    assert not answers(server.port)
    assert "Traceback" not in server.output
    assert ending == "kill" or "Warning" not in server.output


def test_it_listens_on_loopback_and_shares_its_port_with_nobody(study, make_study, serve, run):
    server = serve(study)
    parent = psutil.Process(server.process.pid)
    sockets = [each for child in [parent, *parent.children()] for each in child.net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
    assert f"{server.url}/admin" in server.output and "Other computers" not in server.output
    refusal = run("serve", "--study", make_study().folder, "--port", server.port, ok=False)
    assert f"Port {server.port} is in use" in refusal


def test_what_stops_a_worker_from_starting_is_one_message(study):
    study.database_file.write_bytes(b"not a database" * 100)
    command = [sys.executable, "-m", "earmap", "serve", "--study", study.folder, "--port", "0"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=90)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("Error: Could not use") and result.stderr.count("\n") == 1


def test_refusals_before_anything_starts(run, tmp_path, study):
    assert "earmap build" in run("serve", "--study", tmp_path / "absent", ok=False)
    assert not (tmp_path / "absent").exists()
    assert "need PostgreSQL" in run("serve", "--study", study.folder, "--workers", 2, ok=False)


def test_starting_loads_no_numerical_library(study):
    migrate(study)
    code = (
        "import sys, experiment.server; assert 'flask' not in sys.modules\n"
        "from experiment.app import create_app; create_app(sys.argv[1]).test_client().get('/')\n"
        "print(*{'numpy', 'pandas', 'scipy', 'alembic'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, study.folder]).strip() == b""


@posix_only
def test_a_script_without_a_main_guard_runs_once(study, tmp_path):
    script = tmp_path / "my_study.py"
    script.write_text(
        "import os, signal, sys, earmap\nprint('top')\n"
        "stop = lambda serving: os.kill(os.getpid(), signal.SIGINT)\n"
        "earmap.serve(study=sys.argv[1], port=0, on_ready=stop)\n"
        "print(signal.getsignal(signal.SIGINT) is signal.default_int_handler)\n"
    )
    output = subprocess.check_output(
        [sys.executable, script, study.folder],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        timeout=90,
    )
    assert output.split() == [b"top", b"True"]


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_any_process_can_serve_any_request(make_study, database, serve):
    study = make_study(database=database)
    with ThreadPoolExecutor(2) as pool:  # all three migrate at once
        servers = list(pool.map(lambda n: serve(study, "--workers", n), ["1", "2"]))
    with connect(servers[0]) as one, connect(servers[1]) as other, ThreadPoolExecutor(8) as pool:

        def sign_up(number):
            client = [one, other][number % 2]
            return client.post("/api/participants", json={"code": f"P{number // 2}"}).status_code

        assert sorted(pool.map(sign_up, range(16))) == [201] * 8 + [409] * 8
        listener, researcher = Listener(one, "ann"), Researcher(one, servers[1].secret)
        listener.client = researcher.client = other
        other.cookies = one.cookies
        assert listener.finish().stage() == "finished"
        assert "The study is closed" in researcher.post("/admin/close").text
        assert one.post("/api/participants", json={"code": "late"}).status_code == 403
    assert exported(study, "participants.csv")["participant"].nunique() == 9


def test_other_computers_are_given_the_network_cards_addresses(monkeypatch):
    cards = {"lo": "127.0.0.1", "spare": "169.254.3.4", "lan": "192.168.1.20", "off": "10.0.0.5"}
    listed = {
        card: [SimpleNamespace(family=socket.AF_INET, address=ip)] for card, ip in cards.items()
    }
    states = {card: SimpleNamespace(isup=card != "off") for card in cards}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: listed)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(socket, "socket", None)  # nothing may be sent
    assert addresses.network_urls("0.0.0.0", 81) == [
        "http://192.168.1.20:81",
        "http://169.254.3.4:81",
    ]
    assert addresses.network_urls("192.168.1.20", 81) == ["http://192.168.1.20:81"]
    assert addresses.network_urls("127.0.0.1", 81) == []
    assert addresses.local_url("0.0.0.0", 81) == "http://127.0.0.1:81"
    assert addresses.local_url("::", 81) == "http://[::1]:81"
