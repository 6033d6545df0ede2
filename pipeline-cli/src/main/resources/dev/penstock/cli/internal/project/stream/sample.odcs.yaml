# What each row must meet before anyone may read it, in the Open Data Contract Standard.
apiVersion: v3.1.0
kind: DataContract
id: {{yamlName}}
version: 0.1.0
status: draft
schema:
  - name: {{yamlName}}
    properties:
      - name: item
        logicalType: string
        required: true
      - name: total
        logicalType: integer
        required: true
        logicalTypeOptions: {minimum: 0}
      - name: time
        logicalType: timestamp
        required: true
