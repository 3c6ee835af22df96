-- Mirrors ../sqlite/0002_races.sql, which says what each column is for.

CREATE TABLE race_results (
    id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    access TEXT COLLATE "C" NOT NULL,
    course TEXT COLLATE "C" NOT NULL,
    started_at BIGINT NOT NULL,
    ended_at BIGINT NOT NULL
);

CREATE TABLE race_places (
    race_id TEXT COLLATE "C" NOT NULL REFERENCES race_results (id) ON DELETE CASCADE,
    player_id TEXT COLLATE "C" NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    place BIGINT NOT NULL,
    score BIGINT NOT NULL,
    finished BIGINT NOT NULL,
    rating_before BIGINT,
    rating_after BIGINT,
    ended_at BIGINT NOT NULL,
    PRIMARY KEY (race_id, player_id)
);

CREATE INDEX race_places_by_player ON race_places (player_id, ended_at DESC);

-- Accounts are deleted in turn, so the last racer's deletion sees that the others have gone.
CREATE FUNCTION forget_deserted_race() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM race_results
    WHERE id = OLD.race_id AND NOT EXISTS (SELECT 1 FROM race_places WHERE race_id = OLD.race_id);
    RETURN NULL;
END
$$;

CREATE TRIGGER forget_deserted_races AFTER DELETE ON race_places
FOR EACH ROW EXECUTE FUNCTION forget_deserted_race();

CREATE INDEX tickets_by_race ON tickets (race_id) WHERE race_id IS NOT NULL;

CREATE TABLE ratings (
    player_id TEXT COLLATE "C" NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    mode TEXT COLLATE "C" NOT NULL,
    rating DOUBLE PRECISION NOT NULL,
    deviation DOUBLE PRECISION NOT NULL,
    volatility DOUBLE PRECISION NOT NULL,
    races BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    rated_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, mode)
);
