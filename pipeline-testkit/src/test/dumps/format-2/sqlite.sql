CREATE TABLE pipeline_store (
  singleton          INTEGER PRIMARY KEY CHECK (singleton = 1),
  store_id           TEXT NOT NULL,
  format_version     INTEGER NOT NULL,
  min_client_version INTEGER NOT NULL,
  environment        TEXT
);

CREATE TABLE pipeline_definition (
  digest      TEXT PRIMARY KEY,
  pipeline_id TEXT NOT NULL,
  body        TEXT NOT NULL
);

CREATE TABLE pipeline_input (
  asset       TEXT NOT NULL,
  digest      TEXT NOT NULL REFERENCES pipeline_definition (digest),
  pipeline_id TEXT NOT NULL,
  name        TEXT,
  PRIMARY KEY (asset, digest)
);

CREATE INDEX pipeline_input_by_name ON pipeline_input (name) WHERE name IS NOT NULL;

CREATE TABLE pipeline_policy (
  version    INTEGER PRIMARY KEY,
  source     TEXT NOT NULL,
  body       TEXT NOT NULL,
  reason     TEXT NOT NULL,
  applied_by TEXT NOT NULL,
  applied_at BIGINT NOT NULL
);

CREATE TABLE pipeline_approval (
  id             INTEGER PRIMARY KEY AUTOINCREMENT,
  approval_id    TEXT NOT NULL UNIQUE,
  kind           TEXT NOT NULL,
  subject        TEXT NOT NULL,
  pipeline_id    TEXT NOT NULL,
  version        TEXT,
  waived_checks  TEXT NOT NULL,
  policy_version INTEGER NOT NULL,
  decisions      TEXT NOT NULL,
  state          TEXT NOT NULL,
  requested_by   TEXT NOT NULL,
  requested_at   BIGINT NOT NULL,
  decided_by     TEXT,
  decided_at     BIGINT,
  reason         TEXT
);

CREATE INDEX pipeline_approval_by_subject ON pipeline_approval (subject, id);

CREATE UNIQUE INDEX pipeline_approval_pending ON pipeline_approval (subject) WHERE state = 'PENDING';

CREATE TABLE pipeline_grant (
  scope       TEXT PRIMARY KEY,
  approval_id TEXT NOT NULL REFERENCES pipeline_approval (approval_id)
);

CREATE TABLE pipeline_run (
  id                INTEGER PRIMARY KEY AUTOINCREMENT,
  run_id            TEXT NOT NULL UNIQUE,
  pipeline_id       TEXT NOT NULL,
  run_key           TEXT NOT NULL,
  key_sequence      INTEGER NOT NULL,
  interval_start    BIGINT,
  interval_end      BIGINT,
  parameters        TEXT NOT NULL,
  definition_digest TEXT NOT NULL,
  plan              TEXT NOT NULL,
  reason            TEXT NOT NULL,
  parent_run_id     TEXT,
  status            TEXT NOT NULL,
  publication       TEXT NOT NULL DEFAULT 'NONE',
  attempt           INTEGER NOT NULL DEFAULT 0,
  run_order         BIGINT,
  lease_until       BIGINT,
  progress          TEXT NOT NULL DEFAULT '{}',
  waiting_for       TEXT NOT NULL DEFAULT '[]',
  failure           TEXT,
  ledger_id         TEXT NOT NULL,
  state_version     BIGINT,
  state             TEXT NOT NULL DEFAULT '{}',
  dead_letters      TEXT,
  requested_by      TEXT NOT NULL,
  job_namespace     TEXT NOT NULL,
  folder            TEXT NOT NULL,
  why               TEXT NOT NULL,
  policy_version    INTEGER NOT NULL DEFAULT 0,
  decisions         TEXT NOT NULL DEFAULT '[]',
  approval_id       TEXT,
  waived            BOOLEAN NOT NULL DEFAULT FALSE,
  backfill_id       TEXT,
  quiet             BOOLEAN NOT NULL,
  dispatched        BOOLEAN NOT NULL,
  followed          BOOLEAN NOT NULL DEFAULT FALSE,
  due_at            BIGINT,
  opened_at         BIGINT NOT NULL,
  ended_at          BIGINT, caller_key TEXT, state_at_claim TEXT,
  UNIQUE (run_key, key_sequence)
);

CREATE UNIQUE INDEX pipeline_run_unfinished ON pipeline_run (pipeline_id, run_key) WHERE ended_at IS NULL;

CREATE INDEX pipeline_run_by_pipeline ON pipeline_run (pipeline_id, id);

CREATE INDEX pipeline_run_active ON pipeline_run (pipeline_id)
WHERE status = 'RUNNING' OR publication = 'PUBLISHING';

CREATE INDEX pipeline_run_troubled ON pipeline_run (id)
WHERE NOT followed AND (status = 'FAILED' OR publication IN ('VOID', 'BLOCKED'));

CREATE INDEX pipeline_run_unusual ON pipeline_run (id)
WHERE status IN ('FAILED', 'CANCELLED') OR publication NOT IN ('NONE', 'PUBLISHED');

CREATE INDEX pipeline_run_due ON pipeline_run (id) WHERE due_at IS NOT NULL AND status <> 'WAITING';

CREATE INDEX pipeline_run_by_backfill ON pipeline_run (backfill_id) WHERE backfill_id IS NOT NULL;

CREATE INDEX pipeline_run_unmended ON pipeline_run (pipeline_id, publication, ended_at)
WHERE NOT followed AND (status = 'FAILED' OR publication IN ('VOID', 'BLOCKED'));

CREATE INDEX pipeline_run_succeeded ON pipeline_run (pipeline_id, ended_at)
WHERE status = 'SUCCEEDED' AND publication IN ('NONE', 'PUBLISHED', 'SUPERSEDED');

CREATE TABLE pipeline_effect (
  ledger_id  TEXT NOT NULL,
  name       TEXT NOT NULL,
  state      TEXT NOT NULL,
  token      TEXT NOT NULL,
  run_id     TEXT NOT NULL REFERENCES pipeline_run (run_id),
  attempt    INTEGER NOT NULL,
  held_until BIGINT NOT NULL,
  started_at BIGINT NOT NULL,
  PRIMARY KEY (ledger_id, name)
);

CREATE INDEX pipeline_effect_by_run ON pipeline_effect (run_id);

CREATE INDEX pipeline_effect_open ON pipeline_effect (started_at)
WHERE state IN ('RUNNING', 'UNKNOWN');

CREATE TABLE pipeline_attempt (
  run_id       TEXT NOT NULL REFERENCES pipeline_run (run_id),
  attempt      INTEGER NOT NULL,
  attempt_id   TEXT NOT NULL UNIQUE,
  lineage_id   TEXT UNIQUE,
  worker       TEXT NOT NULL,
  git_sha      TEXT,
  git_url      TEXT,
  image_digest TEXT,
  namespace    TEXT NOT NULL,
  origin       TEXT NOT NULL,
  touched      TEXT NOT NULL DEFAULT '[]',
  outcome      TEXT NOT NULL,
  failure      TEXT,
  started_at   BIGINT NOT NULL,
  ended_at     BIGINT, cpu_millis BIGINT NOT NULL DEFAULT 0, bytes_written BIGINT NOT NULL DEFAULT 0, rows_written BIGINT NOT NULL DEFAULT 0, figures TEXT NOT NULL DEFAULT '{}', silent_from BIGINT,
  PRIMARY KEY (run_id, attempt)
);

CREATE TABLE pipeline_snapshot (
  asset       TEXT NOT NULL,
  ordinal     BIGINT NOT NULL,
  version     TEXT NOT NULL,
  storage_ref TEXT NOT NULL,
  replaced_at BIGINT, deleted_at BIGINT,
  PRIMARY KEY (asset, ordinal)
);

CREATE TABLE pipeline_pin (
  run_id         TEXT NOT NULL REFERENCES pipeline_run (run_id),
  asset          TEXT NOT NULL,
  partition_name TEXT NOT NULL,
  version        TEXT,
  versioned      BOOLEAN NOT NULL,
  storage_ref    TEXT NOT NULL, suspect BOOLEAN NOT NULL DEFAULT FALSE, stream TEXT, events_from BIGINT, events_until BIGINT, late_at BIGINT, dataset TEXT,
  PRIMARY KEY (run_id, asset, partition_name)
);

CREATE INDEX pipeline_pin_by_version ON pipeline_pin (version, partition_name);

CREATE INDEX pipeline_pin_by_slot ON pipeline_pin (asset, partition_name);

CREATE TABLE pipeline_gap (
  run_id         TEXT NOT NULL REFERENCES pipeline_run (run_id),
  asset          TEXT NOT NULL,
  partition_name TEXT NOT NULL,
  PRIMARY KEY (run_id, asset, partition_name)
);

CREATE INDEX pipeline_gap_by_slot ON pipeline_gap (asset, partition_name);

CREATE TABLE pipeline_asset (
  asset              TEXT PRIMARY KEY,
  producer           TEXT,
  layout             TEXT NOT NULL,
  partitioning_fixed BOOLEAN NOT NULL DEFAULT FALSE,
  location_fixed     BOOLEAN NOT NULL DEFAULT FALSE,
  place              TEXT,
  reported_at        TEXT,
  retain_versions    INTEGER NOT NULL DEFAULT 1,
  retain_micros      BIGINT NOT NULL DEFAULT 0,
  definition_digest  TEXT REFERENCES pipeline_definition (digest),
  deprecated_at      BIGINT,
  deprecated_by      TEXT,
  deprecation_reason TEXT
);

CREATE INDEX pipeline_asset_by_place ON pipeline_asset (place) WHERE place IS NOT NULL;

CREATE INDEX pipeline_asset_by_definition ON pipeline_asset (definition_digest);

CREATE TABLE pipeline_name (
  asset TEXT NOT NULL REFERENCES pipeline_asset (asset),
  name  TEXT NOT NULL,
  PRIMARY KEY (asset, name)
);

CREATE INDEX pipeline_name_by_name ON pipeline_name (name);

CREATE TABLE pipeline_consumer (
  asset         TEXT NOT NULL REFERENCES pipeline_asset (asset),
  consumer      TEXT NOT NULL,
  contact       TEXT NOT NULL,
  registered_by TEXT NOT NULL,
  registered_at BIGINT NOT NULL,
  PRIMARY KEY (asset, consumer)
);

CREATE TABLE pipeline_version (
  id             INTEGER PRIMARY KEY AUTOINCREMENT,
  asset          TEXT NOT NULL,
  partition_name TEXT NOT NULL,
  version        TEXT NOT NULL,
  run_id         TEXT REFERENCES pipeline_run (run_id),
  publication    TEXT NOT NULL,
  generation     BIGINT,
  supersedes     TEXT,
  fenced         BOOLEAN NOT NULL,
  versioned      BOOLEAN NOT NULL,
  storage_ref    TEXT NOT NULL,
  files          TEXT NOT NULL,
  files_state    TEXT NOT NULL,
  record_count   BIGINT,
  verdict        TEXT NOT NULL,
  fingerprint    TEXT NOT NULL,
  adopted_from   TEXT,
  created_at     BIGINT NOT NULL,
  published_at   BIGINT,
  replaced_at    BIGINT,
  invalid_at     BIGINT,
  invalid_by     TEXT,
  invalid_reason TEXT, deleted_at BIGINT, steps TEXT, events_from BIGINT, events_until BIGINT,
  UNIQUE (asset, partition_name, version)
);

CREATE INDEX pipeline_version_by_run ON pipeline_version (run_id);

CREATE INDEX pipeline_version_by_asset ON pipeline_version (asset, id);

CREATE INDEX pipeline_version_by_state ON pipeline_version (asset, files_state, replaced_at)
WHERE files_state = 'REPLACED' OR files_state = 'DEAD';

CREATE INDEX pipeline_version_by_generation ON pipeline_version (asset, partition_name, generation);

CREATE INDEX pipeline_version_by_time ON pipeline_version (asset, published_at);

CREATE INDEX pipeline_version_invalid ON pipeline_version (id)
WHERE invalid_at IS NOT NULL AND replaced_at IS NULL;

CREATE INDEX pipeline_version_adopted ON pipeline_version (version) WHERE adopted_from IS NOT NULL;

CREATE INDEX pipeline_version_pending ON pipeline_version (asset) WHERE publication = 'PUBLISHING';

CREATE TABLE pipeline_slot (
  asset          TEXT NOT NULL,
  partition_name TEXT NOT NULL,
  generation     BIGINT NOT NULL,
  version        TEXT NOT NULL,
  run_order      BIGINT NOT NULL,
  interval_end   BIGINT,
  dirty          BOOLEAN NOT NULL, reach BIGINT,
  PRIMARY KEY (asset, partition_name)
);

CREATE INDEX pipeline_slot_dirty ON pipeline_slot (asset) WHERE dirty;

CREATE TABLE pipeline_deployment (
  pipeline_id       TEXT NOT NULL,
  revision          INTEGER NOT NULL,
  definition_digest TEXT NOT NULL REFERENCES pipeline_definition (digest),
  folder            TEXT NOT NULL,
  policy_version    INTEGER NOT NULL,
  decisions         TEXT NOT NULL,
  deployed_by       TEXT NOT NULL,
  deployed_at       BIGINT NOT NULL,
  PRIMARY KEY (pipeline_id, revision)
);

CREATE TABLE pipeline_deployed (
  pipeline_id  TEXT PRIMARY KEY,
  revision     INTEGER NOT NULL,
  next_fire_at BIGINT
);

CREATE TABLE pipeline_reader (
  asset       TEXT NOT NULL,
  pipeline_id TEXT NOT NULL,
  triggered   BOOLEAN NOT NULL,
  PRIMARY KEY (asset, pipeline_id)
);

