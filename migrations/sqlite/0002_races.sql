-- A race that ended. Its row is also what keeps it from being rated twice.
CREATE TABLE race_results (
    id TEXT NOT NULL PRIMARY KEY,
    access TEXT NOT NULL,
    -- The course's summary.
    course TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    ended_at BIGINT NOT NULL
);

CREATE TABLE race_places (
    race_id TEXT NOT NULL REFERENCES race_results (id) ON DELETE CASCADE,
    player_id TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    place BIGINT NOT NULL,
    score BIGINT NOT NULL,
    finished BIGINT NOT NULL,
    -- Both are set for a rated race.
    rating_before BIGINT,
    rating_after BIGINT,
    -- The race's own, for the index below.
    ended_at BIGINT NOT NULL,
    PRIMARY KEY (race_id, player_id)
);

CREATE INDEX race_places_by_player ON race_places (player_id, ended_at DESC);

-- A result may name a player's own file, so it goes with the last of its racers.
CREATE TRIGGER forget_deserted_races AFTER DELETE ON race_places
WHEN NOT EXISTS (SELECT 1 FROM race_places WHERE race_id = OLD.race_id)
BEGIN
    DELETE FROM race_results WHERE id = OLD.race_id;
END;

-- Leads from a place to the run that was submitted for it.
CREATE INDEX tickets_by_race ON tickets (race_id) WHERE race_id IS NOT NULL;

-- Glicko-2. A player has no row in a mode until their first rated race.
CREATE TABLE ratings (
    player_id TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    mode TEXT NOT NULL,
    rating DOUBLE PRECISION NOT NULL,
    deviation DOUBLE PRECISION NOT NULL,
    volatility DOUBLE PRECISION NOT NULL,
    races BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    rated_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, mode)
);
