-- Mirrors ../sqlite/0007_events.sql, which says what each column is for.

ALTER TABLE players ADD COLUMN may_organise BIGINT NOT NULL DEFAULT 0;
ALTER TABLE leaderboards ADD COLUMN is_private BIGINT NOT NULL DEFAULT 0;

CREATE TABLE invitations (
    hash TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    uses_left BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE events (
    id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    kind TEXT COLLATE "C" NOT NULL,
    name TEXT COLLATE "C" NOT NULL,
    organiser_id TEXT COLLATE "C" REFERENCES players (id) ON DELETE SET NULL,
    is_private BIGINT NOT NULL,
    starts_at BIGINT NOT NULL,
    ends_at BIGINT NOT NULL,
    course_count BIGINT NOT NULL,
    programme TEXT COLLATE "C" NOT NULL,
    closed_at BIGINT,
    announced BIGINT NOT NULL DEFAULT 0,
    announced_leader TEXT COLLATE "C" REFERENCES players (id) ON DELETE SET NULL,
    leader_announced_at BIGINT NOT NULL DEFAULT 0
);

CREATE INDEX events_by_end ON events (ends_at);
CREATE INDEX events_unclosed ON events (ends_at) WHERE closed_at IS NULL;
CREATE INDEX events_by_organiser ON events (organiser_id) WHERE organiser_id IS NOT NULL;

CREATE TABLE event_courses (
    leaderboard_id TEXT COLLATE "C" NOT NULL REFERENCES leaderboards (id),
    lanes BIGINT NOT NULL,
    event_id TEXT COLLATE "C" NOT NULL REFERENCES events (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    attempts BIGINT,
    course_id TEXT COLLATE "C" NOT NULL REFERENCES courses (id),
    PRIMARY KEY (leaderboard_id, lanes)
);

CREATE INDEX event_courses_by_event ON event_courses (event_id);
CREATE INDEX event_courses_by_course ON event_courses (course_id);

CREATE TABLE event_sources (
    event_id TEXT COLLATE "C" NOT NULL REFERENCES events (id) ON DELETE CASCADE,
    leaderboard_id TEXT COLLATE "C" NOT NULL,
    slot BIGINT NOT NULL,
    part BIGINT NOT NULL,
    division BIGINT,
    worth BIGINT NOT NULL,
    perfect_score BIGINT NOT NULL,
    PRIMARY KEY (event_id, leaderboard_id)
);

CREATE INDEX event_sources_by_leaderboard ON event_sources (leaderboard_id);

CREATE TABLE event_attempts (
    player_id TEXT COLLATE "C" NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    event_id TEXT COLLATE "C" NOT NULL REFERENCES events (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    taken BIGINT NOT NULL,
    PRIMARY KEY (player_id, event_id, position)
);

CREATE INDEX event_attempts_by_event ON event_attempts (event_id);

CREATE TABLE event_results (
    event_id TEXT COLLATE "C" NOT NULL REFERENCES events (id) ON DELETE CASCADE,
    player_id TEXT COLLATE "C" NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    division BIGINT,
    division_id TEXT COLLATE "C",
    parts TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (event_id, player_id)
);

CREATE INDEX event_results_by_player ON event_results (player_id);

CREATE TABLE performances (
    player_id TEXT COLLATE "C" NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    leaderboard_id TEXT COLLATE "C" NOT NULL,
    run_id TEXT COLLATE "C" NOT NULL,
    course_id TEXT COLLATE "C" NOT NULL,
    song TEXT COLLATE "C" NOT NULL,
    lanes BIGINT NOT NULL,
    rating BIGINT NOT NULL,
    accuracy BIGINT NOT NULL,
    skill BIGINT NOT NULL,
    is_ranked BIGINT NOT NULL,
    PRIMARY KEY (player_id, leaderboard_id, lanes)
);

CREATE INDEX performances_by_rating ON performances (lanes, rating);

CREATE TABLE skills (
    player_id TEXT COLLATE "C" NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    lanes BIGINT NOT NULL,
    date TEXT COLLATE "C" NOT NULL,
    skill BIGINT NOT NULL,
    ranked_skill BIGINT NOT NULL,
    PRIMARY KEY (player_id, lanes, date)
);

CREATE TABLE recounts (
    player_id TEXT COLLATE "C" NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    leaderboard_id TEXT COLLATE "C" NOT NULL,
    change BIGINT NOT NULL,
    PRIMARY KEY (player_id, leaderboard_id)
);

INSERT INTO recounts SELECT player_id, leaderboard_id, 0 FROM entries;
