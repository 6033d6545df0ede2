# What the output must meet before anyone may read it, in the Open Data Contract Standard.
apiVersion: v3.1.0
kind: DataContract
id: {{yamlName}}
version: 0.1.0
status: draft
schema:
  - name: {{yamlName}}
    quality:
      - metric: rowCount
        mustBeGreaterThan: 0
    properties:
      - name: day
        logicalType: date
        required: true
      - name: item
        logicalType: string
        primaryKey: true
      - name: quantity
        logicalType: integer
        required: true
        logicalTypeOptions: {minimum: 0}
