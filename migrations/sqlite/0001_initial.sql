-- Ids and hashes are lower-case hex, times are milliseconds since 1970 UTC, and documents are JSON.
-- Flags are integers, since sqlx's Any driver cannot read SQLite's BOOLEAN.

CREATE TABLE settings (
    name TEXT NOT NULL PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE players (
    id TEXT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL,
    -- The name with its case folded.
    name_key TEXT NOT NULL UNIQUE,
    league TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

CREATE TABLE tokens (
    hash TEXT NOT NULL PRIMARY KEY,
    player_id TEXT NOT NULL REFERENCES players (id),
    created_at BIGINT NOT NULL
);

-- What follows from an audio file's bytes, whoever sent it.
CREATE TABLE files (
    hash TEXT NOT NULL PRIMARY KEY,
    title TEXT,
    artist TEXT,
    duration_ms BIGINT NOT NULL,
    milli_bpm BIGINT NOT NULL,
    analysis_version BIGINT NOT NULL,
    analysis TEXT NOT NULL
);

-- Who has shown that they have a file, and what they call it.
CREATE TABLE uploads (
    player_id TEXT NOT NULL REFERENCES players (id),
    file_hash TEXT NOT NULL REFERENCES files (hash),
    name TEXT NOT NULL,
    kept BIGINT NOT NULL,
    sent_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, file_hash)
);

CREATE TABLE courses (
    id TEXT NOT NULL PRIMARY KEY,
    course TEXT NOT NULL
);

CREATE TABLE leaderboards (
    id TEXT NOT NULL PRIMARY KEY,
    -- Numbers its runs in the order that they arrive, which settles ties whatever the clock does.
    runs BIGINT NOT NULL DEFAULT 0,
    -- Set where the course is a secret. Only a player's first ticket then ranks, and until this
    -- time only those who have taken it may see replays.
    secret_until BIGINT
);

CREATE TABLE dailies (
    date TEXT NOT NULL,
    is_local BIGINT NOT NULL,
    position BIGINT NOT NULL,
    course_id TEXT NOT NULL REFERENCES courses (id),
    -- As it is listed, so a secret course's has a stand-in for its id.
    summary TEXT NOT NULL,
    PRIMARY KEY (date, is_local, position)
);

-- When each race's run time was zero.
CREATE TABLE races (
    id TEXT NOT NULL PRIMARY KEY,
    starts_at BIGINT NOT NULL
);

CREATE TABLE tickets (
    id TEXT NOT NULL PRIMARY KEY,
    player_id TEXT NOT NULL REFERENCES players (id),
    course_id TEXT NOT NULL REFERENCES courses (id),
    leaderboard_id TEXT NOT NULL REFERENCES leaderboards (id),
    -- For a room's ticket. The race has no row until it starts, which it may never do.
    race_id TEXT,
    issued_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

-- The ticket that counts, on a secret course's leaderboard. The key settles a tie between requests.
CREATE TABLE first_tickets (
    leaderboard_id TEXT NOT NULL REFERENCES leaderboards (id),
    player_id TEXT NOT NULL REFERENCES players (id),
    ticket_id TEXT NOT NULL REFERENCES tickets (id),
    PRIMARY KEY (leaderboard_id, player_id)
);

CREATE TABLE checkpoints (
    ticket_id TEXT NOT NULL REFERENCES tickets (id),
    position BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    hash TEXT NOT NULL,
    received_at BIGINT NOT NULL,
    PRIMARY KEY (ticket_id, position)
);

CREATE TABLE runs (
    id TEXT NOT NULL PRIMARY KEY,
    ticket_id TEXT NOT NULL UNIQUE REFERENCES tickets (id),
    course_id TEXT NOT NULL REFERENCES courses (id),
    moves_hash TEXT NOT NULL,
    fingerprint TEXT,
    score BIGINT NOT NULL,
    tally TEXT NOT NULL,
    unranked TEXT,
    received_at BIGINT NOT NULL,
    play TEXT NOT NULL
);

CREATE INDEX runs_by_fingerprint ON runs (course_id, fingerprint);

-- Each player's best ranked run.
CREATE TABLE entries (
    leaderboard_id TEXT NOT NULL REFERENCES leaderboards (id),
    player_id TEXT NOT NULL REFERENCES players (id),
    league TEXT NOT NULL,
    score BIGINT NOT NULL,
    arrival BIGINT NOT NULL,
    run_id TEXT NOT NULL REFERENCES runs (id),
    set_at BIGINT NOT NULL,
    PRIMARY KEY (leaderboard_id, player_id)
);

CREATE INDEX entries_by_rank ON entries (leaderboard_id, league, score DESC, arrival);
