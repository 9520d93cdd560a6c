ALTER TABLE messages ADD COLUMN message_id TEXT NOT NULL DEFAULT '';
-- The Message-IDs of what it replies to.
ALTER TABLE messages ADD COLUMN parents TEXT NOT NULL DEFAULT '[]';
-- Its place in the conversation. This is its time, corrected by threading and arrival.
ALTER TABLE messages ADD COLUMN position REAL NOT NULL DEFAULT 0;
-- The ticket's turn that it began, or 0 if it began none.
ALTER TABLE messages ADD COLUMN turn INTEGER NOT NULL DEFAULT 0;
-- The turn that the unsent mailbox draft answers.
ALTER TABLE tickets ADD COLUMN drafted_turn INTEGER NOT NULL DEFAULT 0;

UPDATE messages SET position = at;
UPDATE messages SET turn = began.turn FROM (
    SELECT id, row_number() OVER (PARTITION BY ticket_id ORDER BY id) AS turn FROM (
        SELECT id, ticket_id, at >= max(at) OVER (PARTITION BY ticket_id ORDER BY id) AS newest
        FROM messages WHERE NOT outgoing
    ) WHERE newest
) AS began WHERE began.id = messages.id;
UPDATE messages SET message_id = thread ->> 0, parents = thread -> 1
FROM tickets WHERE tickets.id = ticket_id AND tickets.turn = messages.turn;
UPDATE tickets SET drafted_turn = coalesce((
    SELECT max(plan ->> 'turn') FROM runs JOIN calls ON run_id = runs.id
    WHERE ticket_id = tickets.id AND kind = 'workflow' AND result ->> 'mode' = 'draft'
), turn) WHERE drafted_at IS NOT NULL;
DROP INDEX messages_by_ticket;
CREATE INDEX messages_by_ticket ON messages (ticket_id, position);

-- Mailbox drafts that carry a key of ours which no call in this store has.
CREATE TABLE stray_drafts (
    key TEXT PRIMARY KEY,
    in_reply_to TEXT NOT NULL,
    recipients TEXT NOT NULL, -- A hash of each address.
    at REAL NOT NULL,
    link TEXT NOT NULL,
    adopted INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

-- A forgotten document was a row with no text. Now its hash stands with the forgotten messages.
INSERT OR IGNORE INTO forgotten
SELECT hash FROM documents WHERE id NOT IN (SELECT id FROM document_texts);
DELETE FROM documents WHERE id NOT IN (SELECT id FROM document_texts);
