pipeline: orders
owner: tests
outputs:
  - {asset: orders, partition_key: day, contract: orders.odcs.yaml}
