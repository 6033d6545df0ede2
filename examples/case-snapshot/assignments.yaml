pipeline: case-assignment-extract
owner: case-management
runtime: spark
entrypoint: dev.penstock.examples.cases.AssignmentExtract
classpath: [target/case-snapshot.jar, target/lib/*]
outputs:
  - asset: silver.case_assignment
    partition_key: business_date
    location: ${env:LAKE}/silver/case_assignment
    contract: extracts.odcs.yaml
schedule:
  timezone: Asia/Singapore
policies:
  data_classification: restricted
