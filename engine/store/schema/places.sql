-- Where each customer's message lies in the mailbox: domain.place.Place.
CREATE TABLE places (
    id TEXT PRIMARY KEY,
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    at REAL NOT NULL,
    whereabouts TEXT NOT NULL,
    folder TEXT NOT NULL,
    run_id INTEGER REFERENCES runs -- The run that archives it.
) WITHOUT ROWID;
CREATE INDEX places_by_message ON places (message);
CREATE INDEX places_by_run ON places (run_id);
