pipeline: totals
owner: tests
inputs:
  - {asset: orders}
outputs:
  - {asset: totals, format: csv}
