-- When retention deleted a version's files, or gave up an Iceberg table's snapshot.
ALTER TABLE pipeline_version ADD COLUMN deleted_at BIGINT;

ALTER TABLE pipeline_snapshot ADD COLUMN deleted_at BIGINT;

-- The last run of a key that was done when it was pruned, so that a launch still finds it done.
CREATE TABLE pipeline_pruned_run (
  run_key      TEXT PRIMARY KEY,
  key_sequence INTEGER NOT NULL,
  pipeline_id  TEXT NOT NULL,
  run_id       TEXT NOT NULL,
  summary      TEXT NOT NULL
);

-- The digest of the key that the caller of an increment gave, if any.
ALTER TABLE pipeline_run ADD COLUMN caller_key TEXT;
