pipeline: breach-report
owner: enforcement
entrypoint: dev.penstock.examples.report.BreachReport
classpath: [target/report.jar, target/lib/*]
inputs:
  - asset: gold.breaches
outputs:
  - asset: gold.breach_report
    partition_key: date
    contract: report.odcs.yaml
    retain: {for: P2557D}    # a report that is restated is kept for seven years
policies:
  requires_quality_gate: true
  publish_requires_reconciliation: true
  closed_after: P1D          # to restate an older day needs an approval
