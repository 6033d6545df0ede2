schema:
  - name: orders
    properties:
      - {name: day, logicalType: date, required: true}
      - {name: ref, logicalType: string, unique: true, logicalTypeOptions: {pattern: '^order-\d+$'}}
      - {name: amount, logicalType: integer, logicalTypeOptions: {minimum: 0}}
    quality:
      - {metric: rowCount, mustBeGreaterThan: 0}
