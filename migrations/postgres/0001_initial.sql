-- Mirrors ../sqlite/0001_initial.sql, which says what each column is for.
-- Text compares by its bytes, as in SQLite, whatever the database's locale. That is also faster.

CREATE TABLE settings (
    name TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    value TEXT COLLATE "C" NOT NULL
);

CREATE TABLE turns (
    name TEXT COLLATE "C" NOT NULL PRIMARY KEY
);

CREATE TABLE players (
    id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    name TEXT COLLATE "C" NOT NULL,
    name_key TEXT COLLATE "C" NOT NULL UNIQUE,
    look_key TEXT COLLATE "C" NOT NULL UNIQUE,
    league TEXT COLLATE "C" NOT NULL,
    created_at BIGINT NOT NULL,
    banned BIGINT NOT NULL DEFAULT 0,
    runs BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE passwords (
    player_id TEXT COLLATE "C" NOT NULL PRIMARY KEY REFERENCES players (id) ON DELETE CASCADE,
    hash TEXT COLLATE "C" NOT NULL,
    guesses BIGINT NOT NULL DEFAULT 0,
    guessed_at BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE tokens (
    hash TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    player_id TEXT COLLATE "C" NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    created_at BIGINT NOT NULL
);

CREATE INDEX tokens_by_player ON tokens (player_id);

CREATE TABLE follows (
    player_id TEXT COLLATE "C" NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    followed_id TEXT COLLATE "C" NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    PRIMARY KEY (player_id, followed_id)
);

CREATE INDEX follows_by_followed ON follows (followed_id);

CREATE TABLE files (
    hash TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    title TEXT COLLATE "C",
    artist TEXT COLLATE "C",
    duration_ms BIGINT NOT NULL,
    milli_bpm BIGINT NOT NULL,
    analysis_version BIGINT NOT NULL,
    analysis TEXT COLLATE "C" NOT NULL
);

CREATE TABLE uploads (
    player_id TEXT COLLATE "C" NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    file_hash TEXT COLLATE "C" NOT NULL REFERENCES files (hash),
    name TEXT COLLATE "C" NOT NULL,
    kept BIGINT NOT NULL,
    sent_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, file_hash)
);

CREATE INDEX uploads_by_file ON uploads (file_hash);

CREATE TABLE audio (
    object TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    file_hash TEXT COLLATE "C" UNIQUE,
    bytes BIGINT NOT NULL,
    used_at BIGINT NOT NULL
);

CREATE INDEX audio_by_use ON audio (used_at);

CREATE TABLE library (
    file_hash TEXT COLLATE "C" NOT NULL PRIMARY KEY REFERENCES files (hash),
    name TEXT COLLATE "C" NOT NULL
);

CREATE TABLE courses (
    id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    secret_until BIGINT,
    course TEXT COLLATE "C" NOT NULL
);

CREATE TABLE leaderboards (
    id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    runs BIGINT NOT NULL DEFAULT 0,
    secret_until BIGINT,
    date TEXT COLLATE "C",
    subject TEXT COLLATE "C" NOT NULL
);

CREATE INDEX leaderboards_by_date ON leaderboards (date) WHERE date IS NOT NULL;

CREATE TABLE dailies (
    date TEXT COLLATE "C" NOT NULL,
    is_local BIGINT NOT NULL,
    position BIGINT NOT NULL,
    course_id TEXT COLLATE "C" NOT NULL REFERENCES courses (id),
    summary TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (date, is_local, position)
);

CREATE TABLE races (
    id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    starts_at BIGINT NOT NULL
);

CREATE TABLE tickets (
    id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    player_id TEXT COLLATE "C" NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    course_id TEXT COLLATE "C" NOT NULL REFERENCES courses (id),
    leaderboard_id TEXT COLLATE "C" NOT NULL REFERENCES leaderboards (id),
    race_id TEXT COLLATE "C",
    issued_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    unranked TEXT COLLATE "C",
    has_peeked BIGINT NOT NULL DEFAULT 0
);

CREATE INDEX tickets_by_player ON tickets (player_id, leaderboard_id);
CREATE INDEX tickets_by_course ON tickets (course_id);
CREATE INDEX tickets_by_expiry ON tickets (expires_at);

CREATE TABLE first_tickets (
    leaderboard_id TEXT COLLATE "C" NOT NULL REFERENCES leaderboards (id),
    player_id TEXT COLLATE "C" NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    ticket_id TEXT COLLATE "C" NOT NULL UNIQUE REFERENCES tickets (id) ON DELETE CASCADE,
    PRIMARY KEY (player_id, leaderboard_id)
);

CREATE TABLE checkpoints (
    ticket_id TEXT COLLATE "C" NOT NULL REFERENCES tickets (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    hash TEXT COLLATE "C" NOT NULL,
    received_at BIGINT NOT NULL,
    PRIMARY KEY (ticket_id, position)
);

CREATE TABLE runs (
    id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    ticket_id TEXT COLLATE "C" NOT NULL UNIQUE REFERENCES tickets (id) ON DELETE CASCADE,
    course_id TEXT COLLATE "C" NOT NULL REFERENCES courses (id),
    player_id TEXT COLLATE "C" NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    leaderboard_id TEXT COLLATE "C" NOT NULL REFERENCES leaderboards (id),
    number BIGINT NOT NULL,
    arrival BIGINT NOT NULL,
    moves_hash TEXT COLLATE "C" NOT NULL,
    fingerprint TEXT COLLATE "C",
    score BIGINT NOT NULL,
    tally TEXT COLLATE "C" NOT NULL,
    unranked TEXT COLLATE "C",
    flag TEXT COLLATE "C",
    received_at BIGINT NOT NULL,
    play TEXT COLLATE "C" NOT NULL
);

CREATE UNIQUE INDEX runs_by_fingerprint ON runs (course_id, fingerprint);
CREATE UNIQUE INDEX runs_by_player ON runs (player_id, number);
CREATE INDEX runs_by_entrant ON runs (player_id, leaderboard_id);
CREATE INDEX runs_flagged ON runs (received_at) WHERE flag IS NOT NULL;

CREATE TABLE entries (
    leaderboard_id TEXT COLLATE "C" NOT NULL REFERENCES leaderboards (id),
    league TEXT COLLATE "C" NOT NULL,
    place BIGINT NOT NULL,
    player_id TEXT COLLATE "C" NOT NULL REFERENCES players (id),
    run_id TEXT COLLATE "C" NOT NULL,
    set_at BIGINT NOT NULL,
    PRIMARY KEY (leaderboard_id, league, place)
);

CREATE UNIQUE INDEX entries_by_player ON entries (player_id, leaderboard_id);

CREATE TABLE entry_counts (
    leaderboard_id TEXT COLLATE "C" NOT NULL,
    league TEXT COLLATE "C" NOT NULL,
    shift BIGINT NOT NULL,
    bucket BIGINT NOT NULL,
    entries BIGINT NOT NULL,
    PRIMARY KEY (leaderboard_id, league, shift, bucket)
);

-- Every score rewrites rows of these. With room on its page, a rewrite leaves the indexes alone.
ALTER TABLE players SET (fillfactor = 90);
ALTER TABLE leaderboards SET (fillfactor = 80);
ALTER TABLE entry_counts SET (fillfactor = 80);
