apiVersion: v3.1.0
kind: DataContract
id: weather-observations
version: 1.0.0
status: active
schema:
  - name: observations
    properties:
      - name: station
        logicalType: string
        required: true
      - name: time
        logicalType: timestamp
        required: true
      - name: celsius
        logicalType: number
        quality:
          # A window rule: the stream stops before a tenth of its recent rows lack a temperature.
          - metric: nullValues
            mustBeLessThan: 10
            unit: percent
      - name: wind
        logicalType: number
        # A row rule: a reading outside these bounds becomes a dead letter.
        logicalTypeOptions: {minimum: 0, maximum: 200}
