CREATE TABLE reminders (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- An id is never used twice, although rows are deleted.
    ticket_id TEXT NOT NULL REFERENCES tickets ON DELETE CASCADE,
    kind TEXT NOT NULL, -- domain.reminder.ReminderKind
    text TEXT NOT NULL,
    made_at REAL NOT NULL,
    due_at REAL NOT NULL,
    done_at REAL -- Set when a person ends it. One that ends by itself is deleted.
);
CREATE INDEX reminders_by_ticket ON reminders (ticket_id);
CREATE INDEX reminders_open ON reminders (due_at) WHERE done_at IS NULL;

CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ticket_id TEXT NOT NULL REFERENCES tickets ON DELETE CASCADE,
    author TEXT NOT NULL,
    at REAL NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX notes_by_ticket ON notes (ticket_id);