CREATE TABLE pipeline_trigger (
  id             INTEGER PRIMARY KEY AUTOINCREMENT,
  pipeline_id    TEXT NOT NULL,
  asset          TEXT NOT NULL,
  partition_name TEXT NOT NULL
, events_from BIGINT, events_until BIGINT);

CREATE TABLE pipeline_backfill (
  id                INTEGER PRIMARY KEY AUTOINCREMENT,
  backfill_id       TEXT NOT NULL UNIQUE,
  pipeline_id       TEXT NOT NULL,
  request_digest    TEXT NOT NULL,
  request           TEXT NOT NULL,
  definition_digest TEXT NOT NULL REFERENCES pipeline_definition (digest),
  folder            TEXT NOT NULL,
  state             TEXT NOT NULL,
  policy_version    INTEGER NOT NULL,
  decisions         TEXT NOT NULL,
  approval_id       TEXT,
  requested_by      TEXT NOT NULL,
  opened_at         BIGINT NOT NULL
);

CREATE INDEX pipeline_backfill_by_request ON pipeline_backfill (request_digest, id);

CREATE INDEX pipeline_backfill_by_pipeline ON pipeline_backfill (pipeline_id);

CREATE TABLE pipeline_backfill_item (
  backfill_id    TEXT NOT NULL REFERENCES pipeline_backfill (backfill_id),
  interval_start BIGINT NOT NULL,
  interval_end   BIGINT NOT NULL,
  run_id         TEXT REFERENCES pipeline_run (run_id),
  skipped        BOOLEAN NOT NULL DEFAULT FALSE,
  retried        BOOLEAN NOT NULL DEFAULT FALSE,
  PRIMARY KEY (backfill_id, interval_start)
);

CREATE INDEX pipeline_backfill_item_next ON pipeline_backfill_item (backfill_id, interval_start)
WHERE run_id IS NULL;

CREATE INDEX pipeline_backfill_item_by_run ON pipeline_backfill_item (run_id);

CREATE TABLE pipeline_audit (
  id             INTEGER PRIMARY KEY AUTOINCREMENT,
  recorded_at    BIGINT NOT NULL,
  actor          TEXT NOT NULL,
  actor_verified BOOLEAN NOT NULL DEFAULT FALSE,
  action         TEXT NOT NULL,
  subject        TEXT NOT NULL,
  attempt        INTEGER NOT NULL,
  detail         TEXT NOT NULL
);

CREATE INDEX pipeline_audit_by_subject ON pipeline_audit (subject, id);

CREATE TABLE pipeline_subscriber (
  subscriber TEXT PRIMARY KEY,
  actions    TEXT NOT NULL
);

CREATE TABLE pipeline_outbox (
  subscriber TEXT NOT NULL,
  event_id   BIGINT NOT NULL,
  run_id     TEXT NOT NULL,
  held_until BIGINT NOT NULL DEFAULT 0, progress TEXT, progress_at BIGINT,
  PRIMARY KEY (subscriber, event_id)
);

CREATE INDEX pipeline_outbox_by_run ON pipeline_outbox (subscriber, run_id, event_id);

CREATE TABLE pipeline_foreign_job (
  job_id      TEXT PRIMARY KEY,
  job         TEXT NOT NULL,
  reported_by TEXT NOT NULL,
  run_ranks   TEXT NOT NULL,
  lowest_rank BIGINT NOT NULL,
  heard_at    BIGINT NOT NULL
);

CREATE INDEX pipeline_foreign_job_by_time ON pipeline_foreign_job (heard_at);

CREATE TABLE pipeline_foreign_edge (
  job_id   TEXT NOT NULL REFERENCES pipeline_foreign_job (job_id),
  written  BOOLEAN NOT NULL,
  name     TEXT NOT NULL,
  dataset  TEXT NOT NULL,
  run_rank BIGINT NOT NULL,
  PRIMARY KEY (job_id, written, name)
);

CREATE INDEX pipeline_foreign_edge_by_name ON pipeline_foreign_edge (written, name, job_id);

CREATE TABLE pipeline_inner_run (
  lineage_id TEXT PRIMARY KEY,
  heard_at   BIGINT NOT NULL
);

CREATE INDEX pipeline_inner_run_by_time ON pipeline_inner_run (heard_at);

CREATE TABLE pipeline_token (
  digest     TEXT PRIMARY KEY,
  name       TEXT NOT NULL,
  role       TEXT NOT NULL,
  pipelines  TEXT NOT NULL,
  created_by TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  revoked_at BIGINT
);

CREATE TABLE pipeline_session (
  digest       TEXT PRIMARY KEY,
  token_digest TEXT NOT NULL REFERENCES pipeline_token (digest),
  expires_at   BIGINT NOT NULL
);

CREATE TABLE pipeline_pruned_run (
  run_key TEXT PRIMARY KEY,
  run_id  TEXT NOT NULL,
  summary TEXT NOT NULL
);

CREATE TABLE pipeline_checkpoint (
  asset TEXT PRIMARY KEY,
  body  TEXT NOT NULL
);

CREATE TABLE pipeline_file_list (
  version_id BIGINT PRIMARY KEY ,
  files      TEXT NOT NULL
);

CREATE INDEX pipeline_version_blocked ON pipeline_version (asset) WHERE publication = 'BLOCKED';

CREATE INDEX pipeline_pin_suspect ON pipeline_pin (run_id) WHERE suspect;

CREATE INDEX pipeline_snapshot_by_ref ON pipeline_snapshot (asset, storage_ref);

CREATE INDEX pipeline_run_unusual_by_interval ON pipeline_run (pipeline_id, interval_end)
WHERE status IN ('FAILED', 'CANCELLED') OR publication NOT IN ('NONE', 'PUBLISHED');

CREATE TABLE pipeline_pause (
  pipeline_id TEXT PRIMARY KEY,
  reason      TEXT NOT NULL,
  paused_by   TEXT NOT NULL,
  paused_at   BIGINT NOT NULL
);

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

CREATE INDEX pipeline_attempt_by_start ON pipeline_attempt (started_at);

CREATE TABLE pipeline_pruned_usage (
  month_start BIGINT NOT NULL,
  pipeline_id TEXT NOT NULL,
  owner       TEXT NOT NULL,
  total       TEXT NOT NULL,
  PRIMARY KEY (month_start, pipeline_id, owner)
);

