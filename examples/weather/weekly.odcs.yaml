apiVersion: v3.1.0
kind: DataContract
id: weather-weekly
version: 1.0.0
status: active
schema:
  - name: summary
    quality:
      - metric: rowCount
        mustBeGreaterOrEqualTo: 1
    properties:
      - name: origin
        logicalType: string
        primaryKey: true
      - name: days
        logicalType: integer
        required: true
        logicalTypeOptions: {minimum: 1, maximum: 7}
      - name: mean_temp
        logicalType: number
      - name: max_wind_speed
        logicalType: number
