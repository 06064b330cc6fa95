"""HTTPS behind nginx, with the configuration that the manual prints."""

import shutil
import subprocess

import pytest

from tests.experiment.listener.browser import NO_PRACTICE, Listener
from tests.experiment.people import exported
from tests.experiment.servers import answers, free_port, wait_until
from tests.support import code_blocks, missing


@pytest.fixture
def behind_nginx(make_study, serve, tmp_path):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if not (nginx and shutil.which("openssl")):
        missing("nginx or openssl is not installed")
    port = free_port()
    url = f"https://listen.test:{port}"
    server = serve(make_study(NO_PRACTICE, 3, server=f'public_url = "{url}"'))
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=listen.test -keyout listen.key"
    subprocess.run([*request.split(), "-out", "listen.pem"], cwd=tmp_path, check=True)
    (site,) = code_blocks("docs/online.md", "nginx")
    for theirs, ours in [
        ("listen 443", f"listen 127.0.0.1:{port}"),
        ("listen.example.org", "listen.test"),
        ("/etc/ssl", str(tmp_path)),
        (":8000", f":{server.port}"),
    ]:
        site = site.replace(theirs, ours)
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    settings = f"daemon off; master_process off; pid pid; events {{}} http {{ {folders} {site} }}"
    (tmp_path / "nginx.conf").write_text(settings)
    process = subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
    try:
        wait_until(lambda: answers(port), "nginx", 20)
        yield server, url
    finally:
        process.kill()
        process.wait()


def test_a_run_and_the_dashboard_over_https(behind_nginx, chromium):
    server, url = behind_nginx
    with chromium.new_context(ignore_https_errors=True) as context:
        listener = Listener(context.new_page(), url).begin()
        listener.rate(2, 4, 6)
        listener.at("finished")
        page = listener.open("/admin").page
        page.fill("#secret", server.secret)
        page.keyboard.press("Enter")
        assert f"Listeners go to {url}" in page.inner_text("#address")
        assert [cookie["secure"] for cookie in context.cookies()] == [True]
    assert list(exported(server.study).similarity) == [2, 4, 6]
