paths:
  /api/v1/backfills:
    get:
      operationId: listBackfills
      tags: [backfills]
      summary: Backfills, newest first
      x-permission: READ
      parameters:
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/BackfillPage'}
    post:
      operationId: requestBackfill
      tags: [backfills]
      summary: Find, open or plan a backfill of a deployed pipeline
      description: >-
        Workers run it, once it has any approval that policy asks for. The same request again finds
        it, unless it was cancelled or rejected, and sets its parallelism and definition anew.
      x-permission: STEER
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/BackfillRequest'}
      responses:
        '200':
          description: The backfill that was found, or the plan.
          content: &backfill
            application/json:
              schema: {$ref: '#/components/schemas/Backfill'}
        '201':
          description: A new backfill.
          headers:
            Location: {$ref: '#/components/headers/Location'}
          content: *backfill
        '404': {$ref: '#/components/responses/404'}
        '409': {$ref: '#/components/responses/409'}
  /api/v1/backfills/{id}:
    get:
      operationId: getBackfill
      tags: [backfills]
      summary: One backfill, with the runs that need a look
      x-permission: READ
      parameters: &id
        - {name: id, in: path, required: true, description: The backfill's id., schema: {type: string}}
      responses:
        '200': &detail
          description: The backfill.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/BackfillDetail'}
        '404': {$ref: '#/components/responses/404'}
  /api/v1/backfills/{id}/cancel:
    post: &change
      operationId: cancelBackfill
      tags: [backfills]
      summary: Cancel its unfinished runs, and open no more
      description: Safe to repeat.
      x-permission: STEER
      parameters: *id
      requestBody: {$ref: '#/components/requestBodies/reason'}
      responses:
        '200': *detail
        '404': {$ref: '#/components/responses/404'}
        '409': {$ref: '#/components/responses/409'}
  /api/v1/backfills/{id}/retry:
    post:
      <<: *change
      operationId: retryBackfill
      summary: Run again the intervals that failed, were blocked or were cancelled
      description: The body is empty, or an empty object.
      requestBody:
        content:
          application/json:
            schema: {type: object, additionalProperties: false}
  /api/v1/backfills/{id}/approve:
    post:
      <<: *change
      operationId: approveBackfill
      summary: Let a backfill that waits start
      x-permission: DECIDE
  /api/v1/backfills/{id}/reject:
    post:
      <<: *change
      operationId: rejectBackfill
      summary: Refuse a backfill that waits
      x-permission: DECIDE
components:
  schemas:
    BackfillRequest:
      type: object
      additionalProperties: false
      required: [pipeline, from, to]
      properties:
        pipeline: {type: string}
        from: {type: string, format: date, description: 'The first day, in the pipeline''s zone.'}
        to: {type: string, format: date, description: 'The last day, which is included.'}
        parameters: {$ref: '#/components/schemas/Parameters'}
        parallelism: {type: integer, minimum: 1, maximum: 256, default: 1, description: 'Runs at once, among all workers.'}
        reprocess: {$ref: '#/components/schemas/Why', description: Why intervals that are done should be done again.}
        triggerDownstream: {type: boolean, default: false, description: Let its publications start the pipelines that they trigger.}
        budget: {type: number, minimum: 0, description: 'No run is started that is expected to take the cost past this. A repeat without it keeps it.'}
        dryRun: {type: boolean, default: false, description: 'Answer with the plan, and change nothing.'}
    BackfillPage:
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Backfill'}}
        next: {$ref: '#/components/schemas/Next'}
    Backfill:
      type: object
      properties: &fields
        backfillId: {type: [string, 'null'], description: Null in a plan.}
        pipelineId: {type: string}
        status: {$ref: '#/components/schemas/BackfillStatus'}
        from: {type: string, format: date}
        to: {type: string, format: date}
        total: {type: integer, description: How many intervals it has.}
        counts: {$ref: '#/components/schemas/BackfillCounts'}
        parameters: {$ref: '#/components/schemas/Parameters'}
        parallelism: {type: integer}
        reprocess: {type: [string, 'null']}
        isolated: {type: boolean}
        triggerDownstream: {type: boolean}
        budget: {type: [number, 'null']}
        cost:
          description: Null in a list.
          anyOf: [{$ref: '#/components/schemas/BackfillCost'}, {type: 'null'}]
        waitingFor: {type: [string, 'null'], description: 'The pause or the full pool that holds it back. Null in a list.'}
        outputs: {$ref: '#/components/schemas/Names'}
        missingInputs: {$ref: '#/components/schemas/Names', description: 'In a plan, the first 20 that its runs would lack.'}
        policyVersion: {type: integer}
        decisions: {$ref: '#/components/schemas/Decisions'}
        approvalId: {type: [string, 'null']}
        requestedBy: {type: string}
        openedAt: {type: string, format: date-time}
    BackfillDetail:
      type: object
      properties:
        <<: *fields
        troubled:
          type: array
          description: The first 20 of its runs that wait, were blocked or failed.
          items: {$ref: '#/components/schemas/Run'}
    BackfillCost:
      type: object
      properties:
        spent: {$ref: '#/components/schemas/Usage'}
        estimate:
          description: For the intervals that have not started. Null if no run of the pipeline has succeeded.
          anyOf: [{$ref: '#/components/schemas/Usage'}, {type: 'null'}]
        atBudget: {type: boolean, description: Whether its next run would take it past its budget.}
    BackfillCounts:
      type: object
      description: How many intervals stand so.
      properties:
        pending: &count {type: integer}
        waiting: *count
        running: *count
        published: *count
        superseded: *count
        skipped: *count
        blocked: *count
        failed: *count
        cancelled: *count
