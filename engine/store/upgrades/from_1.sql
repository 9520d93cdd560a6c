-- This gives format 1's tables the columns and values of today's. `migrate.py` then rebuilds each
-- table that differs from schema/, which adds the constraints and the indexes.

ALTER TABLE messages ADD COLUMN message_id;
ALTER TABLE messages ADD COLUMN parents;
ALTER TABLE messages ADD COLUMN position;
ALTER TABLE messages ADD COLUMN turn DEFAULT 0;
ALTER TABLE messages ADD COLUMN recalled DEFAULT 0;
ALTER TABLE messages ADD COLUMN automatic DEFAULT 0;
ALTER TABLE messages ADD COLUMN requester DEFAULT '';
UPDATE messages SET requester = tickets.requester FROM tickets
WHERE tickets.id = ticket_id AND NOT outgoing;
UPDATE messages SET automatic = 1
WHERE outgoing AND instr(lower(CAST(substr(raw, 1, 8000) AS TEXT)), 'auto-submitted: auto-');
UPDATE messages SET position = at, parents = header_ids(raw, 'References', 'In-Reply-To'),
    message_id = coalesce(header_ids(raw, 'Message-ID') ->> 0, '');
-- In format 1, a customer's message began a turn unless it was dated before an earlier one.
UPDATE messages SET turn = began.turn FROM (
    SELECT id, row_number() OVER (PARTITION BY ticket_id ORDER BY id) AS turn FROM (
        SELECT id, ticket_id, at >= max(at) OVER (PARTITION BY ticket_id ORDER BY id) AS newest
        FROM messages WHERE NOT outgoing
    ) WHERE newest
) AS began WHERE began.id = messages.id;

ALTER TABLE tickets ADD COLUMN urgency;
ALTER TABLE tickets ADD COLUMN forward_of;
ALTER TABLE tickets ADD COLUMN explanation;
ALTER TABLE tickets ADD COLUMN drafted_turn DEFAULT 0;
UPDATE tickets SET drafted_turn = coalesce((
    SELECT max(plan ->> 'turn') FROM runs JOIN calls ON run_id = runs.id
    WHERE ticket_id = tickets.id AND kind = 'workflow' AND result ->> 'mode' = 'draft'
), turn) WHERE drafted_at IS NOT NULL;
UPDATE tickets SET explanation = reason,
    thread = json_object(
        'message_id', thread ->> 0, 'references', thread -> 1, 'thread_id', thread ->> 2
    ),
    reason = CASE
        WHEN state = 'new' THEN iif(reason = '', 'arrived', 'waiting')
        WHEN state = 'in_review' THEN 'run_open'
        WHEN state = 'done' AND reason = 'drafted, not sent' THEN 'drafted'
        WHEN state = 'done' AND reason = 'sent' THEN 'sent'
        WHEN state = 'done' THEN iif(reason LIKE 'rejected%', 'rejected', 'completed')
        WHEN state = 'failed' THEN iif(
            EXISTS (SELECT 1 FROM runs WHERE ticket_id = tickets.id AND runs.state = 'failed'),
            'delivery_failed', 'drafting_failed'
        )
        WHEN reason = 'sender marked as not support' THEN 'not_support'
        WHEN reason = 'mailing list' THEN 'mailing_list'
        WHEN reason = 'delivery was given up' THEN 'given_up'
        WHEN reason LIKE 'closed in %' THEN 'closed_at_source'
        WHEN reason LIKE 'no reply needed%' THEN 'no_reply_needed'
        WHEN id IN (SELECT ticket_id FROM audit WHERE event = 'ticket.skipped') THEN 'set_aside'
        ELSE 'filtered'
    END;

-- Only the last week's drafts are watched, so that a year's do not bury all else in Attention.
CREATE TABLE reminders AS SELECT rowid AS id, id AS ticket_id, 'unsent' AS kind, '' AS text,
    drafted_at AS made_at, drafted_at + 86400 AS due_at, NULL AS done_at
FROM tickets WHERE drafted_at > unixepoch() - 7 * 86400;

UPDATE runs SET plan = json_set(json_remove(plan, '$.basis'), '$.dependencies', plan -> 'basis');
ALTER TABLE revisions ADD COLUMN evidence DEFAULT '[]';
UPDATE revisions SET flags = (
    SELECT json_group_array(json_object('kind', value ->> 0, 'text', value ->> 1, 'note', value ->> 2))
    FROM json_each(flags)
) WHERE flags != '[]';

-- A ticket that was read from a half-written file could be replaced under another id.
UPDATE runs SET ticket_id = NULL WHERE ticket_id NOT IN (SELECT id FROM tickets);
UPDATE reviews SET ticket_id = NULL WHERE ticket_id NOT IN (SELECT id FROM tickets);
UPDATE traces SET ticket_id = NULL WHERE ticket_id NOT IN (SELECT id FROM tickets);
UPDATE chat_turns SET ticket_id = NULL WHERE ticket_id NOT IN (SELECT id FROM tickets);

-- A forgotten document was a row with no text. Its hash now stands with the forgotten messages.
INSERT OR IGNORE INTO forgotten
SELECT hash FROM documents WHERE id NOT IN (SELECT id FROM document_texts);
DELETE FROM documents WHERE id NOT IN (SELECT id FROM document_texts);

-- Format 1 garbled or refused documents that were not UTF-8. Without a stamp they are read again.
UPDATE origins SET stamp = NULL WHERE (source, origin) IN (
    SELECT source, origin FROM documents JOIN document_texts USING (id)
    WHERE instr(text, char(0xFFFD))
    UNION
    SELECT source, origin FROM source_problems JOIN sources ON slug = source
    WHERE instr(text, 'UTF-8') AND json_extract(about, '$.inbox') IS NULL
);

UPDATE sources SET fingerprint = '' WHERE slug IN (SELECT source FROM origins WHERE stamp IS NULL);
