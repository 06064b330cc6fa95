"""The server that a researcher would write: Flask's own, with Flask-SQLAlchemy's defaults."""

import logging
import secrets
import sys

from flask import Flask, request
from flask_sqlalchemy import SQLAlchemy

path, port = sys.argv[1], int(sys.argv[2])
app = Flask(__name__)
app.config["SQLALCHEMY_DATABASE_URI"] = f"sqlite:///{path}"
db = SQLAlchemy(app)


class Rating(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    token = db.Column(db.String)
    trial = db.Column(db.Integer)
    rating = db.Column(db.Integer)
    response_ms = db.Column(db.Integer)


@app.post("/api/participants")
def sign_up():
    return {"token": secrets.token_urlsafe()}, 201


@app.put("/api/trials/<int:index>")
def rate(index):
    db.session.add(Rating(token=request.headers["Authorization"], trial=index, **request.json))
    db.session.commit()
    return {"stored": True}


with app.app_context():
    db.create_all()
logging.getLogger("werkzeug").setLevel(logging.ERROR)
app.run(port=port)
