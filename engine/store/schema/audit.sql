CREATE TABLE audit (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    at REAL NOT NULL,
    event TEXT NOT NULL,
    actor TEXT NOT NULL,
    via TEXT NOT NULL,
    review_id INTEGER,
    ticket_id TEXT,
    data TEXT NOT NULL, -- Never a customer's text.
    note TEXT, -- Free text, which `tickets forget` sets to NULL. The chain covers its hash.
    note_hash TEXT NOT NULL,
    hash TEXT NOT NULL
);
CREATE TRIGGER audit_keeps_rows BEFORE DELETE ON audit
BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
CREATE TRIGGER audit_keeps_values
BEFORE UPDATE OF seq, at, event, actor, via, review_id, ticket_id, data, note_hash, hash ON audit
BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
