pipeline: case-capture
owner: case-management
runtime: kafka
entrypoint: dev.penstock.examples.capture.CaseCapture
classpath: [target/capture.jar, target/lib/*]
stream: {step: 500ms, lateness: 1s, idle: 1s}
inputs:
  - asset: source.cases
    table: public.cases
    connection: cases
    mode: read_changes
outputs:
  - asset: silver.case
    topic: cases
    connection: main
    key: id
    event_time: happened_at
    contract: case.odcs.yaml
