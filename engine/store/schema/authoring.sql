CREATE TABLE versions (
    id TEXT PRIMARY KEY,
    created_at REAL NOT NULL,
    live_at REAL NOT NULL, -- When it last became the live one.
    git_commit TEXT NOT NULL,
    files TEXT NOT NULL, -- Path → blob id.
    name TEXT NOT NULL DEFAULT '' -- What a person has called it.
);
CREATE TABLE blobs (id TEXT PRIMARY KEY, content BLOB NOT NULL);

-- The reviews that a replay takes by default. One that a person has unpinned is not picked again.
CREATE TABLE pins (review_id INTEGER PRIMARY KEY REFERENCES reviews, pinned INTEGER NOT NULL);

CREATE TABLE dismissed_rules (id TEXT PRIMARY KEY) WITHOUT ROWID;

-- What stands in the editor of a workspace file, until it is saved.
CREATE TABLE unsaved_files (
    file TEXT PRIMARY KEY,
    before BLOB, -- The file as it was when the typing began.
    after BLOB NOT NULL
);

-- Each replayed draft's distance from the approved reply, so that no gain can hide a later loss.
CREATE TABLE replayed (
    review_id INTEGER NOT NULL, -- As in authoring.past.PastReply, so it may name a sent message.
    models TEXT NOT NULL,
    version TEXT NOT NULL,
    distance INTEGER NOT NULL,
    meaning INTEGER NOT NULL DEFAULT 0,
    UNIQUE (review_id, models, version)
);

-- The tickets that have had a say in tuning. None of them can be held out again.
CREATE TABLE tuning_tickets (
    ticket_id TEXT PRIMARY KEY REFERENCES tickets ON DELETE CASCADE
) WITHOUT ROWID;

-- For each skill's file, the tuned edit that waits to be accepted. It holds no customer's text.
CREATE TABLE tuned_edits (file TEXT PRIMARY KEY, edit TEXT NOT NULL);
