paths:
  /api/v1/pipelines/{id}/pause:
    post:
      operationId: pausePipeline
      tags: [pipelines]
      summary: Let no run of a pipeline start
      description: Runs that are under way go on. The pipeline need not be deployed. Safe to repeat.
      x-permission: DECIDE
      parameters: &id
        - {name: id, in: path, required: true, description: The pipeline's name., schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [reason]
              properties:
                reason: {$ref: '#/components/schemas/Why'}
      responses:
        '200':
          description: The pause, and what is still under way.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PauseResult'}
        '404': {$ref: '#/components/responses/404'}
  /api/v1/pipelines/{id}/resume:
    post:
      operationId: resumePipeline
      tags: [pipelines]
      summary: End a pipeline's pause
      description: The firings that the pause missed run as the schedule's catch_up says. Safe to repeat.
      x-permission: DECIDE
      parameters: *id
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                reason: {$ref: '#/components/schemas/Why'}
                skipMissed: {type: boolean, default: false, description: Run none of the firings that were missed.}
      responses:
        '200':
          description: What becomes of the missed firings.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ResumeResult'}
        '404': {$ref: '#/components/responses/404'}
  /api/v1/pauses:
    get:
      operationId: listPauses
      tags: [pipelines]
      summary: The pauses that are in force, by pipeline
      x-permission: READ
      responses:
        '200':
          description: All of them.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PauseList'}
  /api/v1/pools:
    get:
      operationId: listPools
      tags: [runs]
      summary: The policy's pools, by name
      description: The counts are of all runs. The lists have only the runs in the token's scope.
      x-permission: READ
      responses:
        '200':
          description: All of them.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PoolList'}
  /api/v1/costs:
    get:
      operationId: listCosts
      tags: [runs]
      summary: What attempts have used and cost, by month, pipeline and owner
      description: An attempt counts in the month, in UTC, in which it started. A range has at most 120 months.
      x-permission: READ
      parameters:
        - {name: from, in: query, description: 'The first month, such as 2026-07; by default the last.', schema: {type: string}}
        - {name: to, in: query, description: 'The last month, which is included; by default this one.', schema: {type: string}}
        - {name: pipeline, in: query, description: Only this pipeline., schema: {type: string}}
      responses:
        '200':
          description: One item for each month, pipeline and owner.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/CostList'}
components:
  schemas:
    Pause:
      type: object
      properties:
        pipelineId: {type: string}
        reason: {type: string}
        pausedBy: {type: string}
        pausedAt: {type: string, format: date-time}
    PauseList:
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Pause'}}
    PauseResult:
      type: object
      properties:
        pause: {$ref: '#/components/schemas/Pause'}
        running: {$ref: '#/components/schemas/Names', description: The ids of the runs that are still under way.}
    ResumeResult:
      type: object
      properties:
        pipelineId: {type: string}
        wasPaused: {type: boolean}
        missedFirings: {type: integer, description: 'Counted up to 10,000.'}
        firingsToRun: {type: integer}
    PoolList:
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Pool'}}
    Pool:
      type: object
      properties:
        name: {type: string}
        size: {type: integer}
        used: {type: integer}
        waiting: {type: integer}
        holders: {type: array, items: {$ref: '#/components/schemas/PoolRun'}}
        waiters: {type: array, description: The first 100., items: {$ref: '#/components/schemas/PoolRun'}}
    PoolRun:
      type: object
      properties:
        runId: {type: string}
        pipelineId: {type: string}
        since: {type: string, format: date-time}
    Usage:
      type: object
      properties: &usage
        runs: {type: integer}
        seconds: {type: number}
        cpuSeconds: {type: number}
        bytes: {type: integer, description: The size of the files that were written.}
        rows: {type: integer, description: The records that were written.}
        figures: {type: object, description: What jobs have reported., additionalProperties: {type: number}}
        cost: {type: [number, 'null'], description: Null if the policy has no prices.}
        currency: {type: [string, 'null']}
    CostList:
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/MonthlyCost'}}
    MonthlyCost:
      type: object
      properties:
        <<: *usage
        month: {type: string, examples: ['2026-07']}
        pipelineId: {type: string}
        owner: {type: string}
