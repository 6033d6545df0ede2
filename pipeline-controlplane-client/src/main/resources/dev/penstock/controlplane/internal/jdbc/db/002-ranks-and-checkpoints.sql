-- When retention deleted a version's files, or gave up an Iceberg table's snapshot.
ALTER TABLE pipeline_version ADD COLUMN deleted_at BIGINT;

ALTER TABLE pipeline_snapshot ADD COLUMN deleted_at BIGINT;

-- The last run of a key that was done when it was pruned, so that a launch still finds it done.
CREATE TABLE pipeline_pruned_run (
  run_key TEXT PRIMARY KEY,
  run_id  TEXT NOT NULL,
  summary TEXT NOT NULL
);

-- The digest of the key that the caller of an increment gave, if any.
ALTER TABLE pipeline_run ADD COLUMN caller_key TEXT;

-- The state that an increment was handed. Its state_version now sums the generations of its tables
-- at that time.
ALTER TABLE pipeline_run ADD COLUMN state_at_claim TEXT;

-- A copy of what the latest increment committed in its table. Until a table has one, it follows from
-- the published runs, each of which has its state.
CREATE TABLE pipeline_checkpoint (
  asset TEXT PRIMARY KEY,
  body  TEXT NOT NULL
);

DROP TABLE pipeline_state;

-- With the run_order, this is the rank of what the slot holds.
ALTER TABLE pipeline_slot ADD COLUMN reach BIGINT;

-- The files of a version are now only counted in its row. Those of format 1 have no manifest, and so
-- keep their names and sizes here.
CREATE TABLE pipeline_file_list (
  version_id BIGINT PRIMARY KEY ,
  files      TEXT NOT NULL
);

CREATE INDEX pipeline_version_blocked ON pipeline_version (asset) WHERE publication = 'BLOCKED';

-- A suspect pin may lead to an invalidated version. Only those are followed upstream.
ALTER TABLE pipeline_pin ADD COLUMN suspect BOOLEAN NOT NULL DEFAULT FALSE;

CREATE INDEX pipeline_pin_suspect ON pipeline_pin (run_id) WHERE suspect;

CREATE INDEX pipeline_snapshot_by_ref ON pipeline_snapshot (asset, storage_ref);

-- The console finds the runs that did not publish a partition by their interval.
CREATE INDEX pipeline_run_unusual_by_interval ON pipeline_run (pipeline_id, interval_end)
WHERE status IN ('FAILED', 'CANCELLED') OR publication NOT IN ('NONE', 'PUBLISHED');

CREATE TABLE pipeline_pause (
  pipeline_id TEXT PRIMARY KEY,
  reason      TEXT NOT NULL,
  paused_by   TEXT NOT NULL,
  paused_at   BIGINT NOT NULL
);

-- A run's place in a pool, or in its queue. The state is WAITING, PROMISED or HOLDING. The first two
-- lapse at valid_until. The last lapses when that attempt has ended, or at valid_until if that is later.
-- A launch that asks again and again keeps its turn until queued_until. Rows of ended runs are swept later.
CREATE TABLE pipeline_pool_entry (
  run_id       TEXT PRIMARY KEY,
  pool         TEXT NOT NULL,
  state        TEXT NOT NULL,
  attempt      INTEGER NOT NULL,
  since        BIGINT NOT NULL,
  valid_until  BIGINT NOT NULL,
  launch_id    TEXT,
  queued_until BIGINT NOT NULL DEFAULT 0
);

CREATE INDEX pipeline_pool_entry_by_pool ON pipeline_pool_entry (pool, state);

-- What an attempt has used. If its worker fell silent, its time counts only up to silent_from.
ALTER TABLE pipeline_attempt ADD COLUMN cpu_millis BIGINT NOT NULL DEFAULT 0;

ALTER TABLE pipeline_attempt ADD COLUMN bytes_written BIGINT NOT NULL DEFAULT 0;

ALTER TABLE pipeline_attempt ADD COLUMN rows_written BIGINT NOT NULL DEFAULT 0;

ALTER TABLE pipeline_attempt ADD COLUMN figures TEXT NOT NULL DEFAULT '{}';

ALTER TABLE pipeline_attempt ADD COLUMN silent_from BIGINT;

CREATE INDEX pipeline_attempt_by_start ON pipeline_attempt (started_at);

-- What the attempts of pruned runs had used, by the start of their month in UTC.
CREATE TABLE pipeline_pruned_usage (
  month_start BIGINT NOT NULL,
  pipeline_id TEXT NOT NULL,
  owner       TEXT NOT NULL,
  total       TEXT NOT NULL,
  PRIMARY KEY (month_start, pipeline_id, owner)
);

