# So far this demands little or nothing of a row. Describe its columns under 'properties'.
apiVersion: v3.1.0
kind: DataContract
id: {{yamlName}}
version: 0.1.0
status: draft
schema:
  - name: {{yamlName}}
    properties:
{{properties}}      # - name: id
      #   logicalType: integer
      #   required: true
