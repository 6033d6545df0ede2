pipeline: case-deadlines
owner: enforcement
runtime: flink
entrypoint: dev.penstock.examples.deadlines.DeadlineJob
classpath: [target/deadlines.jar, target/lib/*]
stream: {step: 500ms}
inputs:
  - asset: silver.case
outputs:
  - asset: gold.breaches
    topic: breaches
    connection: main
    key: case_id
    event_time: due_at
    contract: breaches.odcs.yaml
