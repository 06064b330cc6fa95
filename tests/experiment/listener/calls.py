"""A listener who uses the HTTP API alone, and what the export then holds."""

from sqlalchemy import select

from experiment.database import reading_database
from experiment.export import export_tables
from experiment.models import Participant, db
from experiment.protocol import load_protocol
from experiment.steps import Attempt


class Caller:
    def __init__(self, client, code="P01", **more):
        reply = client.post("/api/participants", json={"code": code, **more})
        assert reply.status_code == 201, reply.json
        self.client, self.joined = client, reply.json
        self.headers = {"Authorization": f"Bearer {reply.json['token']}"}

    def put(self, path, body):
        return self.client.put(f"/api/{path}", json=body, headers=self.headers)

    def rate(self, index, rating=7):
        return self.put(f"trials/{index}", {"rating": rating, "response_ms": 812})

    def run(self):
        return self.client.post("/api/run", headers=self.headers).json

    def finish(self):
        for trial in self.run()["trials"]:
            assert self.rate(trial["index"]).status_code == 200
        return self


def table(study, name="ratings"):
    return export_tables(study, simulated=False)[f"{name}.csv"]


def kinds_stored(study):
    with reading_database(study):
        return db.session.scalars(select(Participant.kind)).all()


def right_choices(study, step_name, attempt=1, pseudonym="L001"):
    """What only the server knows: the answers of a listener's headphone check."""
    with reading_database(study):
        secret = db.session.scalar(select(Participant.secret).filter_by(pseudonym=pseudonym))
    step = next(step for step in load_protocol(study).before if step.name == step_name)
    return [step.answer(trial + 1, Attempt(attempt, secret)) for trial in range(step.trials)]


def wrong(choices):
    return [choice % 3 + 1 for choice in choices]
