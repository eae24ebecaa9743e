-- Times are Unix microseconds, and 0 for never.

CREATE TABLE sessions (
    id         TEXT PRIMARY KEY,
    updated_at INTEGER NOT NULL,
    running    INTEGER NOT NULL,
    view       TEXT NOT NULL, -- JSON: the session as clients last saw it
    evidence   TEXT NOT NULL  -- JSON: what the daemon needs to take it up again
) STRICT;

CREATE INDEX sessions_by_time ON sessions (updated_at);

CREATE TABLE events (
    -- AUTOINCREMENT: an answer names its review by id, so none may be used twice.
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    key          TEXT NOT NULL UNIQUE, -- one incident is one event
    session_id   TEXT NOT NULL,
    time         INTEGER NOT NULL,
    kind         TEXT NOT NULL,
    severity     TEXT NOT NULL,
    cause        TEXT NOT NULL,
    message      TEXT NOT NULL,
    title        TEXT NOT NULL,
    dir          TEXT NOT NULL,
    acked        INTEGER NOT NULL,
    resolved     INTEGER NOT NULL,
    open         INTEGER NOT NULL,
    seen_at      INTEGER NOT NULL,
    announced_at INTEGER NOT NULL
) STRICT;

CREATE INDEX events_by_session ON events (session_id);
CREATE INDEX events_open ON events (session_id) WHERE open;

CREATE TABLE watch (
    id    INTEGER PRIMARY KEY CHECK (id = 1),
    state TEXT NOT NULL -- JSON: what the daemon remembers of the watch itself
) STRICT;
