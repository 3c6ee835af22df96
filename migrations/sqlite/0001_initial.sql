-- Ids and hashes are lower-case hex, times are milliseconds since 1970 UTC, and documents are JSON.
-- Flags are integers, since sqlx's Any driver cannot read SQLite's BOOLEAN.
-- Whatever belongs to a player cascades from their row, so that deleting it leaves nothing.

CREATE TABLE settings (
    name TEXT NOT NULL PRIMARY KEY,
    value TEXT NOT NULL
);

-- Work that must take turns on every node writes its row here first.
CREATE TABLE turns (
    name TEXT NOT NULL PRIMARY KEY
);

CREATE TABLE players (
    id TEXT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL,
    -- No two names read alike, and no two look alike.
    name_key TEXT NOT NULL UNIQUE,
    look_key TEXT NOT NULL UNIQUE,
    league TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    banned BIGINT NOT NULL DEFAULT 0,
    -- Numbers their runs.
    runs BIGINT NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE TABLE passwords (
    player_id TEXT NOT NULL PRIMARY KEY REFERENCES players (id) ON DELETE CASCADE,
    -- Argon2id, as a PHC string.
    hash TEXT NOT NULL,
    -- Guesses since the last right one, and when the first of them was made.
    guesses BIGINT NOT NULL DEFAULT 0,
    guessed_at BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE tokens (
    hash TEXT NOT NULL PRIMARY KEY,
    player_id TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    created_at BIGINT NOT NULL
);

CREATE INDEX tokens_by_player ON tokens (player_id);

CREATE TABLE follows (
    player_id TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    followed_id TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    PRIMARY KEY (player_id, followed_id)
) WITHOUT ROWID;

CREATE INDEX follows_by_followed ON follows (followed_id);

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
    player_id TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    file_hash TEXT NOT NULL REFERENCES files (hash),
    name TEXT NOT NULL,
    kept BIGINT NOT NULL,
    sent_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, file_hash)
);

CREATE INDEX uploads_by_file ON uploads (file_hash);

-- Every object that the audio store may hold. A row comes before its object and goes after it.
CREATE TABLE audio (
    -- Never used twice, so that deleting an old copy of a file cannot take a new one.
    object TEXT NOT NULL PRIMARY KEY,
    -- Null while the object is being written, and while it waits to be deleted.
    file_hash TEXT UNIQUE,
    bytes BIGINT NOT NULL,
    used_at BIGINT NOT NULL
);

CREATE INDEX audio_by_use ON audio (used_at);

-- The operator's songs, which anyone may pick.
CREATE TABLE library (
    file_hash TEXT NOT NULL PRIMARY KEY REFERENCES files (hash),
    -- The title, if the file's tags have none.
    name TEXT NOT NULL
);

CREATE TABLE courses (
    id TEXT NOT NULL PRIMARY KEY,
    -- Until then it cannot be picked by its id.
    secret_until BIGINT,
    course TEXT NOT NULL
);

CREATE TABLE leaderboards (
    id TEXT NOT NULL PRIMARY KEY,
    -- Numbers its runs in the order that they arrive, which settles ties whatever the clock does.
    runs BIGINT NOT NULL DEFAULT 0,
    -- Set where the course is a secret. Only a player's first ticket then ranks, and until this
    -- time only those who have taken it may see replays.
    secret_until BIGINT,
    -- Set for a daily's.
    date TEXT,
    -- What it ranks.
    subject TEXT NOT NULL
);

CREATE INDEX leaderboards_by_date ON leaderboards (date) WHERE date IS NOT NULL;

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
    player_id TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    course_id TEXT NOT NULL REFERENCES courses (id),
    leaderboard_id TEXT NOT NULL REFERENCES leaderboards (id),
    -- For a room's ticket. The race has no row until it starts, which it may never do.
    race_id TEXT,
    issued_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    -- Why its run cannot rank, if its pick decided that.
    unranked TEXT,
    -- Whether it has opened a secret replay, which shows that its player received it.
    has_peeked BIGINT NOT NULL DEFAULT 0
);

CREATE INDEX tickets_by_player ON tickets (player_id, leaderboard_id);
CREATE INDEX tickets_by_course ON tickets (course_id);
CREATE INDEX tickets_by_expiry ON tickets (expires_at);

-- The ticket that counts, on a secret course's leaderboard. The key settles a tie between requests.
CREATE TABLE first_tickets (
    leaderboard_id TEXT NOT NULL REFERENCES leaderboards (id),
    player_id TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    ticket_id TEXT NOT NULL UNIQUE REFERENCES tickets (id) ON DELETE CASCADE,
    PRIMARY KEY (player_id, leaderboard_id)
);

CREATE TABLE checkpoints (
    ticket_id TEXT NOT NULL REFERENCES tickets (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    hash TEXT NOT NULL,
    received_at BIGINT NOT NULL,
    PRIMARY KEY (ticket_id, position)
);

CREATE TABLE runs (
    id TEXT NOT NULL PRIMARY KEY,
    ticket_id TEXT NOT NULL UNIQUE REFERENCES tickets (id) ON DELETE CASCADE,
    course_id TEXT NOT NULL REFERENCES courses (id),
    player_id TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    leaderboard_id TEXT NOT NULL REFERENCES leaderboards (id),
    -- Its number among its player's runs, and among its leaderboard's.
    number BIGINT NOT NULL,
    arrival BIGINT NOT NULL,
    moves_hash TEXT NOT NULL,
    -- Only the first run with these moves on its course has it.
    fingerprint TEXT,
    score BIGINT NOT NULL,
    tally TEXT NOT NULL,
    unranked TEXT,
    -- Why the operator should look at it.
    flag TEXT,
    received_at BIGINT NOT NULL,
    play TEXT NOT NULL
);

CREATE UNIQUE INDEX runs_by_fingerprint ON runs (course_id, fingerprint);
CREATE UNIQUE INDEX runs_by_player ON runs (player_id, number);
CREATE INDEX runs_by_entrant ON runs (player_id, leaderboard_id);
CREATE INDEX runs_flagged ON runs (received_at) WHERE flag IS NOT NULL;

-- Each player's best ranked run. It does not cascade, since entry_counts must change with it.
CREATE TABLE entries (
    leaderboard_id TEXT NOT NULL REFERENCES leaderboards (id),
    league TEXT NOT NULL,
    -- The score and the arrival in one number, the lowest of which ranks first.
    place BIGINT NOT NULL,
    player_id TEXT NOT NULL REFERENCES players (id),
    run_id TEXT NOT NULL,
    set_at BIGINT NOT NULL,
    PRIMARY KEY (leaderboard_id, league, place)
) WITHOUT ROWID;

CREATE UNIQUE INDEX entries_by_player ON entries (player_id, leaderboard_id);

-- How many entries have `place >> shift = bucket`, for a few shifts. A rank is a sum of these.
CREATE TABLE entry_counts (
    leaderboard_id TEXT NOT NULL,
    league TEXT NOT NULL,
    shift BIGINT NOT NULL,
    bucket BIGINT NOT NULL,
    entries BIGINT NOT NULL,
    PRIMARY KEY (leaderboard_id, league, shift, bucket)
) WITHOUT ROWID;
