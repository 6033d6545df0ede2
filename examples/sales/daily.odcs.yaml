apiVersion: v3.1.0
kind: DataContract
id: sales-daily
version: 1.0.0
status: active
schema:
  - name: orders
    properties:
      - name: order_id
        primaryKey: true
      - name: amount
        logicalType: integer
        logicalTypeOptions: {minimum: 0, maximum: 1000}
