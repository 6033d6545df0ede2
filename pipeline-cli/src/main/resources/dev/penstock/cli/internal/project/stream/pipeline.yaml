pipeline: {{yamlName}}
owner: {{yamlOwner}}
version: 0.1.0
runtime: {{runtime}}
entrypoint: {{package}}.{{class}}
classpath: [target/job.jar, target/lib/*]
stream:
  step: 2s
  lateness: 30s
{{windowRules}}inputs:
  - asset: {{yamlInput}}
    topic: {{yamlInput}}
    connection: main
    event_time: time
outputs:
  - asset: {{yamlName}}
    topic: {{yamlName}}
    connection: main
    key: item
    event_time: time
    contract: {{yamlContract}}
dead_letters:
  max_rejected: 100
policies:
  data_classification: internal
  requires_quality_gate: true
