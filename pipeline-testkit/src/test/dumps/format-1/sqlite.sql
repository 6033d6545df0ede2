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
  ended_at          BIGINT,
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

CREATE TABLE pipeline_state (
  pipeline_id TEXT PRIMARY KEY,
  version     BIGINT NOT NULL,
  body        TEXT NOT NULL
);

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
  ended_at     BIGINT,
  PRIMARY KEY (run_id, attempt)
);

CREATE TABLE pipeline_snapshot (
  asset       TEXT NOT NULL,
  ordinal     BIGINT NOT NULL,
  version     TEXT NOT NULL,
  storage_ref TEXT NOT NULL,
  replaced_at BIGINT,
  PRIMARY KEY (asset, ordinal)
);

CREATE TABLE pipeline_pin (
  run_id         TEXT NOT NULL REFERENCES pipeline_run (run_id),
  asset          TEXT NOT NULL,
  partition_name TEXT NOT NULL,
  version        TEXT,
  versioned      BOOLEAN NOT NULL,
  storage_ref    TEXT NOT NULL,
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
  invalid_reason TEXT,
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
  dirty          BOOLEAN NOT NULL,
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
);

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
  held_until BIGINT NOT NULL DEFAULT 0,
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

INSERT INTO pipeline_store (singleton, store_id, format_version, min_client_version, environment) VALUES
(1, '01a2b7d3-4765-7227-ae83-cc26d18203c2', 1, 1, 'prod');

INSERT INTO pipeline_definition (digest, pipeline_id, body) VALUES
('00342998fc8712210896d2d67e100b04b9ec31ebe0e5ccbcebd23c1a4b1832f3', 'feed', '{"pipelineId":"feed","owner":"sales-data","version":null,"program":{"command":[],"onSpark":false,"entrypoint":null,"classpath":[],"memoryBytes":null,"maxParallelism":null},"inputs":[],"outputs":[{"asset":"silver.feed","sink":"iceberg","location":"lake.silver.feed","table":{"connection":"","mode":"APPEND","keys":[]},"partitionKey":null,"lastPartitions":0,"contract":null,"format":null,"nullValues":[],"checkedElsewhere":[],"retention":{"versions":3,"time":"PT720H"},"registerTable":null}],"timeline":{"grain":"DAY","zone":"Z"},"schedule":{"type":"EXTERNAL","expression":null,"tick":false,"catchUp":true,"parameters":{}},"policies":{"declared":null,"requiresGate":false,"reportOnly":false,"requiresReconciliation":false,"piiLogging":null,"maxBackfillDays":null,"closedAfter":null},"limits":{"timeout":null,"lease":"PT2M","maxAttempts":3},"deadLetters":null,"afterPublish":null}'),
('364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', 'orders', '{"pipelineId":"orders","owner":"sales-data","version":"1.2.0","program":{"command":[],"onSpark":false,"entrypoint":null,"classpath":[],"memoryBytes":null,"maxParallelism":null},"inputs":[{"asset":"crm.orders","snapshot":false,"lastPartitions":0,"onMissing":"WAIT","external":"s3://crm/orders","freshness":null}],"outputs":[{"asset":"gold.orders","sink":"directory","location":null,"table":null,"partitionKey":"day","lastPartitions":0,"contract":{"name":"orders.odcs.yaml","text":"apiVersion: v3.1.0\nkind: DataContract\nid: orders\nversion: 1.0.0\nstatus: active\nschema: [{name: orders, properties: [{name: id, primaryKey: true}]}]\n"},"format":null,"nullValues":[],"checkedElsewhere":[],"retention":{"versions":3,"time":"PT720H"},"registerTable":null}],"timeline":{"grain":"DAY","zone":"Asia/Singapore"},"schedule":{"type":"CRON","expression":"0 2 * * *","tick":false,"catchUp":true,"parameters":{}},"policies":{"declared":null,"requiresGate":false,"reportOnly":false,"requiresReconciliation":false,"piiLogging":null,"maxBackfillDays":null,"closedAfter":null},"limits":{"timeout":null,"lease":"PT2M","maxAttempts":3},"deadLetters":{"location":null,"maxRejected":5,"maxPercent":null},"afterPublish":null}'),
('c3e13709628ab6ae63d3b06e0d6c5472390fe83cd4f80d66b8604b59b18d664e', 'totals', '{"pipelineId":"totals","owner":"finance-data","version":null,"program":{"command":[],"onSpark":false,"entrypoint":null,"classpath":[],"memoryBytes":null,"maxParallelism":null},"inputs":[{"asset":"gold.orders","snapshot":false,"lastPartitions":4,"onMissing":"SKIP","external":null,"freshness":null}],"outputs":[{"asset":"gold.totals","sink":"directory","location":null,"table":null,"partitionKey":"day","lastPartitions":0,"contract":null,"format":null,"nullValues":[],"checkedElsewhere":[],"retention":{"versions":3,"time":"PT720H"},"registerTable":null}],"timeline":{"grain":"DAY","zone":"Asia/Singapore"},"schedule":{"type":"ASSET","expression":null,"tick":false,"catchUp":true,"parameters":{}},"policies":{"declared":null,"requiresGate":false,"reportOnly":false,"requiresReconciliation":false,"piiLogging":null,"maxBackfillDays":null,"closedAfter":null},"limits":{"timeout":null,"lease":"PT2M","maxAttempts":3},"deadLetters":null,"afterPublish":null}'),
('e94414c54bccbd34852f959160d597a55f91f8e8f55d60a58d040e9e6211b18d', 'priced', '{"pipelineId":"priced","owner":"finance-data","version":null,"program":{"command":[],"onSpark":false,"entrypoint":null,"classpath":[],"memoryBytes":null,"maxParallelism":null},"inputs":[{"asset":"rates","snapshot":false,"lastPartitions":0,"onMissing":"WAIT","external":null,"freshness":null}],"outputs":[],"timeline":{"grain":"DAY","zone":"Z"},"schedule":{"type":"EXTERNAL","expression":null,"tick":false,"catchUp":true,"parameters":{}},"policies":{"declared":null,"requiresGate":false,"reportOnly":false,"requiresReconciliation":false,"piiLogging":null,"maxBackfillDays":null,"closedAfter":null},"limits":{"timeout":null,"lease":"PT2M","maxAttempts":3},"deadLetters":null,"afterPublish":null}');

