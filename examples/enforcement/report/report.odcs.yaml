apiVersion: v3.1.0
kind: DataContract
id: breach-report
version: 1.0.0
status: active
schema:
  - name: breach_report
    properties:
      - {name: office, logicalType: string, primaryKey: true}
      - name: breaches
        logicalType: integer
        required: true
        quality:
          - id: breaches_match_source
            type: custom
            engine: penstock
            implementation: {metric: controlTotal, name: breaches}
      - name: penalties
        logicalType: number
        required: true
        quality:
          - id: penalties_match_source
            type: custom
            engine: penstock
            implementation: {metric: controlTotal, name: penalties}
          # A day on which this much is at stake is published only once somebody has signed it off.
          - id: needs_sign_off
            type: custom
            engine: penstock
            implementation: {metric: sum, mustBeLessThan: 10000}
