"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "allowed_codes",
        sa.Column("code_key", sa.Text(), nullable=False),
        sa.Column("code", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("code_key", name="pk_allowed_codes"),
    )
    op.create_table(
        "setups",
        sa.Column("id", sa.String(length=64), nullable=False),
        sa.Column("scale_points", sa.Integer(), nullable=False),
        sa.Column("description", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_setups"),
    )
    op.create_table(
        "wordings",
        sa.Column("id", sa.String(length=16), nullable=False),
        sa.Column("description", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_wordings"),
    )
    op.create_table(
        "participants",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(length=16), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("pseudonym", sa.String(length=16), nullable=False),
        sa.Column("code", sa.Text()),
        sa.Column("code_key", sa.Text()),
        sa.Column("secret", sa.String(length=32), nullable=False),
        sa.Column("setup_id", sa.String(length=64), nullable=False),
        sa.Column("wording_id", sa.String(length=16), nullable=False),
        sa.Column("language", sa.String(length=16), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("consented_at", sa.DateTime()),
        sa.Column("trials_drawn_at", sa.DateTime()),
        sa.Column("screen_failed_at", sa.DateTime()),
        sa.Column("screen_overridden_at", sa.DateTime()),
        sa.Column("excluded_at", sa.DateTime()),
        sa.Column("exclusion_reason", sa.Text()),
        sa.Column("withdrawn_at", sa.DateTime()),
        sa.ForeignKeyConstraint(["setup_id"], ["setups.id"], name="fk_participants_setup_id"),
        sa.ForeignKeyConstraint(["wording_id"], ["wordings.id"], name="fk_participants_wording_id"),
        sa.PrimaryKeyConstraint("id", name="pk_participants"),
        sa.UniqueConstraint("kind", "code_key", name="uq_participants_kind_code_key"),
        sa.UniqueConstraint("kind", "number", name="uq_participants_kind_number"),
        sa.UniqueConstraint("pseudonym", name="uq_participants_pseudonym"),
    )
    op.create_table(
        "study_state",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("setup_id", sa.String(length=64)),
        sa.Column("closed_at", sa.DateTime()),
        sa.ForeignKeyConstraint(["setup_id"], ["setups.id"], name="fk_study_state_setup_id"),
        sa.PrimaryKeyConstraint("id", name="pk_study_state"),
    )
    op.create_table(
        "conflicts",
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("rating", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("response_ms", sa.Integer()),
        sa.Column("replays", sa.Integer()),
        sa.Column("device_rate_hz", sa.Integer()),
        sa.Column("received_at", sa.DateTime(), nullable=False),
        sa.Column("late", sa.String(length=16)),
        sa.ForeignKeyConstraint(
            ["participant_id"],
            ["participants.id"],
            name="fk_conflicts_participant_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("participant_id", "position", "rating", name="pk_conflicts"),
    )
    op.create_table(
        "links",
        sa.Column("sha256", sa.String(length=64), nullable=False),
        sa.Column("participant_id", sa.Integer()),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["participant_id"],
            ["participants.id"],
            name="fk_links_participant_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("sha256", name="pk_links"),
    )
    op.create_table(
        "step_results",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("step", sa.Text(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("passed", sa.Boolean(), nullable=False),
        sa.Column("sent", sa.JSON(), nullable=False),
        sa.Column("answers", sa.JSON(), nullable=False),
        sa.Column("conflict", sa.Boolean(), nullable=False),
        sa.Column("received_at", sa.DateTime(), nullable=False),
        sa.Column("late", sa.String(length=16)),
        sa.ForeignKeyConstraint(
            ["participant_id"],
            ["participants.id"],
            name="fk_step_results_participant_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name="pk_step_results"),
    )
    op.create_index("ix_step_results_participant_id", "step_results", ["participant_id"])
    op.create_table(
        "tokens",
        sa.Column("sha256", sa.String(length=64), nullable=False),
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("replaced_at", sa.DateTime()),
        sa.ForeignKeyConstraint(
            ["participant_id"],
            ["participants.id"],
            name="fk_tokens_participant_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("sha256", name="pk_tokens"),
    )
    op.create_index("ix_tokens_participant_id", "tokens", ["participant_id"])
    op.create_table(
        "trials",
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("role", sa.String(length=16), nullable=False),
        sa.Column("a", sa.Text(), nullable=False),
        sa.Column("b", sa.Text(), nullable=False),
        sa.Column("a_sha256", sa.String(length=64), nullable=False),
        sa.Column("b_sha256", sa.String(length=64), nullable=False),
        sa.Column("rating", sa.Integer()),
        sa.Column("response_ms", sa.Integer()),
        sa.Column("replays", sa.Integer()),
        sa.Column("device_rate_hz", sa.Integer()),
        sa.Column("received_at", sa.DateTime()),
        sa.Column("late", sa.String(length=16)),
        sa.ForeignKeyConstraint(
            ["participant_id"],
            ["participants.id"],
            name="fk_trials_participant_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("participant_id", "position", name="pk_trials"),
    )