-- The outbox of alerts: one message for one channel, which the store knows by name alone. An id
-- that it does not have is empty. A deferred one has the attempt that failed.
CREATE TABLE pipeline_alert (
  id          {identity},
  alert_id    TEXT NOT NULL UNIQUE,
  channel     TEXT NOT NULL,
  pipeline_id TEXT NOT NULL,
  backfill_id TEXT NOT NULL,
  run_id      TEXT NOT NULL,
  attempt     INTEGER NOT NULL,
  occasion    TEXT NOT NULL,
  content     TEXT NOT NULL,
  state       TEXT NOT NULL,
  queued_at   BIGINT NOT NULL,
  due_at      BIGINT NOT NULL,
  held_until  BIGINT NOT NULL DEFAULT 0,
  tries       INTEGER NOT NULL DEFAULT 0,
  last_error  TEXT,
  ended_at    BIGINT
);

CREATE INDEX pipeline_alert_waiting ON pipeline_alert (channel, id) WHERE state = 'WAITING';

CREATE INDEX pipeline_alert_due ON pipeline_alert (channel, pipeline_id, due_at) WHERE state = 'WAITING';

CREATE INDEX pipeline_alert_unsent ON pipeline_alert (state, pipeline_id, backfill_id, queued_at)
WHERE ended_at IS NULL;

CREATE INDEX pipeline_alert_ended ON pipeline_alert (ended_at) WHERE ended_at IS NOT NULL;

-- A failure, a block or a missed deadline from which a pipeline has not recovered. Its reach is the
-- end of its interval.
CREATE TABLE pipeline_trouble (
  id          {identity},
  pipeline_id TEXT NOT NULL,
  reach       BIGINT NOT NULL
);

CREATE INDEX pipeline_trouble_by_pipeline ON pipeline_trouble (pipeline_id, reach);

-- A deployed pipeline's next deadline, the firing that it counts from, and when to look for stale assets.
CREATE TABLE pipeline_watch (
  pipeline_id  TEXT PRIMARY KEY,
  fires_at     BIGINT,
  deadline_at  BIGINT,
  judged_until BIGINT,
  stale_at     BIGINT
);

-- An asset that was stale at the last look, and whether the pipeline's channels were told.
CREATE TABLE pipeline_stale (
  pipeline_id TEXT NOT NULL,
  asset       TEXT NOT NULL,
  since       BIGINT NOT NULL,
  told        BOOLEAN NOT NULL,
  PRIMARY KEY (pipeline_id, asset)
);

-- A version of a streamed asset stands for one step or several, which this describes. The events of
-- its rows happened from events_from up to events_until. The state of the stream itself is the
-- checkpoint named stream:PIPELINE.
ALTER TABLE pipeline_version ADD COLUMN steps TEXT;

ALTER TABLE pipeline_version ADD COLUMN events_from BIGINT;

ALTER TABLE pipeline_version ADD COLUMN events_until BIGINT;

CREATE INDEX pipeline_version_by_events ON pipeline_version (asset, events_until) WHERE events_until IS NOT NULL;

-- What a batch run has pinned of a streamed asset, and the time of the events that it reads. From
-- late_at on, the stream has had a further row in that time.
ALTER TABLE pipeline_pin ADD COLUMN stream TEXT;
ALTER TABLE pipeline_pin ADD COLUMN events_from BIGINT;
ALTER TABLE pipeline_pin ADD COLUMN events_until BIGINT;
ALTER TABLE pipeline_pin ADD COLUMN late_at BIGINT;
CREATE INDEX pipeline_pin_by_events ON pipeline_pin (asset, events_until, events_from)
WHERE events_until IS NOT NULL AND late_at IS NULL;
CREATE INDEX pipeline_pin_late ON pipeline_pin (late_at) WHERE late_at IS NOT NULL;

-- The trigger of a streamed asset is for the reader's intervals in this time.
ALTER TABLE pipeline_trigger ADD COLUMN events_from BIGINT;
ALTER TABLE pipeline_trigger ADD COLUMN events_until BIGINT;

-- What lineage calls an input that is an external topic.
ALTER TABLE pipeline_pin ADD COLUMN dataset TEXT;

-- A row with a progress tells how far a stream had come at progress_at. It has the event_id of its
-- attempt's start, so it keeps its place before the end, and an attempt never has two.
ALTER TABLE pipeline_outbox ADD COLUMN progress TEXT;
ALTER TABLE pipeline_outbox ADD COLUMN progress_at BIGINT;

