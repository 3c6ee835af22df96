-- What running nodes tell each other. None of it is worth backing up.

-- Leases are timed by this one clock, whatever the nodes' own show.
CREATE VIEW database_time AS SELECT CAST(round(unixepoch('subsec') * 1000) AS BIGINT) AS millis;

CREATE TABLE nodes (
    id TEXT NOT NULL PRIMARY KEY,
    -- Where other nodes reach it, and where players do if that is elsewhere.
    address TEXT NOT NULL,
    url TEXT,
    draining BIGINT NOT NULL,
    leased_until BIGINT NOT NULL
);

-- A row counts only while its node's lease runs.
CREATE TABLE rooms (
    code TEXT NOT NULL PRIMARY KEY,
    node_id TEXT NOT NULL,
    -- What anyone may know of it. A private room has none.
    listing TEXT,
    -- Set while it is in the list of rooms, which has the lowest first.
    list_order BIGINT
);

CREATE INDEX rooms_in_list ON rooms (list_order, code) WHERE list_order IS NOT NULL;

-- Players who look for a quick match.
CREATE TABLE searches (
    player_id TEXT NOT NULL PRIMARY KEY REFERENCES players (id) ON DELETE CASCADE,
    league TEXT NOT NULL,
    queue TEXT NOT NULL,
    rating BIGINT NOT NULL,
    since BIGINT NOT NULL,
    renewed_at BIGINT NOT NULL,
    -- Set once a rival is found.
    room_code TEXT
);

CREATE INDEX searches_waiting ON searches (renewed_at) WHERE room_code IS NULL;

-- How many codes of no room a player has tried.
CREATE TABLE wrong_codes (
    player_id TEXT NOT NULL PRIMARY KEY REFERENCES players (id) ON DELETE CASCADE,
    tries BIGINT NOT NULL,
    since BIGINT NOT NULL
);
