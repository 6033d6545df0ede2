apiVersion: v3.1.0
kind: DataContract
id: crm-customers
version: 1.0.0
status: active
schema:
  - name: customers
    properties:
      - name: id
        logicalType: integer
        primaryKey: true
      - name: phone
        logicalType: string
        required: true
      - name: seats
        logicalType: integer
        logicalTypeOptions: {minimum: 1, maximum: 10000}
