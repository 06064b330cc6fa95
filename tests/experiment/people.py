"""A listener and a researcher who use a Flask test client or an httpx client."""

import re

from experiment.export import export_tables


class Listener:
    def __init__(self, client, code, **more):
        reply = client.post("/api/participants", json={"code": code, **more})
        assert reply.status_code == 201, reply.text
        self.client, self.run = client, _json(reply)
        self.headers = {"Authorization": f"Bearer {self.run['token']}"}

    def rate(self, index, rating=5, **more):
        answer = {"rating": rating, "response_ms": 800 + index, **more}
        return self.client.put(f"/api/trials/{index}", json=answer, headers=self.headers)

    def answer(self, step, attempt=1, **answers):
        return self.client.put(f"/api/steps/{step}/{attempt}", json=answers, headers=self.headers)

    def stage(self):
        self.run = _json(self.client.post("/api/run", headers=self.headers))
        return self.run["stage"]

    def finish(self, rating=lambda trial: trial["index"] % 9 + 1):
        self.stage()
        for trial in self.run["trials"]:
            assert self.rate(trial["index"], rating(trial)).status_code == 200
        return self


class Researcher:
    def __init__(self, client, secret):
        self.client = client
        self.token = form_token(client.get("/admin/login"))
        assert self.post("/admin/login", secret=secret).status_code == 200
        self.token = form_token(client.get("/admin"))

    def get(self, path):
        return self.client.get(path, follow_redirects=True)

    def post(self, path, **form):
        form["csrf_token"] = self.token
        return self.client.post(path, data=form, follow_redirects=True)


def log_in(app):
    return Researcher(app.test_client(), app.config["DASHBOARD_SECRET"])


def form_token(page):
    return re.search(r'name="csrf_token" value="([^"]+)"', page.text)[1]


def exported(study, name="ratings.csv", *, simulated=False):
    return export_tables(study, simulated=simulated)[name]


def _json(reply):
    return reply.json() if callable(reply.json) else reply.json
