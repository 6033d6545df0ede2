apiVersion: v3.1.0
kind: DataContract
id: case_daily_snapshot
version: 1.0.0
status: active
schema:
  - name: case_daily_snapshot
    description: Each case that is open at the end of a business day, and who has it.
    properties:
      - name: business_date
        logicalType: date
        required: true
      - name: case_id
        logicalType: string
        primaryKey: true
        logicalTypeOptions:
          pattern: '^C-[0-9]{6}$'
      - name: status
        logicalType: string
        required: true
        quality:
          - metric: invalidValues
            arguments: {validValues: [OPEN, UNDER_REVIEW, APPEALED]}
            mustBe: 0
      - name: age_days
        logicalType: integer
        required: true
        logicalTypeOptions:
          minimum: 0
      - name: amount_due
        logicalType: number
        classification: restricted
        required: true
        logicalTypeOptions:
          minimum: 0
        quality:
          - id: amount_reconciles
            type: custom
            engine: penstock
            implementation: {metric: controlTotal, name: amount_due}
      - name: officer_id
        logicalType: string
        classification: restricted
        quality:
          - id: few_unassigned
            metric: nullValues
            unit: percent
            mustBeLessThan: 20
            severity: warning
      - name: team
        logicalType: string
    quality:
      - metric: rowCount
        mustBeGreaterThan: 0
      - id: cases_reconcile
        type: custom
        engine: penstock
        implementation: {metric: reconciliation}
