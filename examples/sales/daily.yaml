pipeline: sales-daily
owner: sales-data
command: [sh, daily.sh]
outputs:
  - asset: sales.daily
    partition_key: day
    contract: daily.odcs.yaml
