import shutil
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from earmap_core.errors import EarmapError
from earmap_core.study import open_study
from experiment import engines, migrations
from experiment.backups import back_up, list_backups, snapshot
from experiment.database import close_database, guard_rebuild, migrate
from experiment.models import db
from tests.experiment.people import Listener, exported
from tests.experiment.studies import write_stimuli, write_study

QUESTION = """
[[experiment.before]]
kind = "questionnaire"
questions = [{ name = "remark", text = "Anything?", type = "text" }]
"""


def ask(study, sql):
    with engines.connected(study) as connection:
        result = connection.execute(sa.text(sql))
        rows = result.all() if result.returns_rows else None
        connection.commit()
    return rows


@pytest.fixture
def next_release(monkeypatch, tmp_path):
    """Add a migration, as a later earmap would."""

    def release(*statements):
        folder = shutil.copytree(migrations.FOLDER, tmp_path / "100% migrations")
        lines = "".join(f"    op.execute({statement!r})\n" for statement in statements)
        (folder / "versions" / "9000_next.py").write_text(
            f"from alembic import op\nrevision = '9000'\n"
            f"down_revision = '{migrations.revisions()[-1]}'\ndef upgrade():\n{lines}"
        )
        monkeypatch.setattr(migrations, "FOLDER", folder)

    return release


def test_the_migrations_give_the_models(make_study, database):
    study = make_study(database=database)
    migrate(study)
    with engines.connected(study) as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert compare_metadata(context, db.metadata) == []
        assert context.get_current_revision() == migrations.revisions()[-1]


def test_the_app_syncs_every_commit_and_keeps_off_wal(make_app, study):
    with closing(sqlite3.connect(study.database_file)) as other_program:
        other_program.execute("PRAGMA journal_mode=WAL")
    with make_app(study).app_context():
        names = ["synchronous", "journal_mode", "fullfsync", "foreign_keys", "secure_delete"]
        values = [db.session.scalar(sa.text(f"PRAGMA {name}")) for name in names]
    assert values == [2, "truncate", 1, 1, 1]  # 2 is FULL


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_postgresql_syncs_even_where_its_default_is_not_to(make_app, make_study, database):
    study = make_study(database=database)
    ask(study, f"ALTER DATABASE {database.rpartition('/')[2]} SET synchronous_commit = off")
    with make_app(study).app_context():
        assert db.session.scalar(sa.text("SHOW synchronous_commit")) == "on"
    assert not study.database_file.exists()


def test_a_backup_comes_before_a_migration(make_app, make_study, database, next_release):
    study = make_study(database=database)
    Listener(make_app(study).test_client(), "ann").finish()
    ratings, old = exported(study), migrations.revisions()[-1]
    assert list_backups(study) == []
    next_release("ALTER TABLE trials ADD COLUMN extra INTEGER")
    assert exported(study).equals(ratings)
    assert ask(study, "SELECT * FROM alembic_version") == [(old,)]  # reading changed nothing
    make_app(study)
    make_app(study)
    (backup,) = list_backups(study)
    assert ask(study, "SELECT * FROM alembic_version") == [("9000",)]
    assert exported(study).equals(ratings)
    with closing(sqlite3.connect(backup)) as copy:
        assert copy.execute("SELECT * FROM alembic_version").fetchall() == [(old,)]
        assert copy.execute("SELECT count(rating) FROM trials").fetchone() == (9,)


def test_a_failed_migration_changes_nothing(make_app, make_study, database, next_release):
    study = make_study(database=database)
    Listener(make_app(study).test_client(), "ann").finish()
    next_release("DROP TABLE conflicts", "DELETE FROM trials", "SELECT nonsense")
    with pytest.raises(EarmapError, match="nonsense"):
        migrate(study)
    assert ask(study, "SELECT count(rating) FROM trials") == [(9,)]
    assert ask(study, "SELECT count(*) FROM conflicts") == [(0,)]


