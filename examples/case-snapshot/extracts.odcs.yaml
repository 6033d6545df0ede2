apiVersion: v3.1.0
kind: DataContract
id: case_extracts
version: 1.0.0
status: active
schema:
  - name: case
    properties:
      - {name: case_id, logicalType: string, required: true}
      - {name: subject_ref, logicalType: string, classification: restricted}
      - {name: status, logicalType: string, required: true}
      - {name: amount_due, logicalType: number, classification: restricted}
  - name: case_assignment
    properties:
      - {name: case_id, logicalType: string, required: true}
      - {name: officer_id, logicalType: string, classification: restricted, required: true}