CREATE TABLE pipeline_alert (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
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

CREATE TABLE pipeline_trouble (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  pipeline_id TEXT NOT NULL,
  reach       BIGINT NOT NULL
);

CREATE INDEX pipeline_trouble_by_pipeline ON pipeline_trouble (pipeline_id, reach);

CREATE TABLE pipeline_watch (
  pipeline_id  TEXT PRIMARY KEY,
  fires_at     BIGINT,
  deadline_at  BIGINT,
  judged_until BIGINT,
  stale_at     BIGINT
);

CREATE TABLE pipeline_stale (
  pipeline_id TEXT NOT NULL,
  asset       TEXT NOT NULL,
  since       BIGINT NOT NULL,
  told        BOOLEAN NOT NULL,
  PRIMARY KEY (pipeline_id, asset)
);

CREATE INDEX pipeline_version_by_events ON pipeline_version (asset, events_until) WHERE events_until IS NOT NULL;

CREATE INDEX pipeline_pin_by_events ON pipeline_pin (asset, events_until, events_from)
WHERE events_until IS NOT NULL AND late_at IS NULL;

CREATE INDEX pipeline_pin_late ON pipeline_pin (late_at) WHERE late_at IS NOT NULL;

INSERT INTO pipeline_store (singleton, store_id, format_version, min_client_version, environment) VALUES
(1, '01a2cf06-d9d7-781b-99ad-3632ebb40d74', 2, 2, 'prod');

INSERT INTO pipeline_definition (digest, pipeline_id, body) VALUES
('00342998fc8712210896d2d67e100b04b9ec31ebe0e5ccbcebd23c1a4b1832f3', 'feed', '{"pipelineId":"feed","owner":"sales-data","version":null,"program":{"command":[],"onSpark":false,"entrypoint":null,"classpath":[],"memoryBytes":null,"maxParallelism":null},"inputs":[],"outputs":[{"asset":"silver.feed","sink":"iceberg","location":"lake.silver.feed","table":{"connection":"","mode":"APPEND","keys":[]},"partitionKey":null,"lastPartitions":0,"contract":null,"format":null,"nullValues":[],"checkedElsewhere":[],"retention":{"versions":3,"time":"PT720H"},"registerTable":null}],"timeline":{"grain":"DAY","zone":"Z"},"schedule":{"type":"EXTERNAL","expression":null,"tick":false,"catchUp":true,"parameters":{}},"policies":{"declared":null,"requiresGate":false,"reportOnly":false,"requiresReconciliation":false,"piiLogging":null,"maxBackfillDays":null,"closedAfter":null},"limits":{"timeout":null,"lease":"PT2M","maxAttempts":3},"deadLetters":null,"afterPublish":null}'),
('107a06d191af8ac4ca7b4ddb650926026e537e49f92d0b621845deec02024df2', 'watched', '{"pipelineId":"watched","owner":"sales-data","version":null,"program":{"command":[],"onSpark":false,"entrypoint":null,"classpath":[],"memoryBytes":null,"maxParallelism":null},"inputs":[{"asset":"quotes","snapshot":false,"lastPartitions":0,"onMissing":"WAIT","external":null,"freshness":"PT24H"}],"outputs":[],"timeline":{"grain":"MONTH","zone":"Z"},"schedule":{"type":"EXTERNAL","expression":null,"tick":false,"catchUp":true,"parameters":{},"deadline":"PT2H"},"policies":{"declared":null,"requiresGate":false,"reportOnly":false,"requiresReconciliation":false,"piiLogging":null,"maxBackfillDays":null,"closedAfter":null},"limits":{"timeout":null,"lease":"PT2M","maxAttempts":3},"deadLetters":null,"afterPublish":null,"notifyRules":[{"channel":"oncall","when":["DEADLINE","STALE","RECOVERED"]}]}'),
('32a90e7f41f7b6cc3db9f7f0a261330683dec2b2d8341e7a3a67f1e4c7e0a39b', 'notice', '{"pipelineId":"notice","owner":"sales-data","version":null,"program":{"command":[],"onSpark":false,"entrypoint":null,"classpath":[],"memoryBytes":null,"maxParallelism":null},"inputs":[],"outputs":[],"timeline":{"grain":"DAY","zone":"Z"},"schedule":{"type":"EXTERNAL","expression":null,"tick":false,"catchUp":true,"parameters":{}},"policies":{"declared":null,"requiresGate":false,"reportOnly":false,"requiresReconciliation":false,"piiLogging":null,"maxBackfillDays":null,"closedAfter":null},"limits":{"timeout":null,"lease":"PT2M","maxAttempts":3},"deadLetters":null,"afterPublish":null}'),
('364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', 'orders', '{"pipelineId":"orders","owner":"sales-data","version":"1.2.0","program":{"command":[],"onSpark":false,"entrypoint":null,"classpath":[],"memoryBytes":null,"maxParallelism":null},"inputs":[{"asset":"crm.orders","snapshot":false,"lastPartitions":0,"onMissing":"WAIT","external":"s3://crm/orders","freshness":null}],"outputs":[{"asset":"gold.orders","sink":"directory","location":null,"table":null,"partitionKey":"day","lastPartitions":0,"contract":{"name":"orders.odcs.yaml","text":"apiVersion: v3.1.0\nkind: DataContract\nid: orders\nversion: 1.0.0\nstatus: active\nschema: [{name: orders, properties: [{name: id, primaryKey: true}]}]\n"},"format":null,"nullValues":[],"checkedElsewhere":[],"retention":{"versions":3,"time":"PT720H"},"registerTable":null}],"timeline":{"grain":"DAY","zone":"Asia/Singapore"},"schedule":{"type":"CRON","expression":"0 2 * * *","tick":false,"catchUp":true,"parameters":{}},"policies":{"declared":null,"requiresGate":false,"reportOnly":false,"requiresReconciliation":false,"piiLogging":null,"maxBackfillDays":null,"closedAfter":null},"limits":{"timeout":null,"lease":"PT2M","maxAttempts":3},"deadLetters":{"location":null,"maxRejected":5,"maxPercent":null},"afterPublish":null}'),
('45974c4b2b61801c64c6cdbabaf4e72f857dec790ec605fb1300523f8557e5fe', 'pooled', '{"pipelineId":"pooled","owner":"sales-data","version":null,"program":{"command":[],"onSpark":false,"entrypoint":null,"classpath":[],"memoryBytes":null,"maxParallelism":null},"inputs":[],"outputs":[],"timeline":{"grain":"DAY","zone":"Z"},"schedule":{"type":"EXTERNAL","expression":null,"tick":false,"catchUp":true,"parameters":{}},"policies":{"declared":null,"requiresGate":false,"reportOnly":false,"requiresReconciliation":false,"piiLogging":null,"maxBackfillDays":null,"closedAfter":null},"limits":{"timeout":null,"lease":"PT2M","maxAttempts":3,"pool":"warehouse"},"deadLetters":null,"afterPublish":null}'),
('4e3b5faeb60c26728e5a51dc354ea96cd205ac0c55115dae126f12a925429331', 'case-report', '{"pipelineId":"case-report","owner":"case-data","version":null,"program":{"command":[],"onSpark":false,"entrypoint":null,"classpath":[],"memoryBytes":null,"maxParallelism":null},"inputs":[{"asset":"silver.cases","snapshot":false,"lastPartitions":0,"onMissing":"WAIT","external":null,"freshness":null}],"outputs":[],"timeline":{"grain":"DAY","zone":"Z"},"schedule":{"type":"EXTERNAL","expression":null,"tick":false,"catchUp":true,"parameters":{}},"policies":{"declared":null,"requiresGate":false,"reportOnly":false,"requiresReconciliation":false,"piiLogging":null,"maxBackfillDays":null,"closedAfter":null},"limits":{"timeout":null,"lease":"PT2M","maxAttempts":3},"deadLetters":null,"afterPublish":null}'),
('c3e13709628ab6ae63d3b06e0d6c5472390fe83cd4f80d66b8604b59b18d664e', 'totals', '{"pipelineId":"totals","owner":"finance-data","version":null,"program":{"command":[],"onSpark":false,"entrypoint":null,"classpath":[],"memoryBytes":null,"maxParallelism":null},"inputs":[{"asset":"gold.orders","snapshot":false,"lastPartitions":4,"onMissing":"SKIP","external":null,"freshness":null}],"outputs":[{"asset":"gold.totals","sink":"directory","location":null,"table":null,"partitionKey":"day","lastPartitions":0,"contract":null,"format":null,"nullValues":[],"checkedElsewhere":[],"retention":{"versions":3,"time":"PT720H"},"registerTable":null}],"timeline":{"grain":"DAY","zone":"Asia/Singapore"},"schedule":{"type":"ASSET","expression":null,"tick":false,"catchUp":true,"parameters":{}},"policies":{"declared":null,"requiresGate":false,"reportOnly":false,"requiresReconciliation":false,"piiLogging":null,"maxBackfillDays":null,"closedAfter":null},"limits":{"timeout":null,"lease":"PT2M","maxAttempts":3},"deadLetters":null,"afterPublish":null}'),
('e923e971eb66baac30e00a17e281b5ca3d8ede5918a56a3112a38ca64b76a9b5', 'cases', '{"pipelineId":"cases","owner":"case-data","version":null,"program":{"command":[],"onSpark":false,"entrypoint":null,"classpath":[],"memoryBytes":null,"maxParallelism":null},"inputs":[{"asset":"raw.cases","snapshot":false,"lastPartitions":0,"onMissing":"WAIT","external":"raw","freshness":null,"topic":{"topic":"raw","connection":"main","format":"JSON","eventTime":null}}],"outputs":[{"asset":"silver.cases","sink":"kafka","location":"cases","table":{"connection":"main","mode":"APPEND","keys":[]},"partitionKey":null,"lastPartitions":0,"contract":null,"format":null,"nullValues":[],"checkedElsewhere":[],"retention":{"versions":3,"time":"PT720H"},"registerTable":null,"streamed":{"eventTime":"at","topic":{"format":"JSON","key":null,"schema":null}}}],"timeline":{"grain":"DAY","zone":"Z"},"schedule":{"type":"EXTERNAL","expression":null,"tick":false,"catchUp":true,"parameters":{}},"policies":{"declared":null,"requiresGate":false,"reportOnly":false,"requiresReconciliation":false,"piiLogging":null,"maxBackfillDays":null,"closedAfter":null},"limits":{"timeout":null,"lease":"PT2M","maxAttempts":3},"deadLetters":null,"afterPublish":null,"stream":{"engine":"KAFKA","step":"PT1S","window":"PT5M","lateness":"PT30S","idle":"PT1M","maxLag":"PT2M","startsAtLatest":false}}'),
('e94414c54bccbd34852f959160d597a55f91f8e8f55d60a58d040e9e6211b18d', 'priced', '{"pipelineId":"priced","owner":"finance-data","version":null,"program":{"command":[],"onSpark":false,"entrypoint":null,"classpath":[],"memoryBytes":null,"maxParallelism":null},"inputs":[{"asset":"rates","snapshot":false,"lastPartitions":0,"onMissing":"WAIT","external":null,"freshness":null}],"outputs":[],"timeline":{"grain":"DAY","zone":"Z"},"schedule":{"type":"EXTERNAL","expression":null,"tick":false,"catchUp":true,"parameters":{}},"policies":{"declared":null,"requiresGate":false,"reportOnly":false,"requiresReconciliation":false,"piiLogging":null,"maxBackfillDays":null,"closedAfter":null},"limits":{"timeout":null,"lease":"PT2M","maxAttempts":3},"deadLetters":null,"afterPublish":null}');

INSERT INTO pipeline_input (asset, digest, pipeline_id, name) VALUES
('crm.orders', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', 'orders', 's3://crm/orders'),
('gold.orders', 'c3e13709628ab6ae63d3b06e0d6c5472390fe83cd4f80d66b8604b59b18d664e', 'totals', NULL),
('quotes', '107a06d191af8ac4ca7b4ddb650926026e537e49f92d0b621845deec02024df2', 'watched', NULL),
('rates', 'e94414c54bccbd34852f959160d597a55f91f8e8f55d60a58d040e9e6211b18d', 'priced', NULL),
('raw.cases', 'e923e971eb66baac30e00a17e281b5ca3d8ede5918a56a3112a38ca64b76a9b5', 'cases', NULL),
('silver.cases', '4e3b5faeb60c26728e5a51dc354ea96cd205ac0c55115dae126f12a925429331', 'case-report', NULL);

INSERT INTO pipeline_policy (version, source, body, reason, applied_by, applied_at) VALUES
(1, 'backfill: {max_days: 3}
', '{"thresholds":{"gate":"CONFIDENTIAL","lineage":"RESTRICTED","no_pii_logging":"RESTRICTED"},"gateWaivable":true,"lineageNeedsInputs":false,"minimums":[],"weakeningNeedsApproval":true,"maxBackfillDays":3,"schemaChangeNeedsApproval":true,"closedPeriod":{"after":null,"before":null,"assets":[]},"deprecation":{"required":true,"notice":"PT0S"},"naming":{"pipelines":null,"assets":null},"requiredFields":[],"approvers":{"secondPerson":true,"names":[]},"messages":{},"pools":{},"prices":null}', 'short backfills', 'night-shift', 1783684800000000),
(2, 'backfill: {max_days: 3}
pools: {warehouse: 0}
prices: {currency: USD, figures: {credits: 2}}
', '{"thresholds":{"gate":"CONFIDENTIAL","lineage":"RESTRICTED","no_pii_logging":"RESTRICTED"},"gateWaivable":true,"lineageNeedsInputs":false,"minimums":[],"weakeningNeedsApproval":true,"maxBackfillDays":3,"schemaChangeNeedsApproval":true,"closedPeriod":{"after":null,"before":null,"assets":[]},"deprecation":{"required":true,"notice":"PT0S"},"naming":{"pipelines":null,"assets":null},"requiredFields":[],"approvers":{"secondPerson":true,"names":[]},"messages":{},"pools":{"warehouse":0},"prices":{"currency":"USD","runHour":0,"cpuHour":0,"gigabyte":0,"millionRows":0,"figures":{"credits":2}}}', 'a closed warehouse', 'night-shift', 1783684800000000);

INSERT INTO pipeline_approval (id, approval_id, kind, subject, pipeline_id, version, waived_checks, policy_version, decisions, state, requested_by, requested_at, decided_by, decided_at, reason) VALUES
(1, '01a2cf06-e98b-7866-b19b-50986ce59569', 'PUBLISH', '01a2cf06-e942-7e70-ba68-41624366aa55', 'orders', '01a2cf06-e942-7fc2-be37-ae2c6788e074', '["primary_key"]', 1, '[]', 'APPROVED', 'night-shift', 1783684800000000, 'duty-lead', 1783684800000000, 'known repeats'),
(2, '01a2cf06-eb3b-78a3-bfa8-970d9a953e3d', 'PUBLISH', '01a2cf06-eb08-73b6-bde6-96c819503921', 'orders', '01a2cf06-eb08-733f-b3fa-0e8253ed20b2', '["primary_key"]', 1, '[]', 'PENDING', 'night-shift', 1783684800000000, NULL, NULL, NULL),
(3, '01a2cf06-ebad-78d5-abe7-ca7caae13fa0', 'PUBLISH', '01a2cf06-eb76-7e81-a495-db3d136fba2d', 'orders', '01a2cf06-eb76-7d7c-bba1-784187602798', '["primary_key"]', 1, '[]', 'REJECTED', 'night-shift', 1783684800000000, 'duty-lead', 1783684800000000, 'a bad extract'),
(4, '01a2cf06-ee49-78ed-8953-2f527f136c49', 'BACKFILL', '01a2cf06-ee36-7a3f-96e8-5fecdfa1b008', 'orders', NULL, '[]', 1, '[{"rule":"backfill","outcome":"NEEDS_APPROVAL","message":"It covers 4 days, and up to 3 need no approval.","approvalId":null,"scope":"33251d0c1b97967885d1b7f1b744f3d87ad8372c48c57be402ed877e6d972938"}]', 'APPROVED', 'night-shift', 1783684800000000, 'duty-lead', 1783684800000000, 'planned');

INSERT INTO pipeline_grant (scope, approval_id) VALUES
('33251d0c1b97967885d1b7f1b744f3d87ad8372c48c57be402ed877e6d972938', '01a2cf06-ee49-78ed-8953-2f527f136c49');

INSERT INTO pipeline_run (id, run_id, pipeline_id, run_key, key_sequence, interval_start, interval_end, parameters, definition_digest, plan, reason, parent_run_id, status, publication, attempt, run_order, lease_until, progress, waiting_for, failure, ledger_id, state_version, state, dead_letters, requested_by, job_namespace, folder, why, policy_version, decisions, approval_id, waived, backfill_id, quiet, dispatched, followed, due_at, opened_at, ended_at, caller_key, state_at_claim) VALUES
(2, '01a2cf06-e493-7f69-bca1-83796e6f63db', 'orders', '3d778f1b9cb3f847a07417e6ae5bd089adadcb702b5bdaace9cb413ebffea3b6', 1, 1782835200000000, 1782921600000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-07-01"}]}', 'MANUAL', NULL, 'SUCCEEDED', 'PUBLISHED', 1, 17, NULL, '{"records.read":2,"records.rejected":1,"records.written":1}', '[]', NULL, '01a2cf06-e493-7f69-bca1-83796e6f63db', NULL, '{}', '/srv/penstock/home/dead-letters/orders/01a2cf06-e493-7dc4-a8bc-0b30431f69c4.jsonl', 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000, NULL, NULL),
(3, '01a2cf06-e796-7c6d-93e0-36965735807a', 'orders', 'd0e566aedfb2a552db88a3ecbde018e9f88a144f692e7b89a415a1c5f8e024e5', 1, 1782921600000000, 1783008000000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-07-02"}]}', 'MANUAL', NULL, 'SUCCEEDED', 'SUPERSEDED', 1, 23, NULL, '{"records.read":0,"records.rejected":0,"records.written":1}', '[]', NULL, '01a2cf06-e796-7c6d-93e0-36965735807a', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000, NULL, NULL),
(4, '01a2cf06-e7ea-73f0-84a9-6551920ba575', 'orders', '0923bcd98b34b5ad903a68894f3a47629a239f51c991a41e73b63f04cfbee6f0', 1, 1782921600000000, 1783008000000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-07-02"}]}', 'MANUAL', NULL, 'SUCCEEDED', 'PUBLISHED', 1, 25, NULL, '{"records.read":0,"records.rejected":0,"records.written":1}', '[]', NULL, '01a2cf06-e7ea-73f0-84a9-6551920ba575', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000, NULL, NULL),
(5, '01a2cf06-e942-7e70-ba68-41624366aa55', 'orders', 'd4d0ad38f1b763ebb3a99ac6bbce6b9abe5bc364b2b24a620e624e492cc52416', 1, 1783008000000000, 1783094400000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-07-03"}]}', 'MANUAL', NULL, 'SUCCEEDED', 'PUBLISHED', 1, 31, NULL, '{"records.read":0,"records.rejected":0,"records.written":2}', '[]', NULL, '01a2cf06-e942-7e70-ba68-41624366aa55', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[{"rule":"gate","outcome":"APPROVED","message":"It was blocked by primary_key.","approvalId":"01a2cf06-e98b-7866-b19b-50986ce59569","scope":"b2be069a6824d5f78ea906d71e9a6fa3c70c9df98627547c60f5b14dc3ce1ec3"}]', '01a2cf06-e98b-7866-b19b-50986ce59569', 1, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000, NULL, NULL),
(6, '01a2cf06-ea7a-70e2-aebd-a10089c7651d', 'totals', 'f5f7d02754e754a4490769d528a88a927c8a549f1bc1123984e0d12fc5a614ee', 1, 1783008000000000, 1783094400000000, '{}', 'c3e13709628ab6ae63d3b06e0d6c5472390fe83cd4f80d66b8604b59b18d664e', '{"layouts":[{"asset":"gold.totals","sink":"directory","location":"/srv/penstock/home/assets/gold.totals","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.totals"},"registerTable":null}],"slots":[{"asset":"gold.totals","partitionName":"day=2026-07-03"}]}', 'MANUAL', NULL, 'SUCCEEDED', 'PUBLISHED', 1, 38, NULL, '{}', '[]', NULL, '01a2cf06-ea7a-70e2-aebd-a10089c7651d', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000, NULL, NULL),
(7, '01a2cf06-eb08-73b6-bde6-96c819503921', 'orders', '3ba28308c780b57e308056f7665de62ac1f1b76409cf8cf0d4ace84a8e7c4751', 1, 1783094400000000, 1783180800000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-07-04"}]}', 'MANUAL', NULL, 'SUCCEEDED', 'BLOCKED', 1, 42, NULL, '{"records.read":0,"records.rejected":0,"records.written":2}', '[]', NULL, '01a2cf06-eb08-73b6-bde6-96c819503921', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', '01a2cf06-eb3b-78a3-bfa8-970d9a953e3d', 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000, NULL, NULL),
(8, '01a2cf06-eb76-7e81-a495-db3d136fba2d', 'orders', '2f73f02d428297d5baf51eb20e57e09f1b4bf427b2195589838c6c32cda0f7ed', 1, 1783180800000000, 1783267200000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-07-05"}]}', 'MANUAL', NULL, 'SUCCEEDED', 'REJECTED', 1, 45, NULL, '{"records.read":0,"records.rejected":0,"records.written":2}', '[]', NULL, '01a2cf06-eb76-7e81-a495-db3d136fba2d', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', '01a2cf06-ebad-78d5-abe7-ca7caae13fa0', 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000, NULL, NULL),
(9, '01a2cf06-ebfe-70c4-8391-af7b2838f56b', 'orders', 'deb860a0e89e4b97f67195891d2afd99c2c38d8725f13d121da58f6e090fc2f5', 1, 1783267200000000, 1783353600000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-07-06"}]}', 'MANUAL', NULL, 'FAILED', 'NONE', 1, 51, NULL, '{}', '[]', '{"failureClass":"OUTCOME_UNKNOWN","message":"Cannot write to mail: The supplier said no. It may have landed, so check before repeating it. Once you know, run: pipeline effects settle 01a2cf06-ebfe-70c4-8391-af7b2838f56b receipt --landed|--not-landed --reason TEXT","retryable":false}', '01a2cf06-ebfe-70c4-8391-af7b2838f56b', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000, NULL, NULL),
(10, '01a2cf06-ec86-7b7f-9c19-6b7597d86182', 'orders', 'f0bbf2c5c7d6ed3146cbabd1d518c0020d2d031840c20e455fbc3521dd274c64', 1, 1783353600000000, 1783440000000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-07-07"}]}', 'MANUAL', NULL, 'READY', 'NONE', 1, 56, NULL, '{}', '[]', '{"failureClass":"TRANSIENT","message":"The supplier said no.","retryable":true}', '01a2cf06-ec86-7b7f-9c19-6b7597d86182', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, NULL, NULL, NULL),
(11, '01a2cf06-ecbb-7392-8520-724cd14e7900', 'orders', 'a725084793a5b2f756372a3f59c9e05d4a4d80c55dd532b93c38b0ed5b1eea66', 1, 1783440000000000, 1783526400000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-07-08"}]}', 'MANUAL', NULL, 'CANCELLED', 'NONE', 1, 59, NULL, '{}', '[]', '{"failureClass":"CANCELLED","message":"Cancelled by night-shift: not needed","retryable":false}', '01a2cf06-ecbb-7392-8520-724cd14e7900', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000, NULL, NULL),
(12, '01a2cf06-ecee-7eaa-9892-be7dbe90a5a5', 'priced', 'e3f599ac10d2a3901b6ea2a203752e0261dceb1296bb72f897ed9f4cd567ad96', 1, 1782950400000000, 1783036800000000, '{"currency":"SGD"}', 'e94414c54bccbd34852f959160d597a55f91f8e8f55d60a58d040e9e6211b18d', '{"layouts":[],"slots":[]}', 'MANUAL', NULL, 'WAITING', 'NONE', 0, NULL, NULL, '{}', '["rates (nothing is published under that name)"]', NULL, '01a2cf06-ecee-7eaa-9892-be7dbe90a5a5', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, NULL, NULL, NULL),
(13, '01a2cf06-ed3f-7921-b398-6de94f1e95d5', 'priced', '3ddd66c0bd0120b6f85c11d73a53a37baeedeaf4057b469e53af25c4e2f65f44', 1, 1782864000000000, 1782950400000000, '{}', 'e94414c54bccbd34852f959160d597a55f91f8e8f55d60a58d040e9e6211b18d', '{"layouts":[],"slots":[]}', 'MANUAL', NULL, 'RUNNING', 'NONE', 1, 67, 1783684920000000, '{}', '[]', NULL, '01a2cf06-ed3f-7921-b398-6de94f1e95d5', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, NULL, NULL, NULL),
(14, '01a2cf06-edd7-7da8-b6f7-ea560c45dae5', 'orders', '8c9fb80d4c931cc951c4ff45edb078ad26d8769d691a5c20fc388aacee8063a5', 1, 1780243200000000, 1780329600000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-06-01"}]}', 'BACKFILL', NULL, 'SUCCEEDED', 'PUBLISHED', 1, 72, NULL, '{"records.read":0,"records.rejected":0,"records.written":1}', '[]', NULL, '01a2cf06-edd7-7da8-b6f7-ea560c45dae5', NULL, '{}', NULL, 'night-shift', 'ambient', '/srv/penstock', '', 1, '[]', NULL, 0, '01a2cf06-ed80-79df-8dc3-c6ad0ffb5a44', 1, 1, 0, NULL, 1783684800000000, 1783684800000000, NULL, NULL),
(15, '01a2cf06-ee5d-7af1-9615-05dd1a144800', 'feed', '305cde1ad823f1452aabe255ee0762aa9437522a41cd5fc5df2094d1040d6b69', 1, 1782864000000000, 1782950400000000, '{}', '00342998fc8712210896d2d67e100b04b9ec31ebe0e5ccbcebd23c1a4b1832f3', '{"layouts":[{"asset":"silver.feed","sink":"iceberg","location":"lake.silver.feed","table":{"connection":"","mode":"APPEND","keys":[]},"partitionKey":null,"timeline":{"grain":"DAY","zone":"Z"},"dataset":{"namespace":"s3://lake","name":"silver.feed"},"registerTable":null}],"slots":[{"asset":"silver.feed","partitionName":""}]}', 'MANUAL', NULL, 'SUCCEEDED', 'PUBLISHED', 1, 80, NULL, '{}', '[]', NULL, '01a2cf06-ee5d-7af1-9615-05dd1a144800', 0, '{"cursor":"page-7"}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000, NULL, '{}'),
(16, '01a2cf06-eeb9-7aff-a139-26f2764153fb', 'feed', '23f034f9b7ba7f1bc79fd2c2616f6f11460fae71ea90515c1ce1b03c11a00091', 1, 1782950400000000, 1783036800000000, '{}', '00342998fc8712210896d2d67e100b04b9ec31ebe0e5ccbcebd23c1a4b1832f3', '{"layouts":[{"asset":"silver.feed","sink":"iceberg","location":"lake.silver.feed","table":{"connection":"","mode":"APPEND","keys":[]},"partitionKey":null,"timeline":{"grain":"DAY","zone":"Z"},"dataset":{"namespace":"s3://lake","name":"silver.feed"},"registerTable":null}],"slots":[{"asset":"silver.feed","partitionName":""}]}', 'MANUAL', NULL, 'SUCCEEDED', 'VOID', 1, 85, NULL, '{}', '[]', '{"failureClass":"BAD_DATA","message":"The table refused it.","retryable":false}', '01a2cf06-eeb9-7aff-a139-26f2764153fb', 1, '{"cursor":"page-8"}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000, NULL, '{"cursor":"page-7"}'),
(17, '01a2cf06-eee6-7c5a-9a20-ea1b24cbdc18', 'feed', 'b5d8512fa6c2cda58042e11cee5638e83ff97b9189c56a96d540e948849fd375', 1, 1783036800000000, 1783123200000000, '{}', '00342998fc8712210896d2d67e100b04b9ec31ebe0e5ccbcebd23c1a4b1832f3', '{"layouts":[{"asset":"silver.feed","sink":"iceberg","location":"lake.silver.feed","table":{"connection":"","mode":"APPEND","keys":[]},"partitionKey":null,"timeline":{"grain":"DAY","zone":"Z"},"dataset":{"namespace":"s3://lake","name":"silver.feed"},"registerTable":null}],"slots":[{"asset":"silver.feed","partitionName":""}]}', 'MANUAL', NULL, 'SUCCEEDED', 'PUBLISHING', 1, 89, NULL, '{}', '[]', NULL, '01a2cf06-eee6-7c5a-9a20-ea1b24cbdc18', 1, '{"cursor":"page-9"}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000, NULL, '{"cursor":"page-7"}'),
(18, '01a2cf06-f04c-7e98-81db-6b99ddaed770', 'cases', 'b8c8552d7df61dee4e1890fb7c14df37b3dfe41b0c98e3ae62346fc0e0042df4', 1, NULL, NULL, '{}', 'e923e971eb66baac30e00a17e281b5ca3d8ede5918a56a3112a38ca64b76a9b5', '{"layouts":[{"asset":"silver.cases","sink":"kafka","location":"cases","table":{"connection":"main","mode":"APPEND","keys":[]},"partitionKey":null,"timeline":{"grain":"DAY","zone":"Z"},"dataset":{"namespace":"kafka://broker:9092","name":"cases"},"registerTable":null,"streamed":{"eventTime":"at","topic":{"format":"JSON","key":null,"schema":null}}}],"slots":[{"asset":"silver.cases","partitionName":""}]}', 'MANUAL', NULL, 'RUNNING', 'NONE', 1, 98, 1783684920000000, '{}', '[]', NULL, '01a2cf06-f04c-7e98-81db-6b99ddaed770', NULL, '{}', NULL, 'night-shift', 'default', '/jobs', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, NULL, NULL, NULL),
(19, '01a2cf06-f1c6-703f-8a02-7d4891f1f181', 'case-report', 'd002f00bd6e16e78c47287058aa05f5cfa3d18db8bfcb7c5609d1fe44f2af6f0', 1, 1782864000000000, 1782950400000000, '{}', '4e3b5faeb60c26728e5a51dc354ea96cd205ac0c55115dae126f12a925429331', '{"layouts":[],"slots":[]}', 'MANUAL', NULL, 'SUCCEEDED', 'NONE', 1, 101, NULL, '{}', '[]', NULL, '01a2cf06-f1c6-703f-8a02-7d4891f1f181', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000, NULL, NULL),
(20, '01a2cf06-f261-78bc-a3df-9478af70b92f', 'pooled', '4e27cdb68ef062157125d7234a4230c982e653b2177294f7647bd2be71bcfaff', 1, 1782864000000000, 1782950400000000, '{}', '45974c4b2b61801c64c6cdbabaf4e72f857dec790ec605fb1300523f8557e5fe', '{"layouts":[],"slots":[]}', 'MANUAL', NULL, 'WAITING', 'NONE', 0, NULL, NULL, '{}', '["a place in the pool warehouse"]', NULL, '01a2cf06-f261-78bc-a3df-9478af70b92f', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 2, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, NULL, NULL, NULL);

INSERT INTO pipeline_effect (ledger_id, name, state, token, run_id, attempt, held_until, started_at) VALUES
('01a2cf06-e493-7f69-bca1-83796e6f63db', 'receipt', 'LANDED', '01a2cf06-e523-797b-ab63-dba6481bcd5a', '01a2cf06-e493-7f69-bca1-83796e6f63db', 1, 0, 1783684800000000),
('01a2cf06-ebfe-70c4-8391-af7b2838f56b', 'receipt', 'UNKNOWN', '01a2cf06-ec27-77d8-bc78-5a6ae3d6d04c', '01a2cf06-ebfe-70c4-8391-af7b2838f56b', 1, 0, 1783684800000000);

INSERT INTO pipeline_attempt (run_id, attempt, attempt_id, lineage_id, worker, git_sha, git_url, image_digest, namespace, origin, touched, outcome, failure, started_at, ended_at, cpu_millis, bytes_written, rows_written, figures, silent_from) VALUES
('01a2cf06-e493-7f69-bca1-83796e6f63db', 1, '01a2cf06-e493-7dc4-a8bc-0b30431f69c4', '8c1511ef-aa70-36e2-a50b-178cac90a047', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[{"dataset":{"namespace":"penstock","name":"mail"},"boundary":"mail","written":true}]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000, 260, 12, 1, '{}', NULL),
('01a2cf06-e796-7c6d-93e0-36965735807a', 1, '01a2cf06-e796-7939-b4ba-de585a246d0c', 'b9a870a2-deaf-3493-85cb-3da6005faaee', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder","key":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000, 130, 12, 1, '{}', NULL),
('01a2cf06-e7ea-73f0-84a9-6551920ba575', 1, '01a2cf06-e7ea-765b-80e2-af3fdea2611f', '0e4cc18a-fc73-39a1-a8fc-2c6a9c8d0848', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000, 25, 12, 1, '{}', NULL),
('01a2cf06-e942-7e70-ba68-41624366aa55', 1, '01a2cf06-e942-7fc2-be37-ae2c6788e074', 'a30a2d47-5285-3a08-a653-2fa49e34e4b0', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000, 20, 16, 2, '{}', NULL),
('01a2cf06-ea7a-70e2-aebd-a10089c7651d', 1, '01a2cf06-ea7a-749a-98bd-2344ffa4e6df', '12bcadbd-d1d0-39a8-8c5a-bbc6e40a6ad7', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000, 30, 8, 0, '{}', NULL),
('01a2cf06-eb08-73b6-bde6-96c819503921', 1, '01a2cf06-eb08-733f-b3fa-0e8253ed20b2', '8f023b8a-38b3-3eb0-90ee-eea27a0b2350', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000, 10, 16, 2, '{}', NULL),
('01a2cf06-eb76-7e81-a495-db3d136fba2d', 1, '01a2cf06-eb76-7d7c-bba1-784187602798', '88d507b3-c34a-39e1-bf07-6f9a62f558b9', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000, 10, 16, 2, '{}', NULL),
('01a2cf06-ebfe-70c4-8391-af7b2838f56b', 1, '01a2cf06-ebfe-71af-84ad-7b7b80b7192e', '62ae6c54-9aaa-3170-9a69-a56f14828e18', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[{"dataset":{"namespace":"penstock","name":"mail"},"boundary":"mail","written":true}]', 'FAILED', '{"failureClass":"OUTCOME_UNKNOWN","message":"Cannot write to mail: The supplier said no. It may have landed, so check before repeating it. Once you know, run: pipeline effects settle 01a2cf06-ebfe-70c4-8391-af7b2838f56b receipt --landed|--not-landed --reason TEXT","retryable":false}', 1783684800000000, 1783684800000000, 30, 0, 0, '{}', NULL),
('01a2cf06-ec86-7b7f-9c19-6b7597d86182', 1, '01a2cf06-ec86-7c22-90a7-6887b1852109', '3741461d-a15d-3b53-8d2d-2612ad2a0bc7', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'FAILED', '{"failureClass":"TRANSIENT","message":"The supplier said no.","retryable":true}', 1783684800000000, 1783684800000000, 0, 0, 0, '{}', NULL),
('01a2cf06-ecbb-7392-8520-724cd14e7900', 1, '01a2cf06-ecbb-7660-843d-d5ffce8f57b1', '99165f88-413d-36f1-ba5f-a0e1358389b0', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'FAILED', '{"failureClass":"TRANSIENT","message":"The supplier said no.","retryable":true}', 1783684800000000, 1783684800000000, 0, 0, 0, '{}', NULL),
('01a2cf06-ed3f-7921-b398-6de94f1e95d5', 1, '01a2cf06-ed3f-77b2-9e5c-51b72281adc5', '47b74a65-0597-335a-84d2-e7c20358d406', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'RUNNING', NULL, 1783684800000000, NULL, 0, 0, 0, '{}', NULL),
('01a2cf06-edd7-7da8-b6f7-ea560c45dae5', 1, '01a2cf06-ede6-7826-a881-8140e20240a3', 'e08f7d8a-6275-3eaa-bba4-649b8b9ce41a', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000, 10, 12, 1, '{}', NULL),
('01a2cf06-ee5d-7af1-9615-05dd1a144800', 1, '01a2cf06-ee5d-72d1-9d68-e0775c48d794', '76103698-7e38-3ded-b3ca-95adeb8637c3', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000, 0, 0, 0, '{}', NULL),
('01a2cf06-eeb9-7aff-a139-26f2764153fb', 1, '01a2cf06-eeb9-71a8-8356-12c76a75d170', 'c7b8be55-f34d-302b-a6c7-555ff43ee50f', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000, 0, 0, 0, '{}', NULL),
('01a2cf06-eee6-7c5a-9a20-ea1b24cbdc18', 1, '01a2cf06-eee6-74c1-be8b-752d0b5c405a', '080b706a-32ee-3caa-bade-ca5dd9861a5f', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000, 0, 0, 0, '{}', NULL),
('01a2cf06-f04c-7e98-81db-6b99ddaed770', 1, '01a2cf06-f04c-7923-90d3-eede46488ac4', '4e999619-e432-3477-b4ac-d93c192dfe4b', 'worker', NULL, NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{}}', '[]', 'RUNNING', NULL, 1783684800000000, NULL, 0, 0, 0, '{}', NULL),
('01a2cf06-f1c6-703f-8a02-7d4891f1f181', 1, '01a2cf06-f1c6-707c-b87a-a16257ce8b11', '442b07af-9c0d-3876-884a-a3e24de983f6', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000, 0, 0, 0, '{}', NULL);

INSERT INTO pipeline_snapshot (asset, ordinal, version, storage_ref, replaced_at, deleted_at) VALUES
('silver.feed', 1, '01a2cf06-ee5d-72d1-9d68-e0775c48d794', 'lake.silver.feed.tag_penstock_published_01a2cf06_ee5d_72d1_9d68_e0775c48d794', NULL, NULL);

INSERT INTO pipeline_pin (run_id, asset, partition_name, version, versioned, storage_ref, suspect, stream, events_from, events_until, late_at, dataset) VALUES
('01a2cf06-e493-7f69-bca1-83796e6f63db', 'crm.orders', '', NULL, 0, 's3://crm/orders', 0, NULL, NULL, NULL, NULL, NULL),
('01a2cf06-e796-7c6d-93e0-36965735807a', 'crm.orders', '', NULL, 0, 's3://crm/orders', 0, NULL, NULL, NULL, NULL, NULL),
('01a2cf06-e7ea-73f0-84a9-6551920ba575', 'crm.orders', '', NULL, 0, 's3://crm/orders', 0, NULL, NULL, NULL, NULL, NULL),
('01a2cf06-e942-7e70-ba68-41624366aa55', 'crm.orders', '', NULL, 0, 's3://crm/orders', 0, NULL, NULL, NULL, NULL, NULL),
('01a2cf06-ea7a-70e2-aebd-a10089c7651d', 'gold.orders', 'day=2026-07-01', '01a2cf06-e493-7dc4-a8bc-0b30431f69c4', 1, '/srv/penstock/home/assets/gold.orders/versions/01a2cf06-e493-7dc4-a8bc-0b30431f69c4/day=2026-07-01', 0, NULL, NULL, NULL, NULL, NULL),
('01a2cf06-ea7a-70e2-aebd-a10089c7651d', 'gold.orders', 'day=2026-07-02', '01a2cf06-e7ea-765b-80e2-af3fdea2611f', 1, '/srv/penstock/home/assets/gold.orders/versions/01a2cf06-e7ea-765b-80e2-af3fdea2611f/day=2026-07-02', 1, NULL, NULL, NULL, NULL, NULL),
('01a2cf06-ea7a-70e2-aebd-a10089c7651d', 'gold.orders', 'day=2026-07-03', '01a2cf06-e942-7fc2-be37-ae2c6788e074', 1, '/srv/penstock/home/assets/gold.orders/versions/01a2cf06-e942-7fc2-be37-ae2c6788e074/day=2026-07-03', 0, NULL, NULL, NULL, NULL, NULL),
('01a2cf06-eb08-73b6-bde6-96c819503921', 'crm.orders', '', NULL, 0, 's3://crm/orders', 0, NULL, NULL, NULL, NULL, NULL),
('01a2cf06-eb76-7e81-a495-db3d136fba2d', 'crm.orders', '', NULL, 0, 's3://crm/orders', 0, NULL, NULL, NULL, NULL, NULL),
('01a2cf06-ebfe-70c4-8391-af7b2838f56b', 'crm.orders', '', NULL, 0, 's3://crm/orders', 0, NULL, NULL, NULL, NULL, NULL),
('01a2cf06-ec86-7b7f-9c19-6b7597d86182', 'crm.orders', '', NULL, 0, 's3://crm/orders', 0, NULL, NULL, NULL, NULL, NULL),
('01a2cf06-ecbb-7392-8520-724cd14e7900', 'crm.orders', '', NULL, 0, 's3://crm/orders', 0, NULL, NULL, NULL, NULL, NULL),
('01a2cf06-ed3f-7921-b398-6de94f1e95d5', 'rates', 'day=2026-07-01', '01a2cf06-ed2a-7012-a9d2-a09220d0fb62', 0, 's3://bank/rates', 0, NULL, NULL, NULL, NULL, NULL),
('01a2cf06-edd7-7da8-b6f7-ea560c45dae5', 'crm.orders', '', NULL, 0, 's3://crm/orders', 0, NULL, NULL, NULL, NULL, NULL),
('01a2cf06-f04c-7e98-81db-6b99ddaed770', 'raw.cases', '', NULL, 0, 'raw', 0, NULL, NULL, NULL, NULL, NULL),
('01a2cf06-f1c6-703f-8a02-7d4891f1f181', 'silver.cases', '', '01a2cf06-f12b-7a2f-9c6e-4f696a1c2f9c', 1, 'cases', 0, '{"interval":{"start":"2026-07-01T00:00:00Z","end":"2026-07-02T00:00:00Z"},"eventTime":"at","watermark":"2026-07-10T12:00:00Z","firstStep":1,"step":1,"topicId":"id","ranges":[{"partition":0,"from":0,"to":1}]}', 1782864000000000, 1782950400000000, NULL, NULL);

INSERT INTO pipeline_gap (run_id, asset, partition_name) VALUES
('01a2cf06-ea7a-70e2-aebd-a10089c7651d', 'gold.orders', 'day=2026-06-30');

INSERT INTO pipeline_asset (asset, producer, layout, partitioning_fixed, location_fixed, place, reported_at, retain_versions, retain_micros, definition_digest, deprecated_at, deprecated_by, deprecation_reason) VALUES
('gold.orders', 'orders', '{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}', 1, 1, '/srv/penstock/home/assets/gold.orders', NULL, 3, 2592000000000, '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', NULL, NULL, NULL),
('gold.totals', 'totals', '{"asset":"gold.totals","sink":"directory","location":"/srv/penstock/home/assets/gold.totals","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.totals"},"registerTable":null}', 1, 1, '/srv/penstock/home/assets/gold.totals', NULL, 3, 2592000000000, 'c3e13709628ab6ae63d3b06e0d6c5472390fe83cd4f80d66b8604b59b18d664e', NULL, NULL, NULL),
('rates', NULL, '{"asset":"rates","sink":"","location":"","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Z"},"dataset":{"namespace":"penstock","name":"rates"},"registerTable":null}', 1, 0, NULL, 's3://bank/rates', 1, 0, NULL, 1783684800000000, 'night-shift', 'the bank stops it'),
('silver.cases', 'cases', '{"asset":"silver.cases","sink":"kafka","location":"cases","table":{"connection":"main","mode":"APPEND","keys":[]},"partitionKey":null,"timeline":{"grain":"DAY","zone":"Z"},"dataset":{"namespace":"kafka://broker:9092","name":"cases"},"registerTable":null,"streamed":{"eventTime":"at","topic":{"format":"JSON","key":null,"schema":null}}}', 1, 1, 'cases on the connection main', NULL, 3, 2592000000000, 'e923e971eb66baac30e00a17e281b5ca3d8ede5918a56a3112a38ca64b76a9b5', NULL, NULL, NULL),
('silver.feed', 'feed', '{"asset":"silver.feed","sink":"iceberg","location":"lake.silver.feed","table":{"connection":"","mode":"APPEND","keys":[]},"partitionKey":null,"timeline":{"grain":"DAY","zone":"Z"},"dataset":{"namespace":"s3://lake","name":"silver.feed"},"registerTable":null}', 1, 1, 'lake.silver.feed', NULL, 3, 2592000000000, '00342998fc8712210896d2d67e100b04b9ec31ebe0e5ccbcebd23c1a4b1832f3', NULL, NULL, NULL);

INSERT INTO pipeline_name (asset, name) VALUES
('gold.orders', 'file:/srv/penstock/home/assets/gold.orders'),
('gold.totals', 'file:/srv/penstock/home/assets/gold.totals'),
('rates', 'penstock/rates'),
('rates', 's3://bank/rates'),
('silver.cases', 'kafka://broker:9092/cases'),
('silver.feed', 's3://lake/silver.feed');

INSERT INTO pipeline_consumer (asset, consumer, contact, registered_by, registered_at) VALUES
('gold.totals', 'dashboard', 'analytics', 'night-shift', 1783684800000000);

INSERT INTO pipeline_version (id, asset, partition_name, version, run_id, publication, generation, supersedes, fenced, versioned, storage_ref, files, files_state, record_count, verdict, fingerprint, adopted_from, created_at, published_at, replaced_at, invalid_at, invalid_by, invalid_reason, deleted_at, steps, events_from, events_until) VALUES
(1, 'gold.orders', 'day=2026-07-01', '01a2cf06-e493-7dc4-a8bc-0b30431f69c4', '01a2cf06-e493-7f69-bca1-83796e6f63db', 'PUBLISHED', 1, NULL, 1, 1, '/srv/penstock/home/assets/gold.orders/versions/01a2cf06-e493-7dc4-a8bc-0b30431f69c4/day=2026-07-01', '{"count":1,"bytes":12}', 'KEPT', 1, '{"status":"PASSED","checks":[{"id":"id_present","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The column id is not missing."},{"id":"primary_key","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The primary key (id) repeats an earlier row in 0 rows."}],"contractDigest":"c542b38a5df6f1475ba33bbc6433bc75bb5cc2bb689f99c87e303dc171b9badc","fields":[{"path":"id","type":"","classified":false}],"reading":{"format":null,"encoding":null,"nullValues":[],"layout":{"separator":",","headerLine":1,"padded":false,"columns":[]},"otherLayouts":{}}}', 'manifest:886d8634813f86a382cc5d855870e9774516d0fa813b70b58386c6225cca8b5f', NULL, 1783684800000000, 1783684800000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
(2, 'gold.orders', 'day=2026-07-02', '01a2cf06-e7ea-765b-80e2-af3fdea2611f', '01a2cf06-e7ea-73f0-84a9-6551920ba575', 'PUBLISHED', 1, NULL, 1, 1, '/srv/penstock/home/assets/gold.orders/versions/01a2cf06-e7ea-765b-80e2-af3fdea2611f/day=2026-07-02', '{"count":1,"bytes":12}', 'KEPT', 1, '{"status":"PASSED","checks":[{"id":"id_present","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The column id is not missing."},{"id":"primary_key","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The primary key (id) repeats an earlier row in 0 rows."}],"contractDigest":"c542b38a5df6f1475ba33bbc6433bc75bb5cc2bb689f99c87e303dc171b9badc","fields":[{"path":"id","type":"","classified":false}],"reading":{"format":null,"encoding":null,"nullValues":[],"layout":{"separator":",","headerLine":1,"padded":false,"columns":[]},"otherLayouts":{}}}', 'manifest:886d8634813f86a382cc5d855870e9774516d0fa813b70b58386c6225cca8b5f', NULL, 1783684800000000, 1783684800000000, NULL, 1783684800000000, 'night-shift', 'wrong prices', NULL, NULL, NULL, NULL),
(3, 'gold.orders', 'day=2026-07-02', '01a2cf06-e796-7939-b4ba-de585a246d0c', '01a2cf06-e796-7c6d-93e0-36965735807a', 'SUPERSEDED', NULL, NULL, 1, 1, '/srv/penstock/home/assets/gold.orders/versions/01a2cf06-e796-7939-b4ba-de585a246d0c/day=2026-07-02', '{"count":1,"bytes":12}', 'DELETED', 1, '{"status":"PASSED","checks":[{"id":"id_present","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The column id is not missing."},{"id":"primary_key","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The primary key (id) repeats an earlier row in 0 rows."}],"contractDigest":"c542b38a5df6f1475ba33bbc6433bc75bb5cc2bb689f99c87e303dc171b9badc","fields":[{"path":"id","type":"","classified":false}],"reading":{"format":null,"encoding":null,"nullValues":[],"layout":{"separator":",","headerLine":1,"padded":false,"columns":[]},"otherLayouts":{}}}', 'manifest:886d8634813f86a382cc5d855870e9774516d0fa813b70b58386c6225cca8b5f', NULL, 1783684800000000, NULL, NULL, NULL, NULL, NULL, 1783684800000000, NULL, NULL, NULL),
(4, 'gold.orders', 'day=2026-07-03', '01a2cf06-e942-7fc2-be37-ae2c6788e074', '01a2cf06-e942-7e70-ba68-41624366aa55', 'PUBLISHED', 1, NULL, 1, 1, '/srv/penstock/home/assets/gold.orders/versions/01a2cf06-e942-7fc2-be37-ae2c6788e074/day=2026-07-03', '{"count":1,"bytes":16}', 'KEPT', 2, '{"status":"FAILED","checks":[{"id":"id_present","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The column id is not missing."},{"id":"primary_key","outcome":"FAILED","severity":"ERROR","observed":1,"message":"The primary key (id) repeats an earlier row in 1 row (row 2)."}],"contractDigest":"c542b38a5df6f1475ba33bbc6433bc75bb5cc2bb689f99c87e303dc171b9badc","fields":[{"path":"id","type":"","classified":false}],"reading":{"format":null,"encoding":null,"nullValues":[],"layout":{"separator":",","headerLine":1,"padded":false,"columns":[]},"otherLayouts":{}}}', 'manifest:bc4c1dabf95c168cf2a3ab61435f09fb27d2d1bbd71aedf1e25dee24e8616706', NULL, 1783684800000000, 1783684800000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
(6, 'gold.totals', 'day=2026-07-03', '01a2cf06-ea7a-749a-98bd-2344ffa4e6df', '01a2cf06-ea7a-70e2-aebd-a10089c7651d', 'PUBLISHED', 1, NULL, 1, 1, '/srv/penstock/home/assets/gold.totals/versions/01a2cf06-ea7a-749a-98bd-2344ffa4e6df/day=2026-07-03', '{"count":1,"bytes":8}', 'KEPT', NULL, '{"status":"UNCHECKED","checks":[],"contractDigest":null,"fields":[]}', 'manifest:f10e97923bcaa75b79ceaccb81936e1510d8be5e82df6ad60e1c55c64ba3ee2c', NULL, 1783684800000000, 1783684800000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
(7, 'gold.orders', 'day=2026-07-04', '01a2cf06-eb08-733f-b3fa-0e8253ed20b2', '01a2cf06-eb08-73b6-bde6-96c819503921', 'BLOCKED', NULL, NULL, 1, 1, '/srv/penstock/home/assets/gold.orders/versions/01a2cf06-eb08-733f-b3fa-0e8253ed20b2/day=2026-07-04', '{"count":1,"bytes":16}', 'KEPT', 2, '{"status":"FAILED","checks":[{"id":"id_present","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The column id is not missing."},{"id":"primary_key","outcome":"FAILED","severity":"ERROR","observed":1,"message":"The primary key (id) repeats an earlier row in 1 row (row 2)."}],"contractDigest":"c542b38a5df6f1475ba33bbc6433bc75bb5cc2bb689f99c87e303dc171b9badc","fields":[{"path":"id","type":"","classified":false}],"reading":{"format":null,"encoding":null,"nullValues":[],"layout":{"separator":",","headerLine":1,"padded":false,"columns":[]},"otherLayouts":{}}}', 'manifest:bc4c1dabf95c168cf2a3ab61435f09fb27d2d1bbd71aedf1e25dee24e8616706', NULL, 1783684800000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
(8, 'gold.orders', 'day=2026-07-05', '01a2cf06-eb76-7d7c-bba1-784187602798', '01a2cf06-eb76-7e81-a495-db3d136fba2d', 'REJECTED', NULL, NULL, 1, 1, '/srv/penstock/home/assets/gold.orders/versions/01a2cf06-eb76-7d7c-bba1-784187602798/day=2026-07-05', '{"count":1,"bytes":16}', 'DELETED', 2, '{"status":"FAILED","checks":[{"id":"id_present","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The column id is not missing."},{"id":"primary_key","outcome":"FAILED","severity":"ERROR","observed":1,"message":"The primary key (id) repeats an earlier row in 1 row (row 2)."}],"contractDigest":"c542b38a5df6f1475ba33bbc6433bc75bb5cc2bb689f99c87e303dc171b9badc","fields":[{"path":"id","type":"","classified":false}],"reading":{"format":null,"encoding":null,"nullValues":[],"layout":{"separator":",","headerLine":1,"padded":false,"columns":[]},"otherLayouts":{}}}', 'manifest:bc4c1dabf95c168cf2a3ab61435f09fb27d2d1bbd71aedf1e25dee24e8616706', NULL, 1783684800000000, NULL, NULL, NULL, NULL, NULL, 1783684800000000, NULL, NULL, NULL),
(10, 'rates', 'day=2026-07-01', '01a2cf06-ed2a-7012-a9d2-a09220d0fb62', NULL, 'PUBLISHED', 1, NULL, 0, 0, 's3://bank/rates', '{"count":0,"bytes":0}', 'KEPT', 170, '{"status":"UNCHECKED","checks":[],"contractDigest":null,"fields":[]}', '', NULL, 1783684800000000, 1783684800000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
(11, 'gold.orders', 'day=2026-06-01', '01a2cf06-ede6-7826-a881-8140e20240a3', '01a2cf06-edd7-7da8-b6f7-ea560c45dae5', 'PUBLISHED', 1, NULL, 1, 1, '/srv/penstock/home/assets/gold.orders/versions/01a2cf06-ede6-7826-a881-8140e20240a3/day=2026-06-01', '{"count":1,"bytes":12}', 'KEPT', 1, '{"status":"PASSED","checks":[{"id":"id_present","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The column id is not missing."},{"id":"primary_key","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The primary key (id) repeats an earlier row in 0 rows."}],"contractDigest":"c542b38a5df6f1475ba33bbc6433bc75bb5cc2bb689f99c87e303dc171b9badc","fields":[{"path":"id","type":"","classified":false}],"reading":{"format":null,"encoding":null,"nullValues":[],"layout":{"separator":",","headerLine":1,"padded":false,"columns":[]},"otherLayouts":{}}}', 'manifest:886d8634813f86a382cc5d855870e9774516d0fa813b70b58386c6225cca8b5f', NULL, 1783684800000000, 1783684800000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
(12, 'silver.feed', '', '01a2cf06-ee5d-72d1-9d68-e0775c48d794', '01a2cf06-ee5d-7af1-9615-05dd1a144800', 'PUBLISHED', 1, NULL, 1, 0, 'lake.silver.feed', '{"count":0,"bytes":0}', 'KEPT', 40, '{"status":"UNCHECKED","checks":[],"contractDigest":null,"fields":[]}', '', NULL, 1783684800000000, 1783684800000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
(13, 'silver.feed', '', '01a2cf06-eeb9-71a8-8356-12c76a75d170', '01a2cf06-eeb9-7aff-a139-26f2764153fb', 'VOID', 2, NULL, 1, 0, 'lake.silver.feed', '{"count":0,"bytes":0}', 'DELETED', 40, '{"status":"UNCHECKED","checks":[],"contractDigest":null,"fields":[]}', '', NULL, 1783684800000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
(14, 'silver.feed', '', '01a2cf06-eee6-74c1-be8b-752d0b5c405a', '01a2cf06-eee6-7c5a-9a20-ea1b24cbdc18', 'PUBLISHING', 3, NULL, 1, 0, 'lake.silver.feed', '{"count":0,"bytes":0}', 'KEPT', 40, '{"status":"UNCHECKED","checks":[],"contractDigest":null,"fields":[]}', '', NULL, 1783684800000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
(15, 'silver.cases', '', '01a2cf06-f12b-7a2f-9c6e-4f696a1c2f9c', '01a2cf06-f04c-7e98-81db-6b99ddaed770', 'PUBLISHED', 1, NULL, 1, 0, 'cases', '{"count":0,"bytes":0}', 'KEPT', 1, '{"status":"UNCHECKED","checks":[],"contractDigest":null,"fields":[]}', '', NULL, 1783684800000000, 1783684800000000, NULL, NULL, NULL, NULL, NULL, '{"kind":"ROUTINE","firstStep":1,"lastStep":1,"from":{"topics":{}},"to":{"topics":{"raw":{"topicId":"id","offsets":{"0":1}}}},"watermark":"2026-07-10T12:00:00Z","read":1,"letters":0,"times":{"spans":[{"first":29714880,"last":29714880}]},"written":{"topic":"cases","topicId":"id","from":{"0":0},"to":{"0":1}},"approvalId":null}', 1782892800000000, 1782892860000000);

INSERT INTO pipeline_slot (asset, partition_name, generation, version, run_order, interval_end, dirty, reach) VALUES
('gold.orders', 'day=2026-06-01', 1, '01a2cf06-ede6-7826-a881-8140e20240a3', 72, 1780329600000000, 0, 1780329600000000),
('gold.orders', 'day=2026-07-01', 1, '01a2cf06-e493-7dc4-a8bc-0b30431f69c4', 17, 1782921600000000, 0, 1782921600000000),
('gold.orders', 'day=2026-07-02', 1, '01a2cf06-e7ea-765b-80e2-af3fdea2611f', 25, 1783008000000000, 0, 1783008000000000),
('gold.orders', 'day=2026-07-03', 1, '01a2cf06-e942-7fc2-be37-ae2c6788e074', 31, 1783094400000000, 0, 1783094400000000),
('gold.totals', 'day=2026-07-03', 1, '01a2cf06-ea7a-749a-98bd-2344ffa4e6df', 38, 1783094400000000, 0, 1783094400000000),
('rates', 'day=2026-07-01', 1, '01a2cf06-ed2a-7012-a9d2-a09220d0fb62', 65, NULL, 0, NULL),
('silver.cases', '', 1, '01a2cf06-f12b-7a2f-9c6e-4f696a1c2f9c', 98, NULL, 0, 1783684800000000),
('silver.feed', '', 1, '01a2cf06-ee5d-72d1-9d68-e0775c48d794', 80, 1782950400000000, 0, NULL);

INSERT INTO pipeline_deployment (pipeline_id, revision, definition_digest, folder, policy_version, decisions, deployed_by, deployed_at) VALUES
('orders', 1, '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '/srv/penstock', 1, '[]', 'night-shift', 1783684800000000),
('totals', 1, 'c3e13709628ab6ae63d3b06e0d6c5472390fe83cd4f80d66b8604b59b18d664e', '/srv/penstock', 1, '[]', 'night-shift', 1783684800000000),
('watched', 1, '107a06d191af8ac4ca7b4ddb650926026e537e49f92d0b621845deec02024df2', '/srv/penstock', 0, '[]', 'night-shift', 1781092800000000);

INSERT INTO pipeline_deployed (pipeline_id, revision, next_fire_at) VALUES
('orders', 1, 1783706400000000),
('totals', 1, NULL),
('watched', 1, NULL);

INSERT INTO pipeline_reader (asset, pipeline_id, triggered) VALUES
('gold.orders', 'totals', 1),
('quotes', 'watched', 0);

INSERT INTO pipeline_trigger (id, pipeline_id, asset, partition_name, events_from, events_until) VALUES
(1, 'totals', 'gold.orders', 'day=2026-07-01', NULL, NULL),
(2, 'totals', 'gold.orders', 'day=2026-07-02', NULL, NULL),
(3, 'totals', 'gold.orders', 'day=2026-07-03', NULL, NULL);

INSERT INTO pipeline_backfill (id, backfill_id, pipeline_id, request_digest, request, definition_digest, folder, state, policy_version, decisions, approval_id, requested_by, opened_at) VALUES
(1, '01a2cf06-ed80-79df-8dc3-c6ad0ffb5a44', 'orders', '831387417593b02d0e6ed03790a3bcca36d147f9dcc367901322f609ba5b1f20', '{"from":"2026-06-01","to":"2026-06-01","parameters":{},"reprocess":null,"isolate":false,"triggerDownstream":false,"parallelism":1}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '/srv/penstock', 'OPEN', 1, '[{"rule":"backfill","outcome":"ALLOWED","message":"It covers 1 day, and up to 3 need no approval.","approvalId":null,"scope":""}]', NULL, 'night-shift', 1783684800000000),
(2, '01a2cf06-ee36-7a3f-96e8-5fecdfa1b008', 'orders', '67c6e975e5ebe5dfc1e3d3816f25ecf20b76d8ea2a034e84e99b12dcf4821f50', '{"from":"2026-06-01","to":"2026-06-04","parameters":{},"reprocess":null,"isolate":false,"triggerDownstream":false,"parallelism":1}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '/srv/penstock', 'OPEN', 1, '[{"rule":"backfill","outcome":"APPROVED","message":"It covers 4 days, and up to 3 need no approval.","approvalId":"01a2cf06-ee49-78ed-8953-2f527f136c49","scope":"33251d0c1b97967885d1b7f1b744f3d87ad8372c48c57be402ed877e6d972938"}]', '01a2cf06-ee49-78ed-8953-2f527f136c49', 'night-shift', 1783684800000000);

INSERT INTO pipeline_backfill_item (backfill_id, interval_start, interval_end, run_id, skipped, retried) VALUES
('01a2cf06-ed80-79df-8dc3-c6ad0ffb5a44', 1780243200000000, 1780329600000000, '01a2cf06-edd7-7da8-b6f7-ea560c45dae5', 0, 0),
('01a2cf06-ee36-7a3f-96e8-5fecdfa1b008', 1780243200000000, 1780329600000000, '01a2cf06-edd7-7da8-b6f7-ea560c45dae5', 1, 0),
('01a2cf06-ee36-7a3f-96e8-5fecdfa1b008', 1780329600000000, 1780416000000000, NULL, 0, 0),
('01a2cf06-ee36-7a3f-96e8-5fecdfa1b008', 1780416000000000, 1780502400000000, NULL, 0, 0),
('01a2cf06-ee36-7a3f-96e8-5fecdfa1b008', 1780502400000000, 1780588800000000, NULL, 0, 0);

INSERT INTO pipeline_audit (id, recorded_at, actor, actor_verified, action, subject, attempt, detail) VALUES
(1, 1781092800000000, 'night-shift', 0, 'store.migrated', 'store', 0, 'format 0 to 2'),
(2, 1781092800000000, 'night-shift', 0, 'store.assigned', 'store', 0, 'environment prod'),
(6, 1781092800000000, 'night-shift', 0, 'pipeline.deployed', 'watched', 0, 'revision 1, definition 107a06d191af8ac4ca7b4ddb650926026e537e49f92d0b621845deec02024df2, under policy version 0'),
(7, 1783684800000000, 'night-shift', 0, 'store.pruned', 'store', 0, '1 run that ended before 2026-07-03T12:00:00Z'),
(8, 1783684800000000, 'night-shift', 0, 'policy.applied', 'policy', 0, 'version 1: short backfills'),
(9, 1783684800000000, 'night-shift', 0, 'asset.declared', 'gold.orders', 0, 'produced by orders'),
(10, 1783684800000000, 'night-shift', 0, 'pipeline.deployed', 'orders', 0, 'revision 1, definition 364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0, under policy version 1'),
(11, 1783684800000000, 'night-shift', 0, 'asset.declared', 'gold.totals', 0, 'produced by totals'),
(12, 1783684800000000, 'night-shift', 0, 'pipeline.deployed', 'totals', 0, 'revision 1, definition c3e13709628ab6ae63d3b06e0d6c5472390fe83cd4f80d66b8604b59b18d664e, under policy version 1'),
(13, 1783684800000000, 'night-shift', 0, 'token.created', 'store', 0, 'ci (549e0df0bf00), worker of ord* pipelines'),
(14, 1783684800000000, 'night-shift', 0, 'console.signed_in', 'store', 0, ''),
(15, 1783684800000000, 'night-shift', 0, 'store.subscribed', 'store', 0, 'archive'),
(16, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-e493-7f69-bca1-83796e6f63db', 0, 'orders, MANUAL'),
(17, 1783684800000000, 'night-shift', 0, 'run.started', '01a2cf06-e493-7f69-bca1-83796e6f63db', 1, 'attempt 1 by 1@worker'),
(18, 1783684800000000, 'night-shift', 0, 'effect.started', '01a2cf06-e493-7f69-bca1-83796e6f63db', 0, 'receipt'),
(19, 1783684800000000, 'night-shift', 0, 'effect.landed', '01a2cf06-e493-7f69-bca1-83796e6f63db', 0, 'receipt'),
(20, 1783684800000000, 'night-shift', 0, 'asset.published', 'gold.orders', 0, 'day=2026-07-01, by run 01a2cf06-e493-7f69-bca1-83796e6f63db'),
(21, 1783684800000000, 'night-shift', 0, 'run.published', '01a2cf06-e493-7f69-bca1-83796e6f63db', 1, 'gold.orders day=2026-07-01'),
(22, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-e796-7c6d-93e0-36965735807a', 0, 'orders, MANUAL'),
(23, 1783684800000000, 'night-shift', 0, 'run.started', '01a2cf06-e796-7c6d-93e0-36965735807a', 1, 'attempt 1 by 1@worker'),
(24, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-e7ea-73f0-84a9-6551920ba575', 0, 'orders, MANUAL'),
(25, 1783684800000000, 'night-shift', 0, 'run.started', '01a2cf06-e7ea-73f0-84a9-6551920ba575', 1, 'attempt 1 by 1@worker'),
(26, 1783684800000000, 'night-shift', 0, 'asset.published', 'gold.orders', 0, 'day=2026-07-02, by run 01a2cf06-e7ea-73f0-84a9-6551920ba575'),
(27, 1783684800000000, 'night-shift', 0, 'run.published', '01a2cf06-e7ea-73f0-84a9-6551920ba575', 1, 'gold.orders day=2026-07-02'),
(28, 1783684800000000, 'night-shift', 0, 'run.superseded', '01a2cf06-e796-7c6d-93e0-36965735807a', 1, 'newer output is published'),
(29, 1783684800000000, 'night-shift', 0, 'asset.cleaned', 'gold.orders', 0, 'version 01a2cf06-e796-7939-b4ba-de585a246d0c of day=2026-07-02'),
(30, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-e942-7e70-ba68-41624366aa55', 0, 'orders, MANUAL'),
(31, 1783684800000000, 'night-shift', 0, 'run.started', '01a2cf06-e942-7e70-ba68-41624366aa55', 1, 'attempt 1 by 1@worker'),
(32, 1783684800000000, 'night-shift', 0, 'run.blocked', '01a2cf06-e942-7e70-ba68-41624366aa55', 1, 'by primary_key'),
(33, 1783684800000000, 'duty-lead', 0, 'approval.approved', '01a2cf06-e942-7e70-ba68-41624366aa55', 0, '01a2cf06-e98b-7866-b19b-50986ce59569: known repeats'),
(34, 1783684800000000, 'duty-lead', 0, 'run.approved', '01a2cf06-e942-7e70-ba68-41624366aa55', 0, 'version 01a2cf06-e942-7fc2-be37-ae2c6788e074, despite primary_key: known repeats'),
(35, 1783684800000000, 'duty-lead', 0, 'asset.published', 'gold.orders', 0, 'day=2026-07-03, by run 01a2cf06-e942-7e70-ba68-41624366aa55'),
(36, 1783684800000000, 'duty-lead', 0, 'run.published', '01a2cf06-e942-7e70-ba68-41624366aa55', 0, 'gold.orders day=2026-07-03'),
(37, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-ea7a-70e2-aebd-a10089c7651d', 0, 'totals, MANUAL'),
(38, 1783684800000000, 'night-shift', 0, 'run.started', '01a2cf06-ea7a-70e2-aebd-a10089c7651d', 1, 'attempt 1 by 1@worker'),
(39, 1783684800000000, 'night-shift', 0, 'asset.published', 'gold.totals', 0, 'day=2026-07-03, by run 01a2cf06-ea7a-70e2-aebd-a10089c7651d'),
(40, 1783684800000000, 'night-shift', 0, 'run.published', '01a2cf06-ea7a-70e2-aebd-a10089c7651d', 1, 'gold.totals day=2026-07-03'),
(41, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-eb08-73b6-bde6-96c819503921', 0, 'orders, MANUAL'),
(42, 1783684800000000, 'night-shift', 0, 'run.started', '01a2cf06-eb08-73b6-bde6-96c819503921', 1, 'attempt 1 by 1@worker'),
(43, 1783684800000000, 'night-shift', 0, 'run.blocked', '01a2cf06-eb08-73b6-bde6-96c819503921', 1, 'by primary_key'),
(44, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-eb76-7e81-a495-db3d136fba2d', 0, 'orders, MANUAL'),
(45, 1783684800000000, 'night-shift', 0, 'run.started', '01a2cf06-eb76-7e81-a495-db3d136fba2d', 1, 'attempt 1 by 1@worker'),
(46, 1783684800000000, 'night-shift', 0, 'run.blocked', '01a2cf06-eb76-7e81-a495-db3d136fba2d', 1, 'by primary_key'),
(47, 1783684800000000, 'duty-lead', 0, 'approval.rejected', '01a2cf06-eb76-7e81-a495-db3d136fba2d', 0, '01a2cf06-ebad-78d5-abe7-ca7caae13fa0: a bad extract'),
(48, 1783684800000000, 'duty-lead', 0, 'run.rejected', '01a2cf06-eb76-7e81-a495-db3d136fba2d', 0, 'a bad extract'),
(49, 1783684800000000, 'duty-lead', 0, 'asset.cleaned', 'gold.orders', 0, 'version 01a2cf06-eb76-7d7c-bba1-784187602798 of day=2026-07-05'),
(50, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-ebfe-70c4-8391-af7b2838f56b', 0, 'orders, MANUAL'),
(51, 1783684800000000, 'night-shift', 0, 'run.started', '01a2cf06-ebfe-70c4-8391-af7b2838f56b', 1, 'attempt 1 by 1@worker'),
(52, 1783684800000000, 'night-shift', 0, 'effect.started', '01a2cf06-ebfe-70c4-8391-af7b2838f56b', 0, 'receipt'),
(53, 1783684800000000, 'night-shift', 0, 'effect.unknown', '01a2cf06-ebfe-70c4-8391-af7b2838f56b', 0, 'receipt'),
(54, 1783684800000000, 'night-shift', 0, 'run.failed', '01a2cf06-ebfe-70c4-8391-af7b2838f56b', 1, 'OUTCOME_UNKNOWN: Cannot write to mail: The supplier said no. It may have landed, so check before repeating it. Once you know, run: pipeline effects settle 01a2cf06-ebfe-70c4-8391-af7b2838f56b receipt --landed|--not-landed --reason TEXT'),
(55, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-ec86-7b7f-9c19-6b7597d86182', 0, 'orders, MANUAL'),
(56, 1783684800000000, 'night-shift', 0, 'run.started', '01a2cf06-ec86-7b7f-9c19-6b7597d86182', 1, 'attempt 1 by 1@worker'),
(57, 1783684800000000, 'night-shift', 0, 'run.attempt_failed', '01a2cf06-ec86-7b7f-9c19-6b7597d86182', 1, 'TRANSIENT: The supplier said no.'),
(58, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-ecbb-7392-8520-724cd14e7900', 0, 'orders, MANUAL'),
(59, 1783684800000000, 'night-shift', 0, 'run.started', '01a2cf06-ecbb-7392-8520-724cd14e7900', 1, 'attempt 1 by 1@worker'),
(60, 1783684800000000, 'night-shift', 0, 'run.attempt_failed', '01a2cf06-ecbb-7392-8520-724cd14e7900', 1, 'TRANSIENT: The supplier said no.'),
(61, 1783684800000000, 'night-shift', 0, 'run.cancelled', '01a2cf06-ecbb-7392-8520-724cd14e7900', 0, 'not needed'),
(62, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-ecee-7eaa-9892-be7dbe90a5a5', 0, 'priced, MANUAL'),
(63, 1783684800000000, 'night-shift', 0, 'run.waiting', '01a2cf06-ecee-7eaa-9892-be7dbe90a5a5', 0, 'for rates (nothing is published under that name)'),
(64, 1783684800000000, 'night-shift', 0, 'asset.declared', 'rates', 0, 'recorded from outside'),
(65, 1783684800000000, 'night-shift', 0, 'asset.recorded', 'rates', 0, 'day=2026-07-01 at s3://bank/rates'),
(66, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-ed3f-7921-b398-6de94f1e95d5', 0, 'priced, MANUAL'),
(67, 1783684800000000, 'night-shift', 0, 'run.started', '01a2cf06-ed3f-7921-b398-6de94f1e95d5', 1, 'attempt 1 by 1@worker'),
(68, 1783684800000000, 'night-shift', 0, 'backfill.opened', '01a2cf06-ed80-79df-8dc3-c6ad0ffb5a44', 0, 'orders from 2026-06-01 to 2026-06-01, 1 interval, under policy version 1'),
(69, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-edd7-7da8-b6f7-ea560c45dae5', 0, 'orders, BACKFILL'),
(70, 1783684800000000, 'night-shift', 0, 'policy.decided', '01a2cf06-edd7-7da8-b6f7-ea560c45dae5', 0, 'under version 1'),
(71, 1783684800000000, 'night-shift', 0, 'launch.placed', '01a2cf06-edd7-7da8-b6f7-ea560c45dae5', 0, 'from /srv/penstock'),
(72, 1783684800000000, 'night-shift', 0, 'run.started', '01a2cf06-edd7-7da8-b6f7-ea560c45dae5', 1, 'attempt 1 by 1@worker'),
(73, 1783684800000000, 'night-shift', 0, 'asset.published', 'gold.orders', 0, 'day=2026-06-01, by run 01a2cf06-edd7-7da8-b6f7-ea560c45dae5'),
(74, 1783684800000000, 'night-shift', 0, 'run.published', '01a2cf06-edd7-7da8-b6f7-ea560c45dae5', 1, 'gold.orders day=2026-06-01'),
(75, 1783684800000000, 'night-shift', 0, 'backfill.opened', '01a2cf06-ee36-7a3f-96e8-5fecdfa1b008', 0, 'orders from 2026-06-01 to 2026-06-04, 4 intervals, under policy version 1'),
(76, 1783684800000000, 'night-shift', 0, 'approval.requested', '01a2cf06-ee36-7a3f-96e8-5fecdfa1b008', 0, '01a2cf06-ee49-78ed-8953-2f527f136c49, under policy version 1: backfill: It covers 4 days, and up to 3 need no approval.'),
(77, 1783684800000000, 'duty-lead', 0, 'approval.approved', '01a2cf06-ee36-7a3f-96e8-5fecdfa1b008', 0, '01a2cf06-ee49-78ed-8953-2f527f136c49: planned'),
(78, 1783684800000000, 'night-shift', 0, 'asset.declared', 'silver.feed', 0, 'produced by feed'),
(79, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-ee5d-7af1-9615-05dd1a144800', 0, 'feed, MANUAL'),
(80, 1783684800000000, 'night-shift', 0, 'run.started', '01a2cf06-ee5d-7af1-9615-05dd1a144800', 1, 'attempt 1 by 1@worker'),
(81, 1783684800000000, 'night-shift', 0, 'run.publishing', '01a2cf06-ee5d-7af1-9615-05dd1a144800', 1, 'silver.feed'),
(82, 1783684800000000, 'night-shift', 0, 'asset.published', 'silver.feed', 0, 'the whole asset, by run 01a2cf06-ee5d-7af1-9615-05dd1a144800'),
(83, 1783684800000000, 'night-shift', 0, 'run.published', '01a2cf06-ee5d-7af1-9615-05dd1a144800', 1, 'silver.feed'),
(84, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-eeb9-7aff-a139-26f2764153fb', 0, 'feed, MANUAL'),
(85, 1783684800000000, 'night-shift', 0, 'run.started', '01a2cf06-eeb9-7aff-a139-26f2764153fb', 1, 'attempt 1 by 1@worker'),
(86, 1783684800000000, 'night-shift', 0, 'run.publishing', '01a2cf06-eeb9-7aff-a139-26f2764153fb', 1, 'silver.feed'),
(87, 1783684800000000, 'night-shift', 0, 'run.void', '01a2cf06-eeb9-7aff-a139-26f2764153fb', 1, 'BAD_DATA: The table refused it.'),
(88, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-eee6-7c5a-9a20-ea1b24cbdc18', 0, 'feed, MANUAL'),
(89, 1783684800000000, 'night-shift', 0, 'run.started', '01a2cf06-eee6-7c5a-9a20-ea1b24cbdc18', 1, 'attempt 1 by 1@worker'),
(90, 1783684800000000, 'night-shift', 0, 'run.publishing', '01a2cf06-eee6-7c5a-9a20-ea1b24cbdc18', 1, 'silver.feed'),
(91, 1783684800000000, 'night-shift', 0, 'asset.consumer_added', 'gold.totals', 0, 'dashboard, reached at analytics'),
(92, 1783684800000000, 'night-shift', 0, 'asset.invalidated', 'gold.orders', 0, 'day=2026-07-02: wrong prices'),
(93, 1783684800000000, 'night-shift', 0, 'asset.deprecated', 'rates', 0, 'the bank stops it'),
(94, 1783684800000000, 'night-shift', 0, 'lineage.changed', 'airflow/extract', 0, 'reads 1 dataset, and writes 1 dataset'),
(95, 1783684800000000, 'night-shift', 0, 'schedule.missed', 'watched', 0, 'the deadline 2026-07-01T02:00:00Z of [2026-06-01T00:00:00Z, 2026-07-01T00:00:00Z)'),
(96, 1783684800000000, 'night-shift', 0, 'asset.declared', 'silver.cases', 0, 'produced by cases'),
(97, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-f04c-7e98-81db-6b99ddaed770', 0, 'cases, MANUAL'),
(98, 1783684800000000, 'night-shift', 0, 'run.started', '01a2cf06-f04c-7e98-81db-6b99ddaed770', 1, 'attempt 1 by worker'),
(99, 1783684800000000, 'night-shift', 0, 'asset.streamed', 'silver.cases', 0, 'from step 1, by run 01a2cf06-f04c-7e98-81db-6b99ddaed770'),
(100, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-f1c6-703f-8a02-7d4891f1f181', 0, 'case-report, MANUAL'),
(101, 1783684800000000, 'night-shift', 0, 'run.started', '01a2cf06-f1c6-703f-8a02-7d4891f1f181', 1, 'attempt 1 by 1@worker'),
(102, 1783684800000000, 'night-shift', 0, 'run.succeeded', '01a2cf06-f1c6-703f-8a02-7d4891f1f181', 1, ''),
(103, 1783684800000000, 'night-shift', 0, 'policy.applied', 'policy', 0, 'version 2: a closed warehouse'),
(104, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2cf06-f261-78bc-a3df-9478af70b92f', 0, 'pooled, MANUAL'),
(105, 1783684800000000, 'night-shift', 0, 'run.waiting', '01a2cf06-f261-78bc-a3df-9478af70b92f', 0, 'for a place in the pool warehouse'),
(106, 1783684800000000, 'night-shift', 0, 'pipeline.paused', 'pooled', 0, 'upkeep');

INSERT INTO pipeline_subscriber (subscriber, actions) VALUES
('archive', ',run.blocked,run.rejected,');

INSERT INTO pipeline_outbox (subscriber, event_id, run_id, held_until, progress, progress_at) VALUES
('archive', 32, '01a2cf06-e942-7e70-ba68-41624366aa55', 0, NULL, NULL),
('archive', 43, '01a2cf06-eb08-73b6-bde6-96c819503921', 0, NULL, NULL),
('archive', 46, '01a2cf06-eb76-7e81-a495-db3d136fba2d', 0, NULL, NULL),
('archive', 48, '01a2cf06-eb76-7e81-a495-db3d136fba2d', 0, NULL, NULL);

INSERT INTO pipeline_foreign_job (job_id, job, reported_by, run_ranks, lowest_rank, heard_at) VALUES
('3af54920057aa1f04e809628d191a497aa646a5317a8f910e385bbe8cc30c48d', 'airflow/extract', 'night-shift', '{"c23c3745-638d-3984-ab13-351540895c2d":1783684800000000}', 1783684800000000, 1783684800000000);

INSERT INTO pipeline_foreign_edge (job_id, written, name, dataset, run_rank) VALUES
('3af54920057aa1f04e809628d191a497aa646a5317a8f910e385bbe8cc30c48d', 0, 's3://crm/raw', 's3://crm/raw', 1783684800000000),
('3af54920057aa1f04e809628d191a497aa646a5317a8f910e385bbe8cc30c48d', 1, 's3://crm/orders', 's3://crm/orders', 1783684800000000);

INSERT INTO pipeline_inner_run (lineage_id, heard_at) VALUES
('71138207-53a9-3529-996f-3e365cb3ff1c', 1783684800000000);

INSERT INTO pipeline_token (digest, name, role, pipelines, created_by, created_at, revoked_at) VALUES
('549e0df0bf00f42f7f30c0d0da9519b8a4890b8095991082bebb7c26e4e1302a', 'ci', 'WORKER', '["ord*"]', 'night-shift', 1783684800000000, NULL);

INSERT INTO pipeline_session (digest, token_digest, expires_at) VALUES
('374dc87bd551f8daa7363463d700e1c4fcae28802c06f4b6b678bdda63346ab7', '549e0df0bf00f42f7f30c0d0da9519b8a4890b8095991082bebb7c26e4e1302a', 1783728000000000);

INSERT INTO pipeline_pruned_run (run_key, run_id, summary) VALUES
('ee30ca9280512c66e597338e6473ce58090a831cd2551c7b446672e549abd4de', '01a2cf06-db7c-7c39-8c29-c1e6dc678703', '{"interval":{"start":"2026-07-01T00:00:00Z","end":"2026-07-02T00:00:00Z"},"parameters":{},"definitionDigest":"32a90e7f41f7b6cc3db9f7f0a261330683dec2b2d8341e7a3a67f1e4c7e0a39b","reason":"MANUAL","publication":"NONE","attempt":1,"requestedBy":"night-shift","openedAt":"2026-06-10T12:00:00Z","endedAt":"2026-06-10T12:00:00Z"}');

INSERT INTO pipeline_checkpoint (asset, body) VALUES
('silver.feed', '{"version":"01a2cf06-ee5d-72d1-9d68-e0775c48d794","state":{"cursor":"page-7"},"appended":[],"hasForgotten":false}'),
('stream:cases', '{"nextStep":3,"head":{"submission":{"number":1,"version":"01a2cf06-f12b-7a2f-9c6e-4f696a1c2f9c","reset":false,"position":{"topics":{"raw":{"topicId":"id","offsets":{"0":1}}}},"watermark":"2026-07-10T12:00:00Z","read":1,"letters":0,"outputs":{"silver.cases":{"rows":1,"times":{"spans":[{"first":29714880,"last":29714880}]},"checks":[],"fields":[],"violations":{},"forgiven":{}}},"restorePoint":{},"window":""},"runId":"01a2cf06-f04c-7e98-81db-6b99ddaed770","attempt":1,"decidedAt":"2026-07-10T12:00:00Z","approvalId":null},"decided":[{"submission":{"number":2,"version":"01a2cf06-f1b2-7015-a8e7-f506c71c7b95","reset":false,"position":{"topics":{"raw":{"topicId":"id","offsets":{"0":2}}}},"watermark":"2026-07-10T12:00:00Z","read":1,"letters":0,"outputs":{"silver.cases":{"rows":1,"times":{"spans":[{"first":29728080,"last":29728080}]},"checks":[],"fields":[],"violations":{},"forgiven":{}}},"restorePoint":{},"window":""},"runId":"01a2cf06-f04c-7e98-81db-6b99ddaed770","attempt":1,"decidedAt":"2026-07-10T12:00:00Z","approvalId":null}],"settledBy":"01a2cf06-f04c-7e98-81db-6b99ddaed770/1","orders":{"waiver":null,"askedReset":null,"approvedReset":null,"stop":null},"lag":{"ends":{"topics":{}},"reportedAt":null,"unread":[],"movedAt":"2026-07-10T12:00:00Z"},"totals":{"steps":1,"read":1,"letters":0},"formerInputs":{"topics":{}}}');

INSERT INTO pipeline_pause (pipeline_id, reason, paused_by, paused_at) VALUES
('pooled', 'upkeep', 'night-shift', 1783684800000000);

INSERT INTO pipeline_pool_entry (run_id, pool, state, attempt, since, valid_until, launch_id, queued_until) VALUES
('01a2cf06-f261-78bc-a3df-9478af70b92f', 'warehouse', 'WAITING', 1, 1783684800000000, 1783685400000000, '01a2cf06-f261-70e9-b0d6-e2103da45d85', 0);

INSERT INTO pipeline_pruned_usage (month_start, pipeline_id, owner, total) VALUES
(1780272000000000, 'notice', 'sales-data', '{"runs":1,"millis":0,"measured":{"cpuMillis":10,"bytes":0,"rows":0,"figures":{"credits":1.5}}}');

INSERT INTO pipeline_alert (id, alert_id, channel, pipeline_id, backfill_id, run_id, attempt, occasion, content, state, queued_at, due_at, held_until, tries, last_error, ended_at) VALUES
(1, '01a2cf06-efbc-7b86-9ead-a8a05264dd4a', 'oncall', 'watched', '', '', 0, 'STALE', '{"pipelineId":"watched","owner":"sales-data","backfillId":null,"counts":{"stale":1},"first":[{"occasion":"STALE","at":"2026-07-10T12:00:00Z","subject":"quotes","interval":null,"runId":null,"asset":"quotes","approvalId":null,"cause":"It has not been published for more than 24h, which is the freshness_required of watched.","next":["pipeline assets show quotes"]}],"latest":{"occasion":"STALE","at":"2026-07-10T12:00:00Z","subject":"quotes","interval":null,"runId":null,"asset":"quotes","approvalId":null,"cause":"It has not been published for more than 24h, which is the freshness_required of watched.","next":["pipeline assets show quotes"]}}', 'SENT', 1783684800000000, 1783684800000000, 1783684860000000, 1, NULL, 1783684800000000),
(2, '01a2cf06-efe0-760b-87e5-505ac426eeab', 'oncall', 'watched', '', '', 0, 'DEADLINE', '{"pipelineId":"watched","owner":"sales-data","backfillId":null,"counts":{"deadline":1},"first":[{"occasion":"DEADLINE","at":"2026-07-10T12:00:00Z","subject":"2026-06-01 to 2026-06-30","interval":{"start":"2026-06-01T00:00:00Z","end":"2026-07-01T00:00:00Z"},"runId":null,"asset":null,"approvalId":null,"cause":"It was due by 2026-07-01T02:00:00Z. It never started: nothing has launched it.","next":["pipeline run DEFINITION --from 2026-06-01T00:00:00Z --to 2026-07-01T00:00:00Z"]}],"latest":{"occasion":"DEADLINE","at":"2026-07-10T12:00:00Z","subject":"2026-06-01 to 2026-06-30","interval":{"start":"2026-06-01T00:00:00Z","end":"2026-07-01T00:00:00Z"},"runId":null,"asset":null,"approvalId":null,"cause":"It was due by 2026-07-01T02:00:00Z. It never started: nothing has launched it.","next":["pipeline run DEFINITION --from 2026-06-01T00:00:00Z --to 2026-07-01T00:00:00Z"]}}', 'WAITING', 1783684800000000, 1783684802000000, 0, 1, 'it refused the connection', NULL);

INSERT INTO pipeline_trouble (id, pipeline_id, reach) VALUES
(1, 'watched', 1782864000000000);

INSERT INTO pipeline_watch (pipeline_id, fires_at, deadline_at, judged_until, stale_at) VALUES
('watched', 1785542400000000, 1785549600000000, 1782864000000000, 1783684860000000);

INSERT INTO pipeline_stale (pipeline_id, asset, since, told) VALUES
('watched', 'quotes', 1783684800000000, 1);
