-- The server fills `moves`, `copy_keys`, `packed` and `file_hash` before the next migration.

-- How far the time of day was ahead of the steady clock, which times runs. It changes only when the
-- system's clock is stepped. The times in checkpoints, races and the tables below are steady ones.
ALTER TABLE tickets ADD COLUMN clock_lead BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN clock_lead BIGINT NOT NULL DEFAULT 0;
-- Boards that were cut off the run's end, since they arrived late.
ALTER TABLE runs ADD COLUMN late_boards BIGINT NOT NULL DEFAULT 0;
-- Its keys in the table of that name, 8 bytes each.
ALTER TABLE runs ADD COLUMN copy_keys BLOB;
ALTER TABLE runs ADD COLUMN moves BLOB;

-- Set for a chart of a file, whose replays are only for those who have that file.
ALTER TABLE courses ADD COLUMN file_hash TEXT;
-- When it was last picked, to the hour. Null once a sweep has found it in use.
ALTER TABLE courses ADD COLUMN picked_at BIGINT DEFAULT 0;
ALTER TABLE courses ADD COLUMN packed BLOB;

CREATE INDEX courses_by_file ON courses (file_hash) WHERE file_hash IS NOT NULL;
CREATE INDEX courses_to_sweep ON courses (picked_at) WHERE picked_at IS NOT NULL;

-- Deleting a course and its leaderboard looks for whatever refers to them.
DROP INDEX runs_by_entrant;
CREATE INDEX runs_by_leaderboard ON runs (leaderboard_id, player_id);
CREATE INDEX tickets_by_leaderboard ON tickets (leaderboard_id);
CREATE INDEX first_tickets_by_leaderboard ON first_tickets (leaderboard_id);
CREATE INDEX dailies_by_course ON dailies (course_id);

-- Long work on the player's rows that has begun and must be finished: `review` or `delete`.
ALTER TABLE players ADD COLUMN pending_task TEXT;

CREATE INDEX players_with_tasks ON players (pending_task) WHERE pending_task IS NOT NULL;

-- Where a near copy finds its source. The first run to have a key keeps it.
CREATE TABLE copy_keys (
    copy_key BIGINT NOT NULL PRIMARY KEY,
    -- As bytes, since every run has six of these rows.
    run BLOB NOT NULL
) WITHOUT ROWID;

-- Successes that a room saw as they were raced, which settle who copied whom.
CREATE TABLE sightings (
    player_id TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    race_id TEXT NOT NULL,
    -- How many of the racer's successes came before these.
    position BIGINT NOT NULL,
    starts_at BIGINT NOT NULL,
    successes BLOB NOT NULL,
    PRIMARY KEY (player_id, race_id, position)
);

CREATE INDEX sightings_by_start ON sightings (starts_at);

-- Times when no node was serving, or none could reach the database.
CREATE TABLE outages (
    began_at BIGINT NOT NULL PRIMARY KEY,
    ended_at BIGINT NOT NULL
);

-- A bot's account often goes when it leaves its room, and its place stays here.
CREATE TABLE race_bots (
    race_id TEXT NOT NULL REFERENCES race_results (id) ON DELETE CASCADE,
    bot_id TEXT NOT NULL,
    name TEXT NOT NULL,
    place BIGINT NOT NULL,
    score BIGINT NOT NULL,
    finished BIGINT NOT NULL,
    PRIMARY KEY (race_id, bot_id)
);

INSERT INTO race_bots
    SELECT race_id, player_id, name, place, score, finished
    FROM race_places JOIN players ON id = player_id WHERE league = 'bots' AND banned = 0;
