apiVersion: v3.1.0
kind: DataContract
id: case-events
version: 1.0.0
status: active
schema:
  - name: case
    properties:
      - {name: id, logicalType: integer, required: true}
      - {name: version, logicalType: integer, required: true}
      - {name: happened_at, logicalType: timestamp, required: true}
      - {name: deleted, logicalType: boolean, required: true}
      - {name: office, logicalType: string}
      - {name: due_at, logicalType: timestamp}
      - {name: decided_at, logicalType: timestamp}
      - {name: penalty, logicalType: number, logicalTypeOptions: {minimum: 0}}
