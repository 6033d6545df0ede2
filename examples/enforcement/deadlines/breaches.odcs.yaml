apiVersion: v3.1.0
kind: DataContract
id: breaches
version: 1.0.0
status: active
schema:
  - name: breaches
    properties:
      - {name: case_id, logicalType: integer, required: true}
      - {name: office, logicalType: string, required: true}
      - {name: due_at, logicalType: timestamp, required: true}
      - name: penalty
        logicalType: number
        required: true
        quality:
          # A window rule: a penalty of this size is more likely a mistake, and stops the stream until somebody has looked.
          - id: plausible_penalty
            type: custom
            engine: penstock
            implementation: {metric: max, mustBeLessThan: 10000000}
      - name: sign
        description: 1 for a breach, and -1 for one that a correction takes back.
        logicalType: integer
        required: true
        logicalTypeOptions: {minimum: -1, maximum: 1}
