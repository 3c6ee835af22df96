-- Events, skill and invitations.

-- Whether the operator lets them make events.
ALTER TABLE players ADD COLUMN may_organise BIGINT NOT NULL DEFAULT 0;

-- Whether it is a private event's, so that profiles do not lead to it.
ALTER TABLE leaderboards ADD COLUMN is_private BIGINT NOT NULL DEFAULT 0;

CREATE TABLE invitations (
    hash TEXT NOT NULL PRIMARY KEY,
    uses_left BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

-- Its standings among everyone are the entries of the leaderboard with the same id.
CREATE TABLE events (
    id TEXT NOT NULL PRIMARY KEY,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    organiser_id TEXT REFERENCES players (id) ON DELETE SET NULL,
    is_private BIGINT NOT NULL,
    starts_at BIGINT NOT NULL,
    ends_at BIGINT NOT NULL,
    course_count BIGINT NOT NULL,
    -- Its courses, divisions and parts, as players are told of them once it has opened.
    programme TEXT NOT NULL,
    -- Set when its standings become final.
    closed_at BIGINT,
    -- How far the webhook has got: 1 after the opening, and 2 after the final standings.
    announced BIGINT NOT NULL DEFAULT 0,
    announced_leader TEXT REFERENCES players (id) ON DELETE SET NULL,
    leader_announced_at BIGINT NOT NULL DEFAULT 0
);

CREATE INDEX events_by_end ON events (ends_at);
CREATE INDEX events_unclosed ON events (ends_at) WHERE closed_at IS NULL;
CREATE INDEX events_by_organiser ON events (organiser_id) WHERE organiser_id IS NOT NULL;

-- What a ticket plays. The charts of one difficulty on different lanes share a leaderboard.
CREATE TABLE event_courses (
    leaderboard_id TEXT NOT NULL REFERENCES leaderboards (id),
    lanes BIGINT NOT NULL,
    event_id TEXT NOT NULL REFERENCES events (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    -- Null for any number.
    attempts BIGINT,
    course_id TEXT NOT NULL REFERENCES courses (id),
    PRIMARY KEY (leaderboard_id, lanes)
);

CREATE INDEX event_courses_by_event ON event_courses (event_id);
CREATE INDEX event_courses_by_course ON event_courses (course_id);

-- The leaderboards whose entries earn points in an event: score * worth / perfect_score.
CREATE TABLE event_sources (
    event_id TEXT NOT NULL REFERENCES events (id) ON DELETE CASCADE,
    leaderboard_id TEXT NOT NULL,
    -- Of the sources with one slot, a player's best counts.
    slot BIGINT NOT NULL,
    -- The column of the standings that it adds to.
    part BIGINT NOT NULL,
    division BIGINT,
    worth BIGINT NOT NULL,
    perfect_score BIGINT NOT NULL,
    PRIMARY KEY (event_id, leaderboard_id)
) WITHOUT ROWID;

CREATE INDEX event_sources_by_leaderboard ON event_sources (leaderboard_id);

CREATE TABLE event_attempts (
    player_id TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    event_id TEXT NOT NULL REFERENCES events (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    taken BIGINT NOT NULL,
    PRIMARY KEY (player_id, event_id, position)
) WITHOUT ROWID;

CREATE INDEX event_attempts_by_event ON event_attempts (event_id);

-- What a player's entry in an event's standings is made of.
CREATE TABLE event_results (
    event_id TEXT NOT NULL REFERENCES events (id) ON DELETE CASCADE,
    player_id TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    division BIGINT,
    -- The leaderboard that holds that division's standings.
    division_id TEXT,
    parts TEXT NOT NULL,
    PRIMARY KEY (event_id, player_id)
) WITHOUT ROWID;

CREATE INDEX event_results_by_player ON event_results (player_id);

-- The skill that a player's most accurate run on a leaderboard shows.
CREATE TABLE performances (
    player_id TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    leaderboard_id TEXT NOT NULL,
    run_id TEXT NOT NULL,
    course_id TEXT NOT NULL,
    song TEXT NOT NULL,
    lanes BIGINT NOT NULL,
    rating BIGINT NOT NULL,
    accuracy BIGINT NOT NULL,
    skill BIGINT NOT NULL,
    -- Whether the server made the chart or its operator added it.
    is_ranked BIGINT NOT NULL,
    PRIMARY KEY (player_id, leaderboard_id, lanes)
) WITHOUT ROWID;

CREATE INDEX performances_by_rating ON performances (lanes, rating);

-- A player's figures at the end of each day on which they changed.
CREATE TABLE skills (
    player_id TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    lanes BIGINT NOT NULL,
    date TEXT NOT NULL,
    skill BIGINT NOT NULL,
    ranked_skill BIGINT NOT NULL,
    PRIMARY KEY (player_id, lanes, date)
) WITHOUT ROWID;

-- Leaderboards on which a player's runs have changed since their points and skill were counted.
CREATE TABLE recounts (
    player_id TEXT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    leaderboard_id TEXT NOT NULL,
    -- Random, and new at each change.
    change BIGINT NOT NULL,
    PRIMARY KEY (player_id, leaderboard_id)
) WITHOUT ROWID;

INSERT INTO recounts SELECT player_id, leaderboard_id, 0 FROM entries;
