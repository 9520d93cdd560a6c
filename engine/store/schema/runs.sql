CREATE TABLE traces (
    id INTEGER PRIMARY KEY,
    ticket_id TEXT REFERENCES tickets ON DELETE SET NULL,
    version TEXT NOT NULL,
    created_at REAL NOT NULL,
    cost REAL,
    spans TEXT NOT NULL
);
CREATE INDEX traces_by_ticket ON traces (ticket_id, created_at, cost); -- It covers the stats.

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    workflow TEXT NOT NULL,
    kind TEXT NOT NULL, -- domain.run.RunKind
    version TEXT NOT NULL,
    ticket_id TEXT REFERENCES tickets ON DELETE SET NULL,
    once TEXT UNIQUE, -- A second start with this key returns the first run.
    state TEXT NOT NULL CHECK (state IN ('running', 'paused', 'completed', 'failed', 'cancelled')),
    due_at REAL NOT NULL, -- A running run goes on at this time.
    error TEXT NOT NULL, -- Why it failed or, while running, why it waits.
    created_at REAL NOT NULL,
    ended_at REAL,
    plan TEXT NOT NULL, -- domain.run.Plan
    progress TEXT NOT NULL -- domain.run.Progress
);
CREATE INDEX runs_open ON runs (state, due_at) WHERE state IN ('running', 'failed');
CREATE INDEX runs_of_own_mail ON runs (kind) WHERE kind IN ('mail', 'forward', 'nudge');
CREATE INDEX runs_by_ticket ON runs (ticket_id) WHERE ticket_id IS NOT NULL;

CREATE TABLE reviews (
    id INTEGER PRIMARY KEY,
    run_id INTEGER NOT NULL REFERENCES runs,
    ticket_id TEXT REFERENCES tickets ON DELETE SET NULL,
    kind TEXT NOT NULL CHECK (kind IN ('workflow', 'action', 'mission')),
    step TEXT NOT NULL,
    step_type TEXT NOT NULL, -- approve, ask or action
    title TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('pending', 'approved', 'rejected', 'expired', 'withdrawn')),
    revision INTEGER NOT NULL, -- The current one. The next three columns repeat it for listings.
    hash TEXT NOT NULL,
    flag_count INTEGER NOT NULL,
    edited INTEGER NOT NULL,
    confidence REAL, -- Scored only when a trust rule exists.
    stale INTEGER NOT NULL DEFAULT 0, -- A file that fed the draft has changed.
    created_at REAL NOT NULL,
    expires_at REAL NOT NULL, -- Past it a pending review is expired, whether or not marked so.
    snoozed_until REAL,
    assigned_to TEXT,
    note TEXT,
    decided_at REAL,
    decided_by TEXT,
    reason TEXT NOT NULL DEFAULT '', -- Why it was rejected or withdrawn.
    -- These are stored, because formatting them would take a third of a listing's time.
    created_iso TEXT
        AS (strftime('%Y-%m-%dT%H:%M:%SZ', CAST(created_at AS INTEGER), 'unixepoch')) STORED,
    expires_iso TEXT
        AS (strftime('%Y-%m-%dT%H:%M:%SZ', CAST(expires_at AS INTEGER), 'unixepoch')) STORED
);
CREATE INDEX reviews_by_state ON reviews (state, expires_at);
CREATE INDEX reviews_in_queue -- The queue is counted and put in order from this alone.
ON reviews (ticket_id, expires_at, snoozed_until, stale, created_at, state) WHERE state = 'pending';
CREATE INDEX reviews_by_run ON reviews (run_id);
CREATE INDEX reviews_by_ticket ON reviews (ticket_id) WHERE ticket_id IS NOT NULL;

CREATE TABLE revisions (
    id INTEGER PRIMARY KEY,
    review_id INTEGER NOT NULL REFERENCES reviews,
    number INTEGER NOT NULL,
    run_id INTEGER NOT NULL REFERENCES runs,
    origin TEXT NOT NULL, -- draft, redraft or edit
    created_at REAL NOT NULL,
    hash TEXT NOT NULL,
    draft TEXT NOT NULL, -- The text under review, as proposed.
    body TEXT NOT NULL, -- The same with the reviewer's edit.
    edit TEXT NOT NULL,
    calls TEXT NOT NULL, -- domain.call.ProposedCall
    flags TEXT NOT NULL,
    evidence TEXT NOT NULL DEFAULT '[]', -- domain.evidence.Evidence
    UNIQUE (review_id, number)
);

-- The outbox. A row is written before its call is made.
CREATE TABLE calls (
    id INTEGER PRIMARY KEY,
    run_id INTEGER NOT NULL REFERENCES runs,
    step TEXT NOT NULL,
    action TEXT NOT NULL,
    input TEXT NOT NULL,
    risk TEXT NOT NULL,
    key TEXT NOT NULL,
    released_by TEXT NOT NULL, -- review, policy or trust
    state TEXT NOT NULL
        CHECK (state IN ('started', 'waiting', 'done', 'failed', 'unknown', 'blocked')),
    started_at REAL NOT NULL,
    ended_at REAL,
    result TEXT NOT NULL DEFAULT '{}',
    error TEXT NOT NULL DEFAULT '',
    UNIQUE (run_id, step)
);
CREATE INDEX calls_trusted ON calls (released_by) WHERE released_by = 'trust';

-- Each schedule's last firing, and the keys of events already taken.
CREATE TABLE firings (key TEXT PRIMARY KEY, at REAL NOT NULL) WITHOUT ROWID;

-- What stands in an open editor. It becomes one revision when the editor closes, or after a crash.
CREATE TABLE typing (review_id INTEGER PRIMARY KEY REFERENCES reviews, fields TEXT NOT NULL);
