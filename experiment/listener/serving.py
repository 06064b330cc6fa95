"""The protocol that a running server follows, kept in step with the stimuli on disk."""

from dataclasses import dataclass

from flask import Flask, current_app

from earmap_core.errors import EarmapError
from earmap_core.stimulus_set import MANIFEST_FILE
from earmap_core.study import Study
from experiment.models import db
from experiment.protocol import Protocol, load_protocol
from experiment.refusal import Refusal
from experiment.setup import adopt_setup


@dataclass(frozen=True)
class _Served:
    protocol: Protocol
    manifest: bytes
    intact: bool = True


def init_app(app: Flask) -> None:
    study = app.config["STUDY"]
    app.extensions["earmap_protocol"] = _load(study, _read_manifest(study))


def current_protocol(*, intact: bool = False) -> Protocol:
    """Follow a rebuild where that is allowed. If it is not, those who have begun may go on.

    `intact` refuses in that case. Call this before the request's first statement.
    """
    served: _Served = current_app.extensions["earmap_protocol"]
    study = served.protocol.study
    manifest = _read_manifest(study)
    if manifest != served.manifest:
        try:
            served = _load(study, manifest)
        except EarmapError as error:
            db.session.rollback()
            current_app.logger.error("No new listener can start. %s", error)
            served = _Served(served.protocol, manifest, intact=False)
        current_app.extensions["earmap_protocol"] = served
    if intact and not served.intact:
        raise Refusal(503, "stimuli_changed", "The study's stimuli have changed.")
    return served.protocol


def _load(study: Study, manifest: bytes) -> _Served:
    protocol = load_protocol(study)
    adopt_setup(protocol)
    db.session.commit()
    return _Served(protocol, manifest)


def _read_manifest(study: Study) -> bytes:
    try:
        return (study.stimuli_folder / MANIFEST_FILE).read_bytes()
    except OSError:
        return b""
