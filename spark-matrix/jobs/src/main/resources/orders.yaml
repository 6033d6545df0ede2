pipeline: orders
owner: tests
outputs:
  - {asset: orders, partition_key: day, format: csv, contract: orders.odcs.yaml}
