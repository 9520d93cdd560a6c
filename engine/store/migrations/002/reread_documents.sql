-- Format 1 garbled or refused documents that were not UTF-8. Without a stamp they are read again.
UPDATE origins SET stamp = NULL WHERE (source, origin) IN (
    SELECT source, origin FROM documents JOIN document_texts USING (id)
    WHERE instr(text, char(0xFFFD))
    UNION
    SELECT source, origin FROM source_problems JOIN sources ON slug = source
    WHERE instr(text, 'UTF-8') AND json_extract(about, '$.inbox') IS NULL
);

UPDATE sources SET fingerprint = '' WHERE slug IN (SELECT source FROM origins WHERE stamp IS NULL);
