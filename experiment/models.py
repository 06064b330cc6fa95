"""The tables of a study's database. Times are UTC; no address or browser detail is stored."""

from datetime import UTC, datetime
from typing import Any, Literal

from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import JSON, ForeignKey, MetaData, String, Text, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

Kind = Literal["real", "simulated", "preview"]
Role = Literal["practice", "main", "repeat", "identical"]
Lateness = Literal["after_resume", "after_close"]


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )


db = SQLAlchemy(model_class=Base)


def now() -> datetime:
    """UTC without a zone, which both databases store and return unchanged."""
    return datetime.now(UTC).replace(tzinfo=None)


def _owner() -> ForeignKey:
    return ForeignKey("participants.id", ondelete="CASCADE")


class Setup(Base):
    """What gives a rating its meaning: the sounds, the gap, the question and the scale."""

    __tablename__ = "setups"

    id: Mapped[str] = mapped_column(String(64), primary_key=True)
    scale_points: Mapped[int]
    description: Mapped[dict[str, Any]] = mapped_column(JSON)


class Wording(Base):
    """What else listeners were told and asked. Unlike the setup, it may change during a study."""

    __tablename__ = "wordings"

    id: Mapped[str] = mapped_column(String(16), primary_key=True)
    description: Mapped[dict[str, Any]] = mapped_column(JSON)


class StudyState(Base):
    """One row, with id 1. Writing to it takes turns among all server processes."""

    __tablename__ = "study_state"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    setup_id: Mapped[str | None] = mapped_column(ForeignKey("setups.id"))
    closed_at: Mapped[datetime | None]


class Participant(Base):
    """A listener. Whether they have finished follows from their trials."""

    __tablename__ = "participants"
    __table_args__ = (UniqueConstraint("kind", "number"), UniqueConstraint("kind", "code_key"))

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[Kind] = mapped_column(String(16))
    number: Mapped[int]
    pseudonym: Mapped[str] = mapped_column(String(16), unique=True)
    code: Mapped[str | None] = mapped_column(Text)
    # The code without regard to case; NULL frees the code for another run.
    code_key: Mapped[str | None] = mapped_column(Text)
    # Never sent to the page: it decides the right answers of the headphone checks.
    secret: Mapped[str] = mapped_column(String(32))
    setup_id: Mapped[str] = mapped_column(ForeignKey("setups.id"))
    wording_id: Mapped[str] = mapped_column(ForeignKey("wordings.id"))
    language: Mapped[str] = mapped_column(String(16))
    started_at: Mapped[datetime]
    consented_at: Mapped[datetime | None]
    trials_drawn_at: Mapped[datetime | None]
    screen_failed_at: Mapped[datetime | None]
    screen_overridden_at: Mapped[datetime | None]
    excluded_at: Mapped[datetime | None]
    exclusion_reason: Mapped[str | None] = mapped_column(Text)
    withdrawn_at: Mapped[datetime | None]


class Token(Base):
    """A browser's right to answer for a participant. A replaced one still delivers late answers."""

    __tablename__ = "tokens"

    sha256: Mapped[str] = mapped_column(String(64), primary_key=True)
    participant_id: Mapped[int] = mapped_column(_owner(), index=True)
    replaced_at: Mapped[datetime | None]


class Link(Base):
    """A link that works once: it resumes a participant's run or, with none, starts a preview."""

    __tablename__ = "links"

    sha256: Mapped[str] = mapped_column(String(64), primary_key=True)
    participant_id: Mapped[int | None] = mapped_column(_owner())
    expires_at: Mapped[datetime]


class Trial(Base):
    """A pair in the order heard, and its rating once given: 1 is least similar."""

    __tablename__ = "trials"

    participant_id: Mapped[int] = mapped_column(_owner(), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    role: Mapped[Role] = mapped_column(String(16))
    a: Mapped[str] = mapped_column(Text)
    b: Mapped[str] = mapped_column(Text)
    a_sha256: Mapped[str] = mapped_column(String(64))
    b_sha256: Mapped[str] = mapped_column(String(64))
    rating: Mapped[int | None]
    response_ms: Mapped[int | None]
    replays: Mapped[int | None]
    device_rate_hz: Mapped[int | None]
    received_at: Mapped[datetime | None]
    late: Mapped[Lateness | None] = mapped_column(String(16))


class Conflict(Base):
    """A different rating of a trial that already had one. The first one counts."""

    __tablename__ = "conflicts"

    participant_id: Mapped[int] = mapped_column(_owner(), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    rating: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    response_ms: Mapped[int | None]
    replays: Mapped[int | None]
    device_rate_hz: Mapped[int | None]
    received_at: Mapped[datetime]
    late: Mapped[Lateness | None] = mapped_column(String(16))


class StepResult(Base):
    """One attempt at a step of the protocol, such as a questionnaire or a headphone check."""

    __tablename__ = "step_results"

    id: Mapped[int] = mapped_column(primary_key=True)
    participant_id: Mapped[int] = mapped_column(_owner(), index=True)
    step: Mapped[str] = mapped_column(Text)
    attempt: Mapped[int]
    passed: Mapped[bool]
    # What was sent, and what it gives the participants' table: {column name: text or number}.
    sent: Mapped[dict[str, Any]] = mapped_column(JSON)
    answers: Mapped[dict[str, Any]] = mapped_column(JSON)
    conflict: Mapped[bool]
    received_at: Mapped[datetime]
    late: Mapped[Lateness | None] = mapped_column(String(16))


class AllowedCode(Base):
    """If there is any, only these codes may take part."""

    __tablename__ = "allowed_codes"

    code_key: Mapped[str] = mapped_column(Text, primary_key=True)
    code: Mapped[str] = mapped_column(Text)
