pipeline: orders
owner: sales
outputs:
  - asset: gold.orders
    partition_key: day
    contract: contracts/orders.odcs.yaml
schedule:
  timezone: Asia/Singapore
