pipeline: case-daily-snapshot
owner: enforcement-data-platform
version: 1.0.0
runtime: spark
entrypoint: dev.penstock.examples.cases.SnapshotJob
classpath: [target/case-snapshot.jar, target/lib/*]
inputs:
  - asset: silver.case
  - asset: silver.case_assignment
outputs:
  - asset: gold.case_daily_snapshot
    partition_key: business_date
    location: ${env:LAKE}/gold/case_daily_snapshot
    contract: snapshot.odcs.yaml
schedule:
  timezone: Asia/Singapore
policies:
  data_classification: restricted
  requires_quality_gate: true
  publish_requires_reconciliation: true
runtime_config:
  memory: 1Gi
  max_parallelism: 2
  timeout: PT2H
