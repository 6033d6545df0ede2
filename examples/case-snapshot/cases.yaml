pipeline: case-extract
owner: case-management
runtime: spark
entrypoint: dev.penstock.examples.cases.CaseExtract
classpath: [target/case-snapshot.jar, target/lib/*]
outputs:
  - asset: silver.case
    partition_key: business_date
    location: ${env:LAKE}/silver/case
    contract: extracts.odcs.yaml
schedule:
  timezone: Asia/Singapore
policies:
  data_classification: restricted
