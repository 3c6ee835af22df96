-- Mirrors ../sqlite/0004_results.sql, which says what each column is for.

ALTER TABLE tickets ADD COLUMN clock_lead BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN clock_lead BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN late_boards BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN copy_keys BYTEA;
ALTER TABLE runs ADD COLUMN moves BYTEA;

ALTER TABLE courses ADD COLUMN file_hash TEXT COLLATE "C";
ALTER TABLE courses ADD COLUMN picked_at BIGINT DEFAULT 0;
ALTER TABLE courses ADD COLUMN packed BYTEA;

CREATE INDEX courses_by_file ON courses (file_hash) WHERE file_hash IS NOT NULL;
CREATE INDEX courses_to_sweep ON courses (picked_at) WHERE picked_at IS NOT NULL;

DROP INDEX runs_by_entrant;
CREATE INDEX runs_by_leaderboard ON runs (leaderboard_id, player_id);
CREATE INDEX tickets_by_leaderboard ON tickets (leaderboard_id);
CREATE INDEX first_tickets_by_leaderboard ON first_tickets (leaderboard_id);
CREATE INDEX dailies_by_course ON dailies (course_id);

ALTER TABLE players ADD COLUMN pending_task TEXT COLLATE "C";

CREATE INDEX players_with_tasks ON players (pending_task) WHERE pending_task IS NOT NULL;

CREATE TABLE copy_keys (
    copy_key BIGINT NOT NULL PRIMARY KEY,
    run BYTEA NOT NULL
);

CREATE TABLE sightings (
    player_id TEXT COLLATE "C" NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    race_id TEXT COLLATE "C" NOT NULL,
    position BIGINT NOT NULL,
    starts_at BIGINT NOT NULL,
    successes BYTEA NOT NULL,
    PRIMARY KEY (player_id, race_id, position)
);

CREATE INDEX sightings_by_start ON sightings (starts_at);

CREATE TABLE outages (
    began_at BIGINT NOT NULL PRIMARY KEY,
    ended_at BIGINT NOT NULL
);

CREATE TABLE race_bots (
    race_id TEXT COLLATE "C" NOT NULL REFERENCES race_results (id) ON DELETE CASCADE,
    bot_id TEXT COLLATE "C" NOT NULL,
    name TEXT COLLATE "C" NOT NULL,
    place BIGINT NOT NULL,
    score BIGINT NOT NULL,
    finished BIGINT NOT NULL,
    PRIMARY KEY (race_id, bot_id)
);

INSERT INTO race_bots
    SELECT race_id, player_id, name, place, score, finished
    FROM race_places JOIN players ON id = player_id WHERE league = 'bots' AND banned = 0;

-- They are compressed already.
ALTER TABLE runs ALTER COLUMN moves SET STORAGE EXTERNAL;
ALTER TABLE courses ALTER COLUMN packed SET STORAGE EXTERNAL;
