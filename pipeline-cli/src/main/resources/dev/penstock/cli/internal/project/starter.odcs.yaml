# So far this demands only that there are rows. Describe the columns under 'properties'.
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
    # properties:
    #   - name: id
    #     logicalType: integer
    #     primaryKey: true
