paths:
  /api/v1/approvals:
    get:
      operationId: listApprovals
      tags: [governance]
      summary: The approvals that wait, newest first
      x-permission: READ
      parameters:
        - name: all
          in: query
          description: Also those that were decided or withdrawn.
          schema: {type: boolean, default: false}
        - &cursor {$ref: '#/components/parameters/cursor'}
        - &limit {$ref: '#/components/parameters/limit'}
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ApprovalPage'}
  /api/v1/approvals/{id}:
    get:
      operationId: getApproval
      tags: [governance]
      summary: What is asked, and why
      x-permission: READ
      parameters: &id
        - name: id
          in: path
          required: true
          description: The approval's id; or that of a run, a backfill or a pipeline, for its latest.
          schema: {type: string}
      responses:
        '200': {$ref: '#/components/responses/approval'}
        '404': {$ref: '#/components/responses/404'}
  /api/v1/approvals/{id}/approve:
    post: &decide
      operationId: approve
      tags: [governance]
      summary: Approve
      description: Safe to repeat.
      x-permission: DECIDE
      parameters: *id
      requestBody: {$ref: '#/components/requestBodies/reason'}
      responses:
        '200': {$ref: '#/components/responses/approval'}
        '404': {$ref: '#/components/responses/404'}
        '409': {$ref: '#/components/responses/409'}
  /api/v1/approvals/{id}/reject:
    post:
      <<: *decide
      operationId: reject
      summary: Reject
  /api/v1/policy:
    get:
      operationId: getPolicy
      tags: [governance]
      summary: The policy in force
      x-permission: READ
      responses: &policy
        '200':
          description: The policy.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Policy'}
    put:
      operationId: applyPolicy
      tags: [governance]
      summary: Make a document the next version of the policy, unless it is the current one
      x-permission: OWN_STORE
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PolicyRequest'}
      responses: *policy
  /api/v1/audit:
    get:
      operationId: listAuditEntries
      tags: [governance]
      summary: Changes and refusals, newest first
      x-permission: READ
      parameters:
        - {name: actor, in: query, schema: {type: string}}
        - name: subject
          in: query
          description: A run, a backfill, an asset, or a pipeline with its runs and backfills; or policy, or store.
          schema: {type: string}
        - name: action
          in: query
          description: Such as run.blocked, or all of one kind, such as refused.
          schema: {type: string}
        - name: since
          in: query
          description: From this day or time on; in UTC unless it has an offset.
          schema: {type: string}
        - {name: until, in: query, description: Before this day or time., schema: {type: string}}
        - {name: before, in: query, description: Older than the entry with this id., schema: {type: integer, format: int64}}
        - *cursor
        - *limit
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/AuditPage'}
components:
  responses:
    approval:
      description: The approval.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Approval'}
  schemas:
    ApprovalPage:
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Approval'}}
        next: {$ref: '#/components/schemas/Next'}
    Approval:
      type: object
      properties:
        approvalId: {type: string}
        kind: {$ref: '#/components/schemas/ApprovalKind'}
        subject: {type: string, description: 'The id of a run, a backfill or a pipeline; for a reset, stream:PIPELINE.'}
        pipelineId: {type: string}
        state: {$ref: '#/components/schemas/ApprovalState'}
        version: {type: [string, 'null'], description: What a blocked run holds back.}
        waivedChecks: {$ref: '#/components/schemas/Names'}
        policyVersion: {type: integer}
        decisions: {$ref: '#/components/schemas/Decisions'}
        requestedBy: {type: string}
        requestedAt: {type: string, format: date-time}
        decidedBy: {type: [string, 'null']}
        decidedAt: {type: [string, 'null'], format: date-time}
        reason: {type: [string, 'null']}
    Decisions:
      type: array
      description: What each rule of the policy that applies came to.
      items: {$ref: '#/components/schemas/Decision'}
    Decision:
      type: object
      properties:
        rule: {type: string}
        outcome: {$ref: '#/components/schemas/PolicyDecisionOutcome'}
        message: {type: string}
        approvalId: {type: [string, 'null']}
    Policy:
      type: object
      properties:
        version: {type: integer, description: 0 for the defaults.}
        yaml: {type: string}
        reason: {type: [string, 'null']}
        appliedBy: {type: [string, 'null']}
        appliedAt: {type: [string, 'null'], format: date-time}
    PolicyRequest:
      type: object
      additionalProperties: false
      properties:
        yaml: {type: string, description: The whole document.}
        reason: {$ref: '#/components/schemas/Why'}
    AuditPage:
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/AuditEntry'}}
        next: {$ref: '#/components/schemas/Next'}
    AuditEntry:
      type: object
      properties:
        id: {type: integer, format: int64}
        at: {type: string, format: date-time}
        actor: {type: string}
        actorVerified: {type: boolean, description: Whether a token vouched for the name.}
        action: {type: string}
        subject: {type: string}
        detail: {type: string}
