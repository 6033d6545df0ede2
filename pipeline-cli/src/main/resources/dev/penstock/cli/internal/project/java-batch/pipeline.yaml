pipeline: {{yamlName}}
owner: {{yamlOwner}}
version: 0.1.0
runtime: java-batch
entrypoint: {{package}}.{{class}}
classpath: [target/job.jar, target/lib/*]
outputs:
  - asset: {{yamlName}}
    partition_key: day
    contract: {{yamlContract}}
schedule:
  timezone: UTC
policies:
  data_classification: internal
  requires_quality_gate: true
runtime_config:
  timeout: PT1H