def test_a_newer_database_is_refused(make_app, make_study, database, run):
    study = make_study(database=database)
    migrate(study)
    ask(study, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(EarmapError, match=r"A newer earmap wrote .* Upgrade earmap"):
        make_app(study)
    assert "A newer earmap" in run("export", "--study", study.folder, ok=False)
    assert ask(study, "SELECT * FROM alembic_version") == [("9999",)]


def test_another_programs_database_is_left_alone(make_app, make_study, database):
    study = make_study(database=database)
    ask(study, "CREATE TABLE recipes (name TEXT)")
    with pytest.raises(EarmapError, match="not earmap's"):
        make_app(study)


def test_a_damaged_file_is_named_and_kept(make_app, study, run):
    study.database_file.write_bytes(b"not a database" * 100)
    with pytest.raises(EarmapError, match=r"responses\.sqlite.*damaged"):
        make_app(study)
    assert "damaged" in run("export", "--study", study.folder, ok=False)
    assert study.database_file.read_bytes() == b"not a database" * 100


@pytest.mark.parametrize("url", ["mysql://ann:hunter2@127.0.0.1/x", "hunter2"])
def test_a_wrong_url_is_refused_without_showing_it(make_app, make_study, url):
    with pytest.raises(EarmapError, match=r"server\.database_url") as refusal:
        make_app(make_study(database=url))
    assert "hunter2" not in str(refusal.value)


def test_a_missing_postgresql_database_is_named(make_app, make_study, postgresql):
    url = postgresql.replace("earmap@", "earmap:hunter2@")
    with pytest.raises(EarmapError, match="PostgreSQL database 'absent'") as refusal:
        make_app(make_study(database=f"{url}/absent"))
    assert "hunter2" not in str(refusal.value)


def test_a_full_disk_is_never_a_success(make_app, make_study, caplog):
    study = make_study(stimuli=19)
    app = make_app(study)
    listener = Listener(app.test_client(), "ann")
    connection = app.extensions["sqlite"].connection
    connection.execute("PRAGMA max_page_count=1")  # SQLite now reports a full disk if it must grow
    replies = {index: listener.rate(index) for index in range(3, 174)}
    refused = [index for index, reply in replies.items() if reply.status_code != 200]
    assert {replies[index].status_code for index in refused} == {507}
    assert replies[refused[0]].json["error"] == "disk_full"
    assert f"The disk is full, so {study.database_file}" in caplog.text
    assert set(exported(study)["position"]) == set(replies) - set(refused)
    connection.execute("PRAGMA max_page_count=1000000")
    assert all(listener.rate(index).status_code == 200 for index in refused)
    assert len(exported(study)) == 171


def test_a_file_that_another_program_holds_is_a_clear_error(make_app, study, monkeypatch, run):
    monkeypatch.setattr(engines, "BUSY_TIMEOUT_S", 0.05)
    listener = Listener(make_app(study).test_client(), "ann")
    with closing(sqlite3.connect(study.database_file)) as other_program:
        other_program.execute("BEGIN EXCLUSIVE")
        assert listener.rate(3).status_code == 503
        assert "Close the program" in run("export", "--study", study.folder, ok=False)
    assert listener.rate(3).status_code == 200


def test_a_long_reader_holds_up_no_rating_and_sees_one_instant(make_app, make_study, database):
    study = make_study(database=database)
    listener = Listener(make_app(study).test_client(), "ann")
    count = sa.text("SELECT count(rating) FROM trials")
    with snapshot(study) as reader:
        assert listener.rate(3).status_code == 200
        assert reader.scalar(count) == 0
    with snapshot(study) as reader:
        assert reader.scalar(count) == 1


def test_a_backup_can_take_the_databases_place(make_app, make_study, database, tmp_path):
    study = make_study(QUESTION, database=database)
    listener = Listener(make_app(study).test_client(), "ann")
    listener.answer("questionnaire", remark="Flûte à bec")
    listener.finish()
    restored = write_study(tmp_path / "restored", QUESTION)
    shutil.copy(back_up(study=study), restored.database_file)
    assert len(list((study.folder / "backups").iterdir())) == 1
    for name in ["ratings.csv", "participants.csv", "steps.csv"]:
        assert exported(restored, name).equals(exported(study, name))
    listener.client = make_app(restored).test_client()
    assert listener.stage() == "finished"
    Listener(listener.client, "bob")


def test_a_moved_study_goes_on(make_app, study, tmp_path):
    app = make_app(study)
    listener = Listener(app.test_client(), "ann")
    listener.rate(3, 7)
    close_database(app)
    moved = open_study(study.folder.rename(tmp_path / "Étude #2 100%?"))
    moved_app = make_app(moved)
    listener.client = moved_app.test_client()
    assert listener.rate(4, 2).status_code == 200
    assert list(exported(moved)["similarity"]) == [7, 2]
    assert moved_app.config["DASHBOARD_SECRET"] == app.config["DASHBOARD_SECRET"]


def test_a_rebuild_is_guarded_once_there_are_real_ratings(make_app, make_study, database, tmp_path):
    study = make_study(database=database)
    other_sounds = write_stimuli(tmp_path / "other", ["x", "y", "z"])
    guard_rebuild(study, other_sounds)
    assert not study.database_file.exists()
    Listener(make_app(study).test_client(), "ann").rate(3)
    with pytest.raises(EarmapError, match="already rated"):
        guard_rebuild(study, other_sounds)
