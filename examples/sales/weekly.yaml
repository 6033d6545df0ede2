pipeline: sales-weekly
owner: finance
command: [sh, weekly.sh]
inputs:
  - asset: sales.daily
outputs:
  - asset: sales.weekly
    partition_key: week
schedule:
  type: asset
  grain: week