-- ROWS: what follows converts the rows of format 1, in an upgrade and after an import.

UPDATE pipeline_store SET min_client_version = 2;

-- A lost attempt ended when somebody noticed, which says nothing of how long it ran.
UPDATE pipeline_attempt SET silent_from = started_at WHERE outcome = 'LOST';

INSERT INTO pipeline_file_list (version_id, files)
SELECT id, files FROM pipeline_version WHERE files <> '{}';

UPDATE pipeline_version SET files = (
  SELECT '{"count":' || count(*) || ',"bytes":' || coalesce(sum(CAST(CAST(value AS VARCHAR) AS BIGINT)), 0) || '}'
  FROM json_each(files));

UPDATE pipeline_version SET deleted_at = cleaned.recorded_at
FROM (
  SELECT subject, detail, max(recorded_at) AS recorded_at FROM pipeline_audit
  WHERE action = 'asset.cleaned' GROUP BY subject, detail) cleaned
WHERE files_state = 'DELETED' AND cleaned.subject = asset
  AND cleaned.detail = 'version ' || version || ' of '
    || CASE WHEN partition_name = '' THEN 'the whole asset' ELSE partition_name END;

-- A slot reaches as far as the run that holds it. If that had no interval, it reaches as far as any
-- valid version before.
UPDATE pipeline_slot SET reach = (
  SELECT max(CASE WHEN r.interval_end > a.started_at THEN a.started_at ELSE r.interval_end END)
  FROM pipeline_version v JOIN pipeline_run r ON r.run_id = v.run_id
  JOIN pipeline_attempt a ON a.run_id = r.run_id AND a.attempt = 1
  WHERE v.asset = pipeline_slot.asset AND v.partition_name = pipeline_slot.partition_name
    AND v.publication = 'PUBLISHED'
    AND (r.run_order = pipeline_slot.run_order
      OR (pipeline_slot.interval_end IS NULL AND v.invalid_at IS NULL)));

-- An adopted partition may reach as far as its adoption.
UPDATE pipeline_slot SET reach = v.published_at
FROM pipeline_version v
WHERE v.asset = pipeline_slot.asset AND v.partition_name = pipeline_slot.partition_name
  AND v.version = pipeline_slot.version AND v.adopted_from IS NOT NULL AND v.partition_name <> '';

UPDATE pipeline_run SET state_at_claim = '{}' WHERE state_version IS NOT NULL;

UPDATE pipeline_run SET state_at_claim = earlier.state
FROM (
  SELECT pipeline_id, state_version + 1 AS next_version, state FROM pipeline_run
  WHERE publication = 'PUBLISHED' AND state_version IS NOT NULL) earlier
WHERE earlier.pipeline_id = pipeline_run.pipeline_id
  AND earlier.next_version = pipeline_run.state_version;

UPDATE pipeline_pin SET suspect = TRUE
WHERE version IS NOT NULL AND EXISTS (SELECT 1 FROM pipeline_version WHERE invalid_at IS NOT NULL);

-- Lineage knows an Azure store by its secure scheme, and a file system with no server by its scheme
-- alone. Where a name is there in both spellings, the old one is left and no longer matched.
UPDATE pipeline_input
SET name = replace(replace(replace(name, 'abfs://', 'abfss://'), 'wasb://', 'wasbs://'), ':///', '/')
WHERE name LIKE '%://%';

UPDATE pipeline_name
SET name = replace(replace(replace(name, 'abfs://', 'abfss://'), 'wasb://', 'wasbs://'), ':///', '/')
WHERE NOT EXISTS (
  SELECT 1 FROM pipeline_name twin WHERE twin.asset = pipeline_name.asset AND twin.name =
    replace(replace(replace(pipeline_name.name, 'abfs://', 'abfss://'), 'wasb://', 'wasbs://'), ':///', '/'));

UPDATE pipeline_foreign_edge
SET dataset = replace(replace(replace(dataset, 'abfs://', 'abfss://'), 'wasb://', 'wasbs://'), ':///', '/');

UPDATE pipeline_foreign_edge
SET name = replace(replace(replace(name, 'abfs://', 'abfss://'), 'wasb://', 'wasbs://'), ':///', '/')
WHERE NOT EXISTS (
  SELECT 1 FROM pipeline_foreign_edge twin
  WHERE twin.job_id = pipeline_foreign_edge.job_id AND twin.written = pipeline_foreign_edge.written
    AND twin.name = replace(replace(replace(pipeline_foreign_edge.name, 'abfs://', 'abfss://'), 'wasb://', 'wasbs://'), ':///', '/'));