INSERT INTO pipeline_input (asset, digest, pipeline_id, name) VALUES
('crm.orders', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', 'orders', 's3://crm/orders'),
('gold.orders', 'c3e13709628ab6ae63d3b06e0d6c5472390fe83cd4f80d66b8604b59b18d664e', 'totals', NULL),
('rates', 'e94414c54bccbd34852f959160d597a55f91f8e8f55d60a58d040e9e6211b18d', 'priced', NULL);

INSERT INTO pipeline_policy (version, source, body, reason, applied_by, applied_at) VALUES
(1, 'backfill: {max_days: 3}
', '{"thresholds":{"gate":"CONFIDENTIAL","lineage":"RESTRICTED","no_pii_logging":"RESTRICTED"},"gateWaivable":true,"lineageNeedsInputs":false,"minimums":[],"weakeningNeedsApproval":true,"maxBackfillDays":3,"schemaChangeNeedsApproval":true,"closedPeriod":{"after":null,"before":null,"assets":[]},"deprecation":{"required":true,"notice":"PT0S"},"naming":{"pipelines":null,"assets":null},"requiredFields":[],"approvers":{"secondPerson":true,"names":[]},"messages":{}}', 'short backfills', 'night-shift', 1783684800000000);

INSERT INTO pipeline_approval (id, approval_id, kind, subject, pipeline_id, version, waived_checks, policy_version, decisions, state, requested_by, requested_at, decided_by, decided_at, reason) VALUES
(1, '01a2b7d3-52be-7c13-8992-a019ed63031e', 'PUBLISH', '01a2b7d3-527e-77e6-8fd0-bef32a11a181', 'orders', '01a2b7d3-527e-79dc-9932-2ea07c6c8400', '["primary_key"]', 1, '[]', 'APPROVED', 'night-shift', 1783684800000000, 'duty-lead', 1783684800000000, 'known repeats'),
(2, '01a2b7d3-5459-7209-b71a-f0b1b8efcf23', 'PUBLISH', '01a2b7d3-541a-7792-89a2-8d0425fbac74', 'orders', '01a2b7d3-541a-70df-9f1b-a4c28cd22dd1', '["primary_key"]', 1, '[]', 'PENDING', 'night-shift', 1783684800000000, NULL, NULL, NULL),
(3, '01a2b7d3-54bb-7643-a74e-92c2474b7ec1', 'PUBLISH', '01a2b7d3-548f-701a-a762-330235ccdb91', 'orders', '01a2b7d3-548f-701a-a82a-0bb42d5a4bcc', '["primary_key"]', 1, '[]', 'REJECTED', 'night-shift', 1783684800000000, 'duty-lead', 1783684800000000, 'a bad extract'),
(4, '01a2b7d3-577a-7671-aadb-94b00dc2725c', 'BACKFILL', '01a2b7d3-5769-71c6-a195-e2c56730d5cf', 'orders', NULL, '[]', 1, '[{"rule":"backfill","outcome":"NEEDS_APPROVAL","message":"It covers 4 days, and up to 3 need no approval.","approvalId":null,"scope":"3b8e7736468e02eae980f29c58905e48cdbec50614ff24395ac2e14656aec8db"}]', 'APPROVED', 'night-shift', 1783684800000000, 'duty-lead', 1783684800000000, 'planned');

INSERT INTO pipeline_grant (scope, approval_id) VALUES
('3b8e7736468e02eae980f29c58905e48cdbec50614ff24395ac2e14656aec8db', '01a2b7d3-577a-7671-aadb-94b00dc2725c');

INSERT INTO pipeline_run (id, run_id, pipeline_id, run_key, key_sequence, interval_start, interval_end, parameters, definition_digest, plan, reason, parent_run_id, status, publication, attempt, run_order, lease_until, progress, waiting_for, failure, ledger_id, state_version, state, dead_letters, requested_by, job_namespace, folder, why, policy_version, decisions, approval_id, waived, backfill_id, quiet, dispatched, followed, due_at, opened_at, ended_at) VALUES
(1, '01a2b7d3-4db9-7d5c-9bd6-2a4c052b9b15', 'orders', '3d778f1b9cb3f847a07417e6ae5bd089adadcb702b5bdaace9cb413ebffea3b6', 1, 1782835200000000, 1782921600000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-07-01"}]}', 'MANUAL', NULL, 'SUCCEEDED', 'PUBLISHED', 1, 12, NULL, '{"records.read":2,"records.rejected":1,"records.written":1}', '[]', NULL, '01a2b7d3-4db9-7d5c-9bd6-2a4c052b9b15', NULL, '{}', '/srv/penstock/home/dead-letters/orders/01a2b7d3-4db9-73e3-a5ab-e74fd2515626.jsonl', 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000),
(2, '01a2b7d3-513b-7edc-bbb4-6f00024a9e50', 'orders', 'd0e566aedfb2a552db88a3ecbde018e9f88a144f692e7b89a415a1c5f8e024e5', 1, 1782921600000000, 1783008000000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-07-02"}]}', 'MANUAL', NULL, 'SUCCEEDED', 'SUPERSEDED', 1, 18, NULL, '{"records.read":0,"records.rejected":0,"records.written":1}', '[]', NULL, '01a2b7d3-513b-7edc-bbb4-6f00024a9e50', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000),
(3, '01a2b7d3-5172-7480-90d2-a7468df8808a', 'orders', '0923bcd98b34b5ad903a68894f3a47629a239f51c991a41e73b63f04cfbee6f0', 1, 1782921600000000, 1783008000000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-07-02"}]}', 'MANUAL', NULL, 'SUCCEEDED', 'PUBLISHED', 1, 20, NULL, '{"records.read":0,"records.rejected":0,"records.written":1}', '[]', NULL, '01a2b7d3-5172-7480-90d2-a7468df8808a', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000),
(4, '01a2b7d3-527e-77e6-8fd0-bef32a11a181', 'orders', 'd4d0ad38f1b763ebb3a99ac6bbce6b9abe5bc364b2b24a620e624e492cc52416', 1, 1783008000000000, 1783094400000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-07-03"}]}', 'MANUAL', NULL, 'SUCCEEDED', 'PUBLISHED', 1, 26, NULL, '{"records.read":0,"records.rejected":0,"records.written":2}', '[]', NULL, '01a2b7d3-527e-77e6-8fd0-bef32a11a181', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[{"rule":"gate","outcome":"APPROVED","message":"It was blocked by primary_key.","approvalId":"01a2b7d3-52be-7c13-8992-a019ed63031e","scope":"123e1183f8ac599e66ba9d64f76d5556901fdd5bf97f941efb2657687b10ed0d"}]', '01a2b7d3-52be-7c13-8992-a019ed63031e', 1, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000),
(5, '01a2b7d3-537a-7d4f-9c20-a216ee1987eb', 'totals', 'f5f7d02754e754a4490769d528a88a927c8a549f1bc1123984e0d12fc5a614ee', 1, 1783008000000000, 1783094400000000, '{}', 'c3e13709628ab6ae63d3b06e0d6c5472390fe83cd4f80d66b8604b59b18d664e', '{"layouts":[{"asset":"gold.totals","sink":"directory","location":"/srv/penstock/home/assets/gold.totals","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.totals"},"registerTable":null}],"slots":[{"asset":"gold.totals","partitionName":"day=2026-07-03"}]}', 'MANUAL', NULL, 'SUCCEEDED', 'PUBLISHED', 1, 33, NULL, '{}', '[]', NULL, '01a2b7d3-537a-7d4f-9c20-a216ee1987eb', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000),
(6, '01a2b7d3-541a-7792-89a2-8d0425fbac74', 'orders', '3ba28308c780b57e308056f7665de62ac1f1b76409cf8cf0d4ace84a8e7c4751', 1, 1783094400000000, 1783180800000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-07-04"}]}', 'MANUAL', NULL, 'SUCCEEDED', 'BLOCKED', 1, 37, NULL, '{"records.read":0,"records.rejected":0,"records.written":2}', '[]', NULL, '01a2b7d3-541a-7792-89a2-8d0425fbac74', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', '01a2b7d3-5459-7209-b71a-f0b1b8efcf23', 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000),
(7, '01a2b7d3-548f-701a-a762-330235ccdb91', 'orders', '2f73f02d428297d5baf51eb20e57e09f1b4bf427b2195589838c6c32cda0f7ed', 1, 1783180800000000, 1783267200000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-07-05"}]}', 'MANUAL', NULL, 'SUCCEEDED', 'REJECTED', 1, 40, NULL, '{"records.read":0,"records.rejected":0,"records.written":2}', '[]', NULL, '01a2b7d3-548f-701a-a762-330235ccdb91', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', '01a2b7d3-54bb-7643-a74e-92c2474b7ec1', 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000),
(8, '01a2b7d3-550a-7e33-8df9-72dee6d8cc06', 'orders', 'deb860a0e89e4b97f67195891d2afd99c2c38d8725f13d121da58f6e090fc2f5', 1, 1783267200000000, 1783353600000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-07-06"}]}', 'MANUAL', NULL, 'FAILED', 'NONE', 1, 46, NULL, '{}', '[]', '{"failureClass":"OUTCOME_UNKNOWN","message":"Cannot write to mail: The supplier said no. It may have landed, so check before repeating it. Once you know, run: pipeline effects settle 01a2b7d3-550a-7e33-8df9-72dee6d8cc06 receipt --landed|--not-landed --reason TEXT","retryable":false}', '01a2b7d3-550a-7e33-8df9-72dee6d8cc06', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000),
(9, '01a2b7d3-55a0-7594-83b8-8d2a735398f6', 'orders', 'f0bbf2c5c7d6ed3146cbabd1d518c0020d2d031840c20e455fbc3521dd274c64', 1, 1783353600000000, 1783440000000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-07-07"}]}', 'MANUAL', NULL, 'READY', 'NONE', 1, 51, NULL, '{}', '[]', '{"failureClass":"TRANSIENT","message":"The supplier said no.","retryable":true}', '01a2b7d3-55a0-7594-83b8-8d2a735398f6', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, NULL),
(10, '01a2b7d3-55db-749d-b079-94eacf36df92', 'orders', 'a725084793a5b2f756372a3f59c9e05d4a4d80c55dd532b93c38b0ed5b1eea66', 1, 1783440000000000, 1783526400000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-07-08"}]}', 'MANUAL', NULL, 'CANCELLED', 'NONE', 1, 54, NULL, '{}', '[]', '{"failureClass":"CANCELLED","message":"Cancelled by night-shift: not needed","retryable":false}', '01a2b7d3-55db-749d-b079-94eacf36df92', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000),
(11, '01a2b7d3-5602-7c3d-ab5e-5b4ca5fa59cc', 'priced', 'e3f599ac10d2a3901b6ea2a203752e0261dceb1296bb72f897ed9f4cd567ad96', 1, 1782950400000000, 1783036800000000, '{"currency":"SGD"}', 'e94414c54bccbd34852f959160d597a55f91f8e8f55d60a58d040e9e6211b18d', '{"layouts":[],"slots":[]}', 'MANUAL', NULL, 'WAITING', 'NONE', 0, NULL, NULL, '{}', '["rates (nothing is published under that name)"]', NULL, '01a2b7d3-5602-7c3d-ab5e-5b4ca5fa59cc', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, NULL),
(12, '01a2b7d3-562d-7ea9-8b4d-9b2bc9495a17', 'priced', '3ddd66c0bd0120b6f85c11d73a53a37baeedeaf4057b469e53af25c4e2f65f44', 1, 1782864000000000, 1782950400000000, '{}', 'e94414c54bccbd34852f959160d597a55f91f8e8f55d60a58d040e9e6211b18d', '{"layouts":[],"slots":[]}', 'MANUAL', NULL, 'RUNNING', 'NONE', 1, 62, 1783684920000000, '{}', '[]', NULL, '01a2b7d3-562d-7ea9-8b4d-9b2bc9495a17', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, NULL),
(13, '01a2b7d3-569f-78a9-b420-908762721b97', 'orders', '8c9fb80d4c931cc951c4ff45edb078ad26d8769d691a5c20fc388aacee8063a5', 1, 1780243200000000, 1780329600000000, '{}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '{"layouts":[{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}],"slots":[{"asset":"gold.orders","partitionName":"day=2026-06-01"}]}', 'BACKFILL', NULL, 'SUCCEEDED', 'PUBLISHED', 1, 67, NULL, '{"records.read":0,"records.rejected":0,"records.written":1}', '[]', NULL, '01a2b7d3-569f-78a9-b420-908762721b97', NULL, '{}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, '01a2b7d3-5662-78d7-82cf-8902dd0d9b72', 1, 1, 0, NULL, 1783684800000000, 1783684800000000),
(14, '01a2b7d3-5792-7965-975a-ceae7d3d467c', 'feed', '305cde1ad823f1452aabe255ee0762aa9437522a41cd5fc5df2094d1040d6b69', 1, 1782864000000000, 1782950400000000, '{}', '00342998fc8712210896d2d67e100b04b9ec31ebe0e5ccbcebd23c1a4b1832f3', '{"layouts":[{"asset":"silver.feed","sink":"iceberg","location":"lake.silver.feed","table":{"connection":"","mode":"APPEND","keys":[]},"partitionKey":null,"timeline":{"grain":"DAY","zone":"Z"},"dataset":{"namespace":"s3://lake","name":"silver.feed"},"registerTable":null}],"slots":[{"asset":"silver.feed","partitionName":""}]}', 'MANUAL', NULL, 'SUCCEEDED', 'PUBLISHED', 1, 75, NULL, '{}', '[]', NULL, '01a2b7d3-5792-7965-975a-ceae7d3d467c', 0, '{"cursor":"page-7"}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000),
(15, '01a2b7d3-57d5-7c9c-bd31-450abaa4d1d0', 'feed', '23f034f9b7ba7f1bc79fd2c2616f6f11460fae71ea90515c1ce1b03c11a00091', 1, 1782950400000000, 1783036800000000, '{}', '00342998fc8712210896d2d67e100b04b9ec31ebe0e5ccbcebd23c1a4b1832f3', '{"layouts":[{"asset":"silver.feed","sink":"iceberg","location":"lake.silver.feed","table":{"connection":"","mode":"APPEND","keys":[]},"partitionKey":null,"timeline":{"grain":"DAY","zone":"Z"},"dataset":{"namespace":"s3://lake","name":"silver.feed"},"registerTable":null}],"slots":[{"asset":"silver.feed","partitionName":""}]}', 'MANUAL', NULL, 'SUCCEEDED', 'VOID', 1, 80, NULL, '{}', '[]', '{"failureClass":"BAD_DATA","message":"The table refused it.","retryable":false}', '01a2b7d3-57d5-7c9c-bd31-450abaa4d1d0', 1, '{"cursor":"page-8"}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000),
(16, '01a2b7d3-5801-7d95-b154-0c3dcdaadafe', 'feed', 'b5d8512fa6c2cda58042e11cee5638e83ff97b9189c56a96d540e948849fd375', 1, 1783036800000000, 1783123200000000, '{}', '00342998fc8712210896d2d67e100b04b9ec31ebe0e5ccbcebd23c1a4b1832f3', '{"layouts":[{"asset":"silver.feed","sink":"iceberg","location":"lake.silver.feed","table":{"connection":"","mode":"APPEND","keys":[]},"partitionKey":null,"timeline":{"grain":"DAY","zone":"Z"},"dataset":{"namespace":"s3://lake","name":"silver.feed"},"registerTable":null}],"slots":[{"asset":"silver.feed","partitionName":""}]}', 'MANUAL', NULL, 'SUCCEEDED', 'PUBLISHING', 1, 84, NULL, '{}', '[]', NULL, '01a2b7d3-5801-7d95-b154-0c3dcdaadafe', 1, '{"cursor":"page-9"}', NULL, 'night-shift', 'default', '/srv/penstock', '', 1, '[]', NULL, 0, NULL, 0, 0, 0, NULL, 1783684800000000, 1783684800000000);

INSERT INTO pipeline_state (pipeline_id, version, body) VALUES
('feed', 1, '{"cursor":"page-7"}');

INSERT INTO pipeline_effect (ledger_id, name, state, token, run_id, attempt, held_until, started_at) VALUES
('01a2b7d3-4db9-7d5c-9bd6-2a4c052b9b15', 'receipt', 'LANDED', '01a2b7d3-4eb7-791f-927a-4f971260469c', '01a2b7d3-4db9-7d5c-9bd6-2a4c052b9b15', 1, 0, 1783684800000000),
('01a2b7d3-550a-7e33-8df9-72dee6d8cc06', 'receipt', 'UNKNOWN', '01a2b7d3-551e-7649-8e3d-7d8a3ae2c2e0', '01a2b7d3-550a-7e33-8df9-72dee6d8cc06', 1, 0, 1783684800000000);

INSERT INTO pipeline_attempt (run_id, attempt, attempt_id, lineage_id, worker, git_sha, git_url, image_digest, namespace, origin, touched, outcome, failure, started_at, ended_at) VALUES
('01a2b7d3-4db9-7d5c-9bd6-2a4c052b9b15', 1, '01a2b7d3-4db9-73e3-a5ab-e74fd2515626', '51e64d23-9bd8-3fd1-9147-5439fa5c24fa', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[{"dataset":{"namespace":"penstock","name":"mail"},"boundary":"mail","written":true}]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000),
('01a2b7d3-513b-7edc-bbb4-6f00024a9e50', 1, '01a2b7d3-513c-7e78-a94f-14f579ecd002', '0492cd2a-5f3b-3295-92ee-40aac13f63df', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder","key":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000),
('01a2b7d3-5172-7480-90d2-a7468df8808a', 1, '01a2b7d3-5172-7292-8505-272f7cd4179f', '07ff793f-d997-37d9-a493-4bb482ccef01', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000),
('01a2b7d3-527e-77e6-8fd0-bef32a11a181', 1, '01a2b7d3-527e-79dc-9932-2ea07c6c8400', 'a5162db2-e91b-30c1-9fe4-3db1256f08dc', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000),
('01a2b7d3-537a-7d4f-9c20-a216ee1987eb', 1, '01a2b7d3-537b-7f33-86dc-09e22d9c31c1', '9aef9a49-b754-3085-9a42-d9e4a785f789', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000),
('01a2b7d3-541a-7792-89a2-8d0425fbac74', 1, '01a2b7d3-541a-70df-9f1b-a4c28cd22dd1', 'aeec9f1f-b7af-3f94-9517-cd7cd7d02fb0', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000),
('01a2b7d3-548f-701a-a762-330235ccdb91', 1, '01a2b7d3-548f-701a-a82a-0bb42d5a4bcc', '7b97c771-b49a-3e6f-bbda-bee8786bd8ab', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000),
('01a2b7d3-550a-7e33-8df9-72dee6d8cc06', 1, '01a2b7d3-550a-72b3-9401-6c6b329de96c', 'c28412f8-7bc9-3fac-b0d8-f18298a9581d', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[{"dataset":{"namespace":"penstock","name":"mail"},"boundary":"mail","written":true}]', 'FAILED', '{"failureClass":"OUTCOME_UNKNOWN","message":"Cannot write to mail: The supplier said no. It may have landed, so check before repeating it. Once you know, run: pipeline effects settle 01a2b7d3-550a-7e33-8df9-72dee6d8cc06 receipt --landed|--not-landed --reason TEXT","retryable":false}', 1783684800000000, 1783684800000000),
('01a2b7d3-55a0-7594-83b8-8d2a735398f6', 1, '01a2b7d3-55a0-7e50-9ef7-e292d36fc061', '70c441d7-1a67-3c17-818d-c1092c7460e5', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'FAILED', '{"failureClass":"TRANSIENT","message":"The supplier said no.","retryable":true}', 1783684800000000, 1783684800000000),
('01a2b7d3-55db-749d-b079-94eacf36df92', 1, '01a2b7d3-55db-7565-aa6f-957785b4424d', 'a40bb054-a2c3-3692-a679-71fa25ac3cda', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'FAILED', '{"failureClass":"TRANSIENT","message":"The supplier said no.","retryable":true}', 1783684800000000, 1783684800000000),
('01a2b7d3-562d-7ea9-8b4d-9b2bc9495a17', 1, '01a2b7d3-562d-781d-a622-f5418efceb2d', '6b1dbc8f-9e02-3979-b2cb-0681656edff2', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'RUNNING', NULL, 1783684800000000, NULL),
('01a2b7d3-569f-78a9-b420-908762721b97', 1, '01a2b7d3-56cc-7699-b49d-6d7f26bdf16d', 'e684a2cf-e9b3-3a94-a6ea-957b0bccddd4', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000),
('01a2b7d3-5792-7965-975a-ceae7d3d467c', 1, '01a2b7d3-5792-71e8-ada8-8c42d2d4ce34', 'aaaf42dd-754e-3f1e-bdf1-1d7f6b446f1b', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000),
('01a2b7d3-57d5-7c9c-bd31-450abaa4d1d0', 1, '01a2b7d3-57d5-7a0b-acb3-b26cf653e10c', 'eb47b921-3a86-3356-9856-513fe4746e47', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000),
('01a2b7d3-5801-7d95-b154-0c3dcdaadafe', 1, '01a2b7d3-5801-7a3d-a397-d95e898cf235', '353744ea-300e-35d3-ac28-367d38dd8db3', '1@worker', '0a1b2c3', NULL, NULL, 'default', '{"launcher":null,"parent":null,"sources":{"interval":"builder"}}', '[]', 'SUCCEEDED', NULL, 1783684800000000, 1783684800000000);

INSERT INTO pipeline_snapshot (asset, ordinal, version, storage_ref, replaced_at) VALUES
('silver.feed', 1, '01a2b7d3-5792-71e8-ada8-8c42d2d4ce34', 'lake.silver.feed.tag_penstock_published_01a2b7d3_5792_71e8_ada8_8c42d2d4ce34', NULL);

INSERT INTO pipeline_pin (run_id, asset, partition_name, version, versioned, storage_ref) VALUES
('01a2b7d3-4db9-7d5c-9bd6-2a4c052b9b15', 'crm.orders', '', NULL, 0, 's3://crm/orders'),
('01a2b7d3-513b-7edc-bbb4-6f00024a9e50', 'crm.orders', '', NULL, 0, 's3://crm/orders'),
('01a2b7d3-5172-7480-90d2-a7468df8808a', 'crm.orders', '', NULL, 0, 's3://crm/orders'),
('01a2b7d3-527e-77e6-8fd0-bef32a11a181', 'crm.orders', '', NULL, 0, 's3://crm/orders'),
('01a2b7d3-537a-7d4f-9c20-a216ee1987eb', 'gold.orders', 'day=2026-07-01', '01a2b7d3-4db9-73e3-a5ab-e74fd2515626', 1, '/srv/penstock/home/assets/gold.orders/versions/01a2b7d3-4db9-73e3-a5ab-e74fd2515626/day=2026-07-01'),
('01a2b7d3-537a-7d4f-9c20-a216ee1987eb', 'gold.orders', 'day=2026-07-02', '01a2b7d3-5172-7292-8505-272f7cd4179f', 1, '/srv/penstock/home/assets/gold.orders/versions/01a2b7d3-5172-7292-8505-272f7cd4179f/day=2026-07-02'),
('01a2b7d3-537a-7d4f-9c20-a216ee1987eb', 'gold.orders', 'day=2026-07-03', '01a2b7d3-527e-79dc-9932-2ea07c6c8400', 1, '/srv/penstock/home/assets/gold.orders/versions/01a2b7d3-527e-79dc-9932-2ea07c6c8400/day=2026-07-03'),
('01a2b7d3-541a-7792-89a2-8d0425fbac74', 'crm.orders', '', NULL, 0, 's3://crm/orders'),
('01a2b7d3-548f-701a-a762-330235ccdb91', 'crm.orders', '', NULL, 0, 's3://crm/orders'),
('01a2b7d3-550a-7e33-8df9-72dee6d8cc06', 'crm.orders', '', NULL, 0, 's3://crm/orders'),
('01a2b7d3-55a0-7594-83b8-8d2a735398f6', 'crm.orders', '', NULL, 0, 's3://crm/orders'),
('01a2b7d3-55db-749d-b079-94eacf36df92', 'crm.orders', '', NULL, 0, 's3://crm/orders'),
('01a2b7d3-562d-7ea9-8b4d-9b2bc9495a17', 'rates', 'day=2026-07-01', '01a2b7d3-561e-7209-886d-08fb0d1ee7b1', 0, 's3://bank/rates'),
('01a2b7d3-569f-78a9-b420-908762721b97', 'crm.orders', '', NULL, 0, 's3://crm/orders');

INSERT INTO pipeline_gap (run_id, asset, partition_name) VALUES
('01a2b7d3-537a-7d4f-9c20-a216ee1987eb', 'gold.orders', 'day=2026-06-30');

INSERT INTO pipeline_asset (asset, producer, layout, partitioning_fixed, location_fixed, place, reported_at, retain_versions, retain_micros, definition_digest, deprecated_at, deprecated_by, deprecation_reason) VALUES
('gold.orders', 'orders', '{"asset":"gold.orders","sink":"directory","location":"/srv/penstock/home/assets/gold.orders","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.orders"},"registerTable":null}', 1, 1, '/srv/penstock/home/assets/gold.orders', NULL, 3, 2592000000000, '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', NULL, NULL, NULL),
('gold.totals', 'totals', '{"asset":"gold.totals","sink":"directory","location":"/srv/penstock/home/assets/gold.totals","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Asia/Singapore"},"dataset":{"namespace":"file","name":"/srv/penstock/home/assets/gold.totals"},"registerTable":null}', 1, 1, '/srv/penstock/home/assets/gold.totals', NULL, 3, 2592000000000, 'c3e13709628ab6ae63d3b06e0d6c5472390fe83cd4f80d66b8604b59b18d664e', NULL, NULL, NULL),
('rates', NULL, '{"asset":"rates","sink":"","location":"","table":null,"partitionKey":"day","timeline":{"grain":"DAY","zone":"Z"},"dataset":{"namespace":"penstock","name":"rates"},"registerTable":null}', 1, 0, NULL, 's3://bank/rates', 1, 0, NULL, 1783684800000000, 'night-shift', 'the bank stops it'),
('silver.feed', 'feed', '{"asset":"silver.feed","sink":"iceberg","location":"lake.silver.feed","table":{"connection":"","mode":"APPEND","keys":[]},"partitionKey":null,"timeline":{"grain":"DAY","zone":"Z"},"dataset":{"namespace":"s3://lake","name":"silver.feed"},"registerTable":null}', 1, 1, 'lake.silver.feed', NULL, 3, 2592000000000, '00342998fc8712210896d2d67e100b04b9ec31ebe0e5ccbcebd23c1a4b1832f3', NULL, NULL, NULL);

INSERT INTO pipeline_name (asset, name) VALUES
('gold.orders', 'file:/srv/penstock/home/assets/gold.orders'),
('gold.totals', 'file:/srv/penstock/home/assets/gold.totals'),
('rates', 'penstock/rates'),
('rates', 's3://bank/rates'),
('silver.feed', 's3://lake/silver.feed');

INSERT INTO pipeline_consumer (asset, consumer, contact, registered_by, registered_at) VALUES
('gold.totals', 'dashboard', 'analytics', 'night-shift', 1783684800000000);

INSERT INTO pipeline_version (id, asset, partition_name, version, run_id, publication, generation, supersedes, fenced, versioned, storage_ref, files, files_state, record_count, verdict, fingerprint, adopted_from, created_at, published_at, replaced_at, invalid_at, invalid_by, invalid_reason) VALUES
(1, 'gold.orders', 'day=2026-07-01', '01a2b7d3-4db9-73e3-a5ab-e74fd2515626', '01a2b7d3-4db9-7d5c-9bd6-2a4c052b9b15', 'PUBLISHED', 1, NULL, 1, 1, '/srv/penstock/home/assets/gold.orders/versions/01a2b7d3-4db9-73e3-a5ab-e74fd2515626/day=2026-07-01', '{"data.csv":12}', 'KEPT', 1, '{"status":"PASSED","checks":[{"id":"id_present","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The column id is not missing."},{"id":"primary_key","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The primary key (id) repeats an earlier row in 0 rows."}],"contractDigest":"c542b38a5df6f1475ba33bbc6433bc75bb5cc2bb689f99c87e303dc171b9badc","fields":[{"path":"id","type":"","classified":false}]}', '2026-12-27T14:06:48.575369331Z', NULL, 1783684800000000, 1783684800000000, NULL, NULL, NULL, NULL),
(2, 'gold.orders', 'day=2026-07-02', '01a2b7d3-5172-7292-8505-272f7cd4179f', '01a2b7d3-5172-7480-90d2-a7468df8808a', 'PUBLISHED', 1, NULL, 1, 1, '/srv/penstock/home/assets/gold.orders/versions/01a2b7d3-5172-7292-8505-272f7cd4179f/day=2026-07-02', '{"data.csv":12}', 'KEPT', 1, '{"status":"PASSED","checks":[{"id":"id_present","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The column id is not missing."},{"id":"primary_key","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The primary key (id) repeats an earlier row in 0 rows."}],"contractDigest":"c542b38a5df6f1475ba33bbc6433bc75bb5cc2bb689f99c87e303dc171b9badc","fields":[{"path":"id","type":"","classified":false}]}', '2026-12-27T14:06:49.215369303Z', NULL, 1783684800000000, 1783684800000000, NULL, 1783684800000000, 'night-shift', 'wrong prices'),
(3, 'gold.orders', 'day=2026-07-02', '01a2b7d3-513c-7e78-a94f-14f579ecd002', '01a2b7d3-513b-7edc-bbb4-6f00024a9e50', 'SUPERSEDED', NULL, NULL, 1, 1, '/srv/penstock/home/assets/gold.orders/versions/01a2b7d3-513c-7e78-a94f-14f579ecd002/day=2026-07-02', '{"data.csv":12}', 'DELETED', 1, '{"status":"PASSED","checks":[{"id":"id_present","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The column id is not missing."},{"id":"primary_key","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The primary key (id) repeats an earlier row in 0 rows."}],"contractDigest":"c542b38a5df6f1475ba33bbc6433bc75bb5cc2bb689f99c87e303dc171b9badc","fields":[{"path":"id","type":"","classified":false}]}', '2026-12-27T14:06:49.327369299Z', NULL, 1783684800000000, NULL, NULL, NULL, NULL, NULL),
(4, 'gold.orders', 'day=2026-07-03', '01a2b7d3-527e-79dc-9932-2ea07c6c8400', '01a2b7d3-527e-77e6-8fd0-bef32a11a181', 'PUBLISHED', 1, NULL, 1, 1, '/srv/penstock/home/assets/gold.orders/versions/01a2b7d3-527e-79dc-9932-2ea07c6c8400/day=2026-07-03', '{"data.csv":16}', 'KEPT', 2, '{"status":"FAILED","checks":[{"id":"id_present","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The column id is not missing."},{"id":"primary_key","outcome":"FAILED","severity":"ERROR","observed":1,"message":"The primary key (id) repeats an earlier row in 1 row (row 2)."}],"contractDigest":"c542b38a5df6f1475ba33bbc6433bc75bb5cc2bb689f99c87e303dc171b9badc","fields":[{"path":"id","type":"","classified":false}]}', '2026-12-27T14:06:49.483369292Z', NULL, 1783684800000000, 1783684800000000, NULL, NULL, NULL, NULL),
(6, 'gold.totals', 'day=2026-07-03', '01a2b7d3-537b-7f33-86dc-09e22d9c31c1', '01a2b7d3-537a-7d4f-9c20-a216ee1987eb', 'PUBLISHED', 1, NULL, 1, 1, '/srv/penstock/home/assets/gold.totals/versions/01a2b7d3-537b-7f33-86dc-09e22d9c31c1/day=2026-07-03', '{"data.csv":8}', 'KEPT', NULL, '{"status":"UNCHECKED","checks":[],"contractDigest":null,"fields":[]}', '2026-12-27T14:06:49.779369279Z', NULL, 1783684800000000, 1783684800000000, NULL, NULL, NULL, NULL),
(7, 'gold.orders', 'day=2026-07-04', '01a2b7d3-541a-70df-9f1b-a4c28cd22dd1', '01a2b7d3-541a-7792-89a2-8d0425fbac74', 'BLOCKED', NULL, NULL, 1, 1, '/srv/penstock/home/assets/gold.orders/versions/01a2b7d3-541a-70df-9f1b-a4c28cd22dd1/day=2026-07-04', '{"data.csv":16}', 'KEPT', 2, '{"status":"FAILED","checks":[{"id":"id_present","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The column id is not missing."},{"id":"primary_key","outcome":"FAILED","severity":"ERROR","observed":1,"message":"The primary key (id) repeats an earlier row in 1 row (row 2)."}],"contractDigest":"c542b38a5df6f1475ba33bbc6433bc75bb5cc2bb689f99c87e303dc171b9badc","fields":[{"path":"id","type":"","classified":false}]}', '2026-12-27T14:06:49.895369274Z', NULL, 1783684800000000, NULL, NULL, NULL, NULL, NULL),
(8, 'gold.orders', 'day=2026-07-05', '01a2b7d3-548f-701a-a82a-0bb42d5a4bcc', '01a2b7d3-548f-701a-a762-330235ccdb91', 'REJECTED', NULL, NULL, 1, 1, '/srv/penstock/home/assets/gold.orders/versions/01a2b7d3-548f-701a-a82a-0bb42d5a4bcc/day=2026-07-05', '{"data.csv":16}', 'DELETED', 2, '{"status":"FAILED","checks":[{"id":"id_present","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The column id is not missing."},{"id":"primary_key","outcome":"FAILED","severity":"ERROR","observed":1,"message":"The primary key (id) repeats an earlier row in 1 row (row 2)."}],"contractDigest":"c542b38a5df6f1475ba33bbc6433bc75bb5cc2bb689f99c87e303dc171b9badc","fields":[{"path":"id","type":"","classified":false}]}', '2026-12-27T14:06:50.011369269Z', NULL, 1783684800000000, NULL, NULL, NULL, NULL, NULL),
(10, 'rates', 'day=2026-07-01', '01a2b7d3-561e-7209-886d-08fb0d1ee7b1', NULL, 'PUBLISHED', 1, NULL, 0, 0, 's3://bank/rates', '{}', 'KEPT', 170, '{"status":"UNCHECKED","checks":[],"contractDigest":null,"fields":[]}', '', NULL, 1783684800000000, 1783684800000000, NULL, NULL, NULL, NULL),
(11, 'gold.orders', 'day=2026-06-01', '01a2b7d3-56cc-7699-b49d-6d7f26bdf16d', '01a2b7d3-569f-78a9-b420-908762721b97', 'PUBLISHED', 1, NULL, 1, 1, '/srv/penstock/home/assets/gold.orders/versions/01a2b7d3-56cc-7699-b49d-6d7f26bdf16d/day=2026-06-01', '{"data.csv":12}', 'KEPT', 1, '{"status":"PASSED","checks":[{"id":"id_present","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The column id is not missing."},{"id":"primary_key","outcome":"PASSED","severity":"ERROR","observed":0,"message":"The primary key (id) repeats an earlier row in 0 rows."}],"contractDigest":"c542b38a5df6f1475ba33bbc6433bc75bb5cc2bb689f99c87e303dc171b9badc","fields":[{"path":"id","type":"","classified":false}]}', '2026-12-27T14:06:50.611369243Z', NULL, 1783684800000000, 1783684800000000, NULL, NULL, NULL, NULL),
(12, 'silver.feed', '', '01a2b7d3-5792-71e8-ada8-8c42d2d4ce34', '01a2b7d3-5792-7965-975a-ceae7d3d467c', 'PUBLISHED', 1, NULL, 1, 0, 'lake.silver.feed', '{}', 'KEPT', 40, '{"status":"UNCHECKED","checks":[],"contractDigest":null,"fields":[]}', '', NULL, 1783684800000000, 1783684800000000, NULL, NULL, NULL, NULL),
(13, 'silver.feed', '', '01a2b7d3-57d5-7a0b-acb3-b26cf653e10c', '01a2b7d3-57d5-7c9c-bd31-450abaa4d1d0', 'VOID', 2, NULL, 1, 0, 'lake.silver.feed', '{}', 'DELETED', 40, '{"status":"UNCHECKED","checks":[],"contractDigest":null,"fields":[]}', '', NULL, 1783684800000000, NULL, NULL, NULL, NULL, NULL),
(14, 'silver.feed', '', '01a2b7d3-5801-7a3d-a397-d95e898cf235', '01a2b7d3-5801-7d95-b154-0c3dcdaadafe', 'PUBLISHING', 3, NULL, 1, 0, 'lake.silver.feed', '{}', 'KEPT', 40, '{"status":"UNCHECKED","checks":[],"contractDigest":null,"fields":[]}', '', NULL, 1783684800000000, NULL, NULL, NULL, NULL, NULL);

INSERT INTO pipeline_slot (asset, partition_name, generation, version, run_order, interval_end, dirty) VALUES
('gold.orders', 'day=2026-06-01', 1, '01a2b7d3-56cc-7699-b49d-6d7f26bdf16d', 67, 1780329600000000, 0),
('gold.orders', 'day=2026-07-01', 1, '01a2b7d3-4db9-73e3-a5ab-e74fd2515626', 12, 1782921600000000, 0),
('gold.orders', 'day=2026-07-02', 1, '01a2b7d3-5172-7292-8505-272f7cd4179f', 20, 1783008000000000, 0),
('gold.orders', 'day=2026-07-03', 1, '01a2b7d3-527e-79dc-9932-2ea07c6c8400', 26, 1783094400000000, 0),
('gold.totals', 'day=2026-07-03', 1, '01a2b7d3-537b-7f33-86dc-09e22d9c31c1', 33, 1783094400000000, 0),
('rates', 'day=2026-07-01', 1, '01a2b7d3-561e-7209-886d-08fb0d1ee7b1', 60, NULL, 0),
('silver.feed', '', 1, '01a2b7d3-5792-71e8-ada8-8c42d2d4ce34', 75, 1782950400000000, 0);

INSERT INTO pipeline_deployment (pipeline_id, revision, definition_digest, folder, policy_version, decisions, deployed_by, deployed_at) VALUES
('orders', 1, '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '/srv/penstock', 1, '[]', 'night-shift', 1783684800000000),
('totals', 1, 'c3e13709628ab6ae63d3b06e0d6c5472390fe83cd4f80d66b8604b59b18d664e', '/srv/penstock', 1, '[]', 'night-shift', 1783684800000000);

INSERT INTO pipeline_deployed (pipeline_id, revision, next_fire_at) VALUES
('orders', 1, 1783706400000000),
('totals', 1, NULL);

INSERT INTO pipeline_reader (asset, pipeline_id, triggered) VALUES
('gold.orders', 'totals', 1);

INSERT INTO pipeline_trigger (id, pipeline_id, asset, partition_name) VALUES
(1, 'totals', 'gold.orders', 'day=2026-07-01'),
(2, 'totals', 'gold.orders', 'day=2026-07-02'),
(3, 'totals', 'gold.orders', 'day=2026-07-03');

INSERT INTO pipeline_backfill (id, backfill_id, pipeline_id, request_digest, request, definition_digest, folder, state, policy_version, decisions, approval_id, requested_by, opened_at) VALUES
(1, '01a2b7d3-5662-78d7-82cf-8902dd0d9b72', 'orders', '831387417593b02d0e6ed03790a3bcca36d147f9dcc367901322f609ba5b1f20', '{"from":"2026-06-01","to":"2026-06-01","parameters":{},"reprocess":null,"isolate":false,"triggerDownstream":false,"parallelism":1}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '/srv/penstock', 'OPEN', 1, '[{"rule":"backfill","outcome":"ALLOWED","message":"It covers 1 day, and up to 3 need no approval.","approvalId":null,"scope":""}]', NULL, 'night-shift', 1783684800000000),
(2, '01a2b7d3-5769-71c6-a195-e2c56730d5cf', 'orders', '67c6e975e5ebe5dfc1e3d3816f25ecf20b76d8ea2a034e84e99b12dcf4821f50', '{"from":"2026-06-01","to":"2026-06-04","parameters":{},"reprocess":null,"isolate":false,"triggerDownstream":false,"parallelism":1}', '364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0', '/srv/penstock', 'OPEN', 1, '[{"rule":"backfill","outcome":"APPROVED","message":"It covers 4 days, and up to 3 need no approval.","approvalId":"01a2b7d3-577a-7671-aadb-94b00dc2725c","scope":"3b8e7736468e02eae980f29c58905e48cdbec50614ff24395ac2e14656aec8db"}]', '01a2b7d3-577a-7671-aadb-94b00dc2725c', 'night-shift', 1783684800000000);

INSERT INTO pipeline_backfill_item (backfill_id, interval_start, interval_end, run_id, skipped, retried) VALUES
('01a2b7d3-5662-78d7-82cf-8902dd0d9b72', 1780243200000000, 1780329600000000, '01a2b7d3-569f-78a9-b420-908762721b97', 0, 0),
('01a2b7d3-5769-71c6-a195-e2c56730d5cf', 1780243200000000, 1780329600000000, NULL, 0, 0),
('01a2b7d3-5769-71c6-a195-e2c56730d5cf', 1780329600000000, 1780416000000000, NULL, 0, 0),
('01a2b7d3-5769-71c6-a195-e2c56730d5cf', 1780416000000000, 1780502400000000, NULL, 0, 0),
('01a2b7d3-5769-71c6-a195-e2c56730d5cf', 1780502400000000, 1780588800000000, NULL, 0, 0);

INSERT INTO pipeline_audit (id, recorded_at, actor, actor_verified, action, subject, attempt, detail) VALUES
(1, 1783684800000000, 'night-shift', 0, 'store.migrated', 'store', 0, 'format 0 to 1'),
(2, 1783684800000000, 'night-shift', 0, 'store.assigned', 'store', 0, 'environment prod'),
(3, 1783684800000000, 'night-shift', 0, 'policy.applied', 'policy', 0, 'version 1: short backfills'),
(4, 1783684800000000, 'night-shift', 0, 'asset.declared', 'gold.orders', 0, 'produced by orders'),
(5, 1783684800000000, 'night-shift', 0, 'pipeline.deployed', 'orders', 0, 'revision 1, definition 364be5645e523166d1cde15ed99d5c78ea7fa9322b443fa876fb0d653eea04c0, under policy version 1'),
(6, 1783684800000000, 'night-shift', 0, 'asset.declared', 'gold.totals', 0, 'produced by totals'),
(7, 1783684800000000, 'night-shift', 0, 'pipeline.deployed', 'totals', 0, 'revision 1, definition c3e13709628ab6ae63d3b06e0d6c5472390fe83cd4f80d66b8604b59b18d664e, under policy version 1'),
(8, 1783684800000000, 'night-shift', 0, 'token.created', 'store', 0, 'ci (549e0df0bf00), worker of ord* pipelines'),
(9, 1783684800000000, 'night-shift', 0, 'console.signed_in', 'store', 0, ''),
(10, 1783684800000000, 'night-shift', 0, 'store.subscribed', 'store', 0, 'archive'),
(11, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2b7d3-4db9-7d5c-9bd6-2a4c052b9b15', 0, 'orders, MANUAL'),
(12, 1783684800000000, 'night-shift', 0, 'run.started', '01a2b7d3-4db9-7d5c-9bd6-2a4c052b9b15', 1, 'attempt 1 by 1@worker'),
(13, 1783684800000000, 'night-shift', 0, 'effect.started', '01a2b7d3-4db9-7d5c-9bd6-2a4c052b9b15', 0, 'receipt'),
(14, 1783684800000000, 'night-shift', 0, 'effect.landed', '01a2b7d3-4db9-7d5c-9bd6-2a4c052b9b15', 0, 'receipt'),
(15, 1783684800000000, 'night-shift', 0, 'asset.published', 'gold.orders', 0, 'day=2026-07-01, by run 01a2b7d3-4db9-7d5c-9bd6-2a4c052b9b15'),
(16, 1783684800000000, 'night-shift', 0, 'run.published', '01a2b7d3-4db9-7d5c-9bd6-2a4c052b9b15', 1, 'gold.orders day=2026-07-01'),
(17, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2b7d3-513b-7edc-bbb4-6f00024a9e50', 0, 'orders, MANUAL'),
(18, 1783684800000000, 'night-shift', 0, 'run.started', '01a2b7d3-513b-7edc-bbb4-6f00024a9e50', 1, 'attempt 1 by 1@worker'),
(19, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2b7d3-5172-7480-90d2-a7468df8808a', 0, 'orders, MANUAL'),
(20, 1783684800000000, 'night-shift', 0, 'run.started', '01a2b7d3-5172-7480-90d2-a7468df8808a', 1, 'attempt 1 by 1@worker'),
(21, 1783684800000000, 'night-shift', 0, 'asset.published', 'gold.orders', 0, 'day=2026-07-02, by run 01a2b7d3-5172-7480-90d2-a7468df8808a'),
(22, 1783684800000000, 'night-shift', 0, 'run.published', '01a2b7d3-5172-7480-90d2-a7468df8808a', 1, 'gold.orders day=2026-07-02'),
(23, 1783684800000000, 'night-shift', 0, 'run.superseded', '01a2b7d3-513b-7edc-bbb4-6f00024a9e50', 1, 'newer output is published'),
(24, 1783684800000000, 'night-shift', 0, 'asset.cleaned', 'gold.orders', 0, 'version 01a2b7d3-513c-7e78-a94f-14f579ecd002 of day=2026-07-02'),
(25, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2b7d3-527e-77e6-8fd0-bef32a11a181', 0, 'orders, MANUAL'),
(26, 1783684800000000, 'night-shift', 0, 'run.started', '01a2b7d3-527e-77e6-8fd0-bef32a11a181', 1, 'attempt 1 by 1@worker'),
(27, 1783684800000000, 'night-shift', 0, 'run.blocked', '01a2b7d3-527e-77e6-8fd0-bef32a11a181', 1, 'by primary_key'),
(28, 1783684800000000, 'duty-lead', 0, 'approval.approved', '01a2b7d3-527e-77e6-8fd0-bef32a11a181', 0, '01a2b7d3-52be-7c13-8992-a019ed63031e: known repeats'),
(29, 1783684800000000, 'duty-lead', 0, 'run.approved', '01a2b7d3-527e-77e6-8fd0-bef32a11a181', 0, 'version 01a2b7d3-527e-79dc-9932-2ea07c6c8400, despite primary_key: known repeats'),
(30, 1783684800000000, 'duty-lead', 0, 'asset.published', 'gold.orders', 0, 'day=2026-07-03, by run 01a2b7d3-527e-77e6-8fd0-bef32a11a181'),
(31, 1783684800000000, 'duty-lead', 0, 'run.published', '01a2b7d3-527e-77e6-8fd0-bef32a11a181', 0, 'gold.orders day=2026-07-03'),
(32, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2b7d3-537a-7d4f-9c20-a216ee1987eb', 0, 'totals, MANUAL'),
(33, 1783684800000000, 'night-shift', 0, 'run.started', '01a2b7d3-537a-7d4f-9c20-a216ee1987eb', 1, 'attempt 1 by 1@worker'),
(34, 1783684800000000, 'night-shift', 0, 'asset.published', 'gold.totals', 0, 'day=2026-07-03, by run 01a2b7d3-537a-7d4f-9c20-a216ee1987eb'),
(35, 1783684800000000, 'night-shift', 0, 'run.published', '01a2b7d3-537a-7d4f-9c20-a216ee1987eb', 1, 'gold.totals day=2026-07-03'),
(36, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2b7d3-541a-7792-89a2-8d0425fbac74', 0, 'orders, MANUAL'),
(37, 1783684800000000, 'night-shift', 0, 'run.started', '01a2b7d3-541a-7792-89a2-8d0425fbac74', 1, 'attempt 1 by 1@worker'),
(38, 1783684800000000, 'night-shift', 0, 'run.blocked', '01a2b7d3-541a-7792-89a2-8d0425fbac74', 1, 'by primary_key'),
(39, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2b7d3-548f-701a-a762-330235ccdb91', 0, 'orders, MANUAL'),
(40, 1783684800000000, 'night-shift', 0, 'run.started', '01a2b7d3-548f-701a-a762-330235ccdb91', 1, 'attempt 1 by 1@worker'),
(41, 1783684800000000, 'night-shift', 0, 'run.blocked', '01a2b7d3-548f-701a-a762-330235ccdb91', 1, 'by primary_key'),
(42, 1783684800000000, 'duty-lead', 0, 'approval.rejected', '01a2b7d3-548f-701a-a762-330235ccdb91', 0, '01a2b7d3-54bb-7643-a74e-92c2474b7ec1: a bad extract'),
(43, 1783684800000000, 'duty-lead', 0, 'run.rejected', '01a2b7d3-548f-701a-a762-330235ccdb91', 0, 'a bad extract'),
(44, 1783684800000000, 'duty-lead', 0, 'asset.cleaned', 'gold.orders', 0, 'version 01a2b7d3-548f-701a-a82a-0bb42d5a4bcc of day=2026-07-05'),
(45, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2b7d3-550a-7e33-8df9-72dee6d8cc06', 0, 'orders, MANUAL'),
(46, 1783684800000000, 'night-shift', 0, 'run.started', '01a2b7d3-550a-7e33-8df9-72dee6d8cc06', 1, 'attempt 1 by 1@worker'),
(47, 1783684800000000, 'night-shift', 0, 'effect.started', '01a2b7d3-550a-7e33-8df9-72dee6d8cc06', 0, 'receipt'),
(48, 1783684800000000, 'night-shift', 0, 'effect.unknown', '01a2b7d3-550a-7e33-8df9-72dee6d8cc06', 0, 'receipt'),
(49, 1783684800000000, 'night-shift', 0, 'run.failed', '01a2b7d3-550a-7e33-8df9-72dee6d8cc06', 1, 'OUTCOME_UNKNOWN: Cannot write to mail: The supplier said no. It may have landed, so check before repeating it. Once you know, run: pipeline effects settle 01a2b7d3-550a-7e33-8df9-72dee6d8cc06 receipt --landed|--not-landed --reason TEXT'),
(50, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2b7d3-55a0-7594-83b8-8d2a735398f6', 0, 'orders, MANUAL'),
(51, 1783684800000000, 'night-shift', 0, 'run.started', '01a2b7d3-55a0-7594-83b8-8d2a735398f6', 1, 'attempt 1 by 1@worker'),
(52, 1783684800000000, 'night-shift', 0, 'run.attempt_failed', '01a2b7d3-55a0-7594-83b8-8d2a735398f6', 1, 'TRANSIENT: The supplier said no.'),
(53, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2b7d3-55db-749d-b079-94eacf36df92', 0, 'orders, MANUAL'),
(54, 1783684800000000, 'night-shift', 0, 'run.started', '01a2b7d3-55db-749d-b079-94eacf36df92', 1, 'attempt 1 by 1@worker'),
(55, 1783684800000000, 'night-shift', 0, 'run.attempt_failed', '01a2b7d3-55db-749d-b079-94eacf36df92', 1, 'TRANSIENT: The supplier said no.'),
(56, 1783684800000000, 'night-shift', 0, 'run.cancelled', '01a2b7d3-55db-749d-b079-94eacf36df92', 0, 'not needed'),
(57, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2b7d3-5602-7c3d-ab5e-5b4ca5fa59cc', 0, 'priced, MANUAL'),
(58, 1783684800000000, 'night-shift', 0, 'run.waiting', '01a2b7d3-5602-7c3d-ab5e-5b4ca5fa59cc', 0, 'for rates (nothing is published under that name)'),
(59, 1783684800000000, 'night-shift', 0, 'asset.declared', 'rates', 0, 'recorded from outside'),
(60, 1783684800000000, 'night-shift', 0, 'asset.recorded', 'rates', 0, 'day=2026-07-01 at s3://bank/rates'),
(61, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2b7d3-562d-7ea9-8b4d-9b2bc9495a17', 0, 'priced, MANUAL'),
(62, 1783684800000000, 'night-shift', 0, 'run.started', '01a2b7d3-562d-7ea9-8b4d-9b2bc9495a17', 1, 'attempt 1 by 1@worker'),
(63, 1783684800000000, 'night-shift', 0, 'backfill.opened', '01a2b7d3-5662-78d7-82cf-8902dd0d9b72', 0, 'orders from 2026-06-01 to 2026-06-01, 1 interval, under policy version 1'),
(64, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2b7d3-569f-78a9-b420-908762721b97', 0, 'orders, BACKFILL'),
(65, 1783684800000000, 'night-shift', 0, 'policy.decided', '01a2b7d3-569f-78a9-b420-908762721b97', 0, 'under version 1'),
(66, 1783684800000000, 'night-shift', 0, 'launch.placed', '01a2b7d3-569f-78a9-b420-908762721b97', 0, 'from /srv/penstock'),
(67, 1783684800000000, 'night-shift', 0, 'run.started', '01a2b7d3-569f-78a9-b420-908762721b97', 1, 'attempt 1 by 1@worker'),
(68, 1783684800000000, 'night-shift', 0, 'asset.published', 'gold.orders', 0, 'day=2026-06-01, by run 01a2b7d3-569f-78a9-b420-908762721b97'),
(69, 1783684800000000, 'night-shift', 0, 'run.published', '01a2b7d3-569f-78a9-b420-908762721b97', 1, 'gold.orders day=2026-06-01'),
(70, 1783684800000000, 'night-shift', 0, 'backfill.opened', '01a2b7d3-5769-71c6-a195-e2c56730d5cf', 0, 'orders from 2026-06-01 to 2026-06-04, 4 intervals, under policy version 1'),
(71, 1783684800000000, 'night-shift', 0, 'approval.requested', '01a2b7d3-5769-71c6-a195-e2c56730d5cf', 0, '01a2b7d3-577a-7671-aadb-94b00dc2725c, under policy version 1: backfill: It covers 4 days, and up to 3 need no approval.'),
(72, 1783684800000000, 'duty-lead', 0, 'approval.approved', '01a2b7d3-5769-71c6-a195-e2c56730d5cf', 0, '01a2b7d3-577a-7671-aadb-94b00dc2725c: planned'),
(73, 1783684800000000, 'night-shift', 0, 'asset.declared', 'silver.feed', 0, 'produced by feed'),
(74, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2b7d3-5792-7965-975a-ceae7d3d467c', 0, 'feed, MANUAL'),
(75, 1783684800000000, 'night-shift', 0, 'run.started', '01a2b7d3-5792-7965-975a-ceae7d3d467c', 1, 'attempt 1 by 1@worker'),
(76, 1783684800000000, 'night-shift', 0, 'run.publishing', '01a2b7d3-5792-7965-975a-ceae7d3d467c', 1, 'silver.feed'),
(77, 1783684800000000, 'night-shift', 0, 'asset.published', 'silver.feed', 0, 'the whole asset, by run 01a2b7d3-5792-7965-975a-ceae7d3d467c'),
(78, 1783684800000000, 'night-shift', 0, 'run.published', '01a2b7d3-5792-7965-975a-ceae7d3d467c', 1, 'silver.feed'),
(79, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2b7d3-57d5-7c9c-bd31-450abaa4d1d0', 0, 'feed, MANUAL'),
(80, 1783684800000000, 'night-shift', 0, 'run.started', '01a2b7d3-57d5-7c9c-bd31-450abaa4d1d0', 1, 'attempt 1 by 1@worker'),
(81, 1783684800000000, 'night-shift', 0, 'run.publishing', '01a2b7d3-57d5-7c9c-bd31-450abaa4d1d0', 1, 'silver.feed'),
(82, 1783684800000000, 'night-shift', 0, 'run.void', '01a2b7d3-57d5-7c9c-bd31-450abaa4d1d0', 1, 'BAD_DATA: The table refused it.'),
(83, 1783684800000000, 'night-shift', 0, 'run.opened', '01a2b7d3-5801-7d95-b154-0c3dcdaadafe', 0, 'feed, MANUAL'),
(84, 1783684800000000, 'night-shift', 0, 'run.started', '01a2b7d3-5801-7d95-b154-0c3dcdaadafe', 1, 'attempt 1 by 1@worker'),
(85, 1783684800000000, 'night-shift', 0, 'run.publishing', '01a2b7d3-5801-7d95-b154-0c3dcdaadafe', 1, 'silver.feed'),
(86, 1783684800000000, 'night-shift', 0, 'asset.consumer_added', 'gold.totals', 0, 'dashboard, reached at analytics'),
(87, 1783684800000000, 'night-shift', 0, 'asset.invalidated', 'gold.orders', 0, 'day=2026-07-02: wrong prices'),
(88, 1783684800000000, 'night-shift', 0, 'asset.deprecated', 'rates', 0, 'the bank stops it'),
(89, 1783684800000000, 'night-shift', 0, 'lineage.changed', 'airflow/extract', 0, 'reads 1 dataset, and writes 1 dataset');

INSERT INTO pipeline_subscriber (subscriber, actions) VALUES
('archive', ',run.blocked,run.rejected,');

INSERT INTO pipeline_outbox (subscriber, event_id, run_id, held_until) VALUES
('archive', 27, '01a2b7d3-527e-77e6-8fd0-bef32a11a181', 0),
('archive', 38, '01a2b7d3-541a-7792-89a2-8d0425fbac74', 0),
('archive', 41, '01a2b7d3-548f-701a-a762-330235ccdb91', 0),
('archive', 43, '01a2b7d3-548f-701a-a762-330235ccdb91', 0);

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
