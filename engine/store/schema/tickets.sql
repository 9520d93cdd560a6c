-- In every file here, times are seconds since the epoch, and lists and objects are JSON.

-- A conversation with one customer. It repeats its newest incoming message.
CREATE TABLE tickets (
    id TEXT PRIMARY KEY,
    source TEXT NOT NULL,
    agent TEXT NOT NULL,
    sender TEXT NOT NULL COLLATE NOCASE,
    sender_name TEXT NOT NULL,
    requester TEXT NOT NULL, -- Where a reply goes: bare addresses, joined by commas.
    copied TEXT NOT NULL DEFAULT '[]', -- The others in To and Cc.
    written_to TEXT NOT NULL DEFAULT '[]', -- The addresses of ours that it came by.
    subject TEXT NOT NULL,
    body TEXT NOT NULL,
    priority TEXT NOT NULL,
    urgency TEXT, -- domain.ticket.Urgency
    own_priority TEXT, -- The one that it came with, once a label or a route has had its say.
    labels TEXT NOT NULL DEFAULT '{}',
    taken_by TEXT NOT NULL DEFAULT '', -- The agent that a route or a hand-over gave it to.
    link TEXT NOT NULL,
    thread TEXT NOT NULL, -- domain.mail.Thread
    received_at REAL NOT NULL,
    turn INTEGER NOT NULL DEFAULT 1, -- Rises with each follow-up.
    state TEXT NOT NULL CHECK (state IN ('new', 'in_review', 'done', 'skipped', 'failed')),
    reason TEXT NOT NULL, -- domain.ticket.Reason
    explanation TEXT NOT NULL DEFAULT '',
    changed_at REAL NOT NULL,
    forced INTEGER NOT NULL DEFAULT 0, -- A person wants a reply, whatever the agent thinks.
    drafted_at REAL, -- Set while our draft lies unsent in the mailbox.
    drafted_turn INTEGER NOT NULL DEFAULT 0, -- The turn that this draft answers.
    draft_link TEXT NOT NULL DEFAULT '',
    merged_into TEXT NOT NULL DEFAULT '', -- The ticket that has its messages now.
    forward_of TEXT REFERENCES tickets ON DELETE CASCADE, -- Our forward of it began this one.
    trace_id INTEGER REFERENCES traces -- The newest attempt to draft.
);
CREATE INDEX tickets_by_state ON tickets (state, received_at);
CREATE INDEX tickets_to_draft ON tickets (
    CASE priority WHEN 'urgent' THEN urgency IS NULL WHEN 'high' THEN 2 WHEN 'low' THEN 4 ELSE 3 END,
    received_at
) WHERE state = 'new';
CREATE INDEX tickets_labelled ON tickets (id, labels) WHERE labels != '{}';
CREATE INDEX tickets_forwarded ON tickets (forward_of) WHERE forward_of IS NOT NULL;
CREATE INDEX tickets_by_sender ON tickets (sender);
CREATE INDEX tickets_by_customer ON tickets (requester COLLATE NOCASE, received_at);
CREATE INDEX tickets_merged ON tickets (merged_into) WHERE merged_into != '';
-- It orders the queue alone.
CREATE INDEX tickets_in_queue ON tickets (id, priority, urgency, received_at);

CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE, -- A hash of what makes it this message, so a second copy is dropped.
    ticket_id TEXT NOT NULL REFERENCES tickets ON DELETE CASCADE,
    outgoing INTEGER NOT NULL,
    automatic INTEGER NOT NULL DEFAULT 0, -- It is an auto-reply of ours, and answers nothing.
    recalled INTEGER NOT NULL DEFAULT 0, -- It is known only from our reply, or from our call.
    sender TEXT NOT NULL,
    requester TEXT NOT NULL DEFAULT '', -- Where a reply to it goes. Empty for a mail of ours.
    readers TEXT NOT NULL DEFAULT '[]', -- The others who were sent it or replied to it.
    at REAL NOT NULL,
    body TEXT NOT NULL,
    quoted TEXT NOT NULL,
    attachments TEXT NOT NULL,
    message_id TEXT NOT NULL,
    parents TEXT NOT NULL, -- The Message-IDs of what it replies to.
    position REAL NOT NULL, -- Its place in the conversation: its time, corrected by threading.
    turn INTEGER NOT NULL, -- The ticket's turn that it began, or 0 if it began none.
    raw BLOB NOT NULL
);
CREATE INDEX messages_by_ticket ON messages (ticket_id, position);
CREATE INDEX messages_by_turn ON messages (ticket_id, turn);
CREATE INDEX messages_by_id ON messages (ticket_id, message_id) WHERE message_id != '';
CREATE INDEX messages_recalled ON messages (sender COLLATE NOCASE) WHERE recalled;
CREATE INDEX messages_of_ours ON messages (ticket_id, position) WHERE outgoing;
CREATE INDEX replies_by_time ON messages (at, ticket_id) WHERE outgoing AND NOT automatic;

-- Message-IDs, thread ids and help-desk ids that lead to a ticket.
CREATE TABLE ticket_links (
    link TEXT NOT NULL,
    ticket_id TEXT NOT NULL REFERENCES tickets ON DELETE CASCADE,
    PRIMARY KEY (link, ticket_id)
) WITHOUT ROWID;
CREATE TABLE muted (sender TEXT PRIMARY KEY COLLATE NOCASE); -- Senders who are not support.
CREATE TABLE forgotten (key TEXT PRIMARY KEY) WITHOUT ROWID; -- Hashes of what was erased.

-- Mail of ours in the mailbox whose key no call in this store has.
CREATE TABLE stray_mails (
    key TEXT PRIMARY KEY,
    in_reply_to TEXT NOT NULL,
    recipients TEXT NOT NULL, -- A hash of each address.
    at REAL NOT NULL,
    link TEXT NOT NULL,
    sent INTEGER NOT NULL,
    adopted INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
