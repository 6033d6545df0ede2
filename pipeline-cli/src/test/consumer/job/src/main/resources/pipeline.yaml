pipeline: orders
owner: sales-data
outputs:
  - {asset: gold.orders, partition_key: day, contract: orders.odcs.yaml}
