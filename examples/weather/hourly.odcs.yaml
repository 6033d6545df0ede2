apiVersion: v3.1.0
kind: DataContract
id: weather-hourly
version: 1.0.0
status: active
schema:
  - name: readings
    quality:
      - metric: rowCount
        mustBeGreaterOrEqualTo: 1
    properties:
      - name: origin
        logicalType: string
        primaryKey: true
      - name: hour
        logicalType: integer
        primaryKey: true
        logicalTypeOptions: {minimum: 0, maximum: 23}
      - name: temp
        logicalType: number
        quality:
          - metric: nullValues
            mustBe: 0
            severity: warning
      - name: wind_speed
        logicalType: number
        logicalTypeOptions: {minimum: 0, maximum: 200}
