paths:
  /api/v1/runs:
    get:
      operationId: listRuns
      tags: [runs]
      summary: Runs, newest first
      x-permission: READ
      parameters:
        - {name: pipeline, in: query, schema: {type: string}}
        - $ref: '#/components/parameters/status'
        - $ref: '#/components/parameters/publication'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RunPage'}
  /api/v1/runs/{id}:
    get:
      operationId: getRun
      tags: [runs]
      summary: One run
      x-permission: READ
      parameters: &id
        - {name: id, in: path, required: true, description: The run's id., schema: {type: string}}
      responses:
        '200': &run
          description: The run.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Run'}
        '404': {$ref: '#/components/responses/404'}
  /api/v1/runs/{id}/cancel:
    post: &steer
      operationId: cancelRun
      tags: [runs]
      summary: Cancel a run that has not ended
      description: Safe to repeat.
      x-permission: STEER
      parameters: *id
      requestBody: {$ref: '#/components/requestBodies/reason'}
      responses:
        '200': *run
        '404': {$ref: '#/components/responses/404'}
        '409': {$ref: '#/components/responses/409'}
  /api/v1/runs/{id}/retry:
    post:
      <<: *steer
      operationId: retryRun
      summary: Open a run in place of one that failed, or was cancelled, blocked or rejected
      description: >-
        The answer is the new run, and a repeat gets the same one. A worker takes it if its pipeline is deployed.
        Otherwise it stays READY until it is launched.
  /api/v1/runs/{id}/approve:
    post: &decide
      <<: *steer
      operationId: approveRun
      summary: Let a run start, or publish what its gate blocked
      x-permission: DECIDE
      responses:
        '200': {$ref: '#/components/responses/approval'}
        '404': {$ref: '#/components/responses/404'}
        '409': {$ref: '#/components/responses/409'}
  /api/v1/runs/{id}/reject:
    post:
      <<: *decide
      operationId: rejectRun
      summary: Refuse what a run asks for
components:
  parameters:
    status: {name: status, in: query, schema: {$ref: '#/components/schemas/RunStatus'}}
    publication: {name: publication, in: query, schema: {$ref: '#/components/schemas/Publication'}}
  schemas:
    RunPage:
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Run'}}
        next: {$ref: '#/components/schemas/Next'}
    Run:
      type: object
      required: [runId, pipelineId, pipelineVersion, attempt, reason, dataIntervalStart, dataIntervalEnd, timezone,
        inputAssets, outputAssets, policy, parameters, status, publication, parentRunId, approvalId, backfillId,
        policyVersion, decisions, progress, state, deadLetterFile, failure, waitingFor, quality, outputs, attempts,
        leaseExpiresAt, definitionDigest, requestedBy, openedAt, endedAt]
      properties:
        runId: {type: string}
        pipelineId: {type: string}
        pipelineVersion: &text {type: [string, 'null']}
        attempt: {type: integer}
        reason: {$ref: '#/components/schemas/Reason'}
        dataIntervalStart: &time {type: [string, 'null'], format: date-time}
        dataIntervalEnd: *time
        timezone: {type: string}
        inputAssets: {type: array, items: {$ref: '#/components/schemas/InputAsset'}}
        outputAssets: {type: array, items: {$ref: '#/components/schemas/OutputAsset'}}
        policy: {$ref: '#/components/schemas/RunPolicy'}
        parameters: {$ref: '#/components/schemas/Parameters'}
        launcher: {$ref: '#/components/schemas/Launcher'}
        status: {$ref: '#/components/schemas/RunStatus', description: Whether the job worked.}
        publication: {$ref: '#/components/schemas/Publication', description: Whether readers may see it.}
        parentRunId: {<<: *text, description: The run that this one retries or reprocesses.}
        approvalId: {<<: *text, description: The latest approval that it asked for.}
        backfillId: *text
        policyVersion: {type: integer}
        decisions: {$ref: '#/components/schemas/Decisions'}
        progress: {type: object, additionalProperties: {type: integer, format: int64}}
        state: {type: object, additionalProperties: {type: string}, description: The cursors that it submitted.}
        deadLetterFile: {<<: *text, description: The file of the records that it rejected.}
        failure: &failure {anyOf: [{$ref: '#/components/schemas/Failure'}, {type: 'null'}]}
        waitingFor: {$ref: '#/components/schemas/Names'}
        quality: {$ref: '#/components/schemas/RunQuality'}
        outputs: {type: array, items: {$ref: '#/components/schemas/Materialization'}}
        attempts: {type: array, items: {$ref: '#/components/schemas/Attempt'}}
        leaseExpiresAt: *time
        definitionDigest: {type: string}
        requestedBy: {type: string}
        openedAt: {type: string, format: date-time}
        endedAt: *time
    OutputAsset:
      type: object
      properties: &slot
        asset: {type: string}
        partition: {$ref: '#/components/schemas/PartitionName'}
    InputAsset:
      type: object
      required: [asset, partition, version, storageRef]
      properties:
        <<: *slot
        version: {<<: *text, description: Null for an external input.}
        storageRef: {type: string}
        deleted: {type: boolean, description: 'Present, and true, once retention has deleted the data.'}
        stream: {$ref: '#/components/schemas/PinnedEvents'}
    RunPolicy:
      type: object
      properties:
        qualityGate: {type: boolean}
        piiLoggingAllowed: {type: boolean}
    Failure:
      type: object
      properties:
        class: {$ref: '#/components/schemas/FailureClass'}
        message: {type: string}
        retryable: {type: boolean}
    RunQuality:
      type: object
      properties:
        status: {$ref: '#/components/schemas/QualityStatus'}
        checks: {type: array, items: {$ref: '#/components/schemas/RunCheck'}}
    Check:
      type: object
      properties: &check
        id: {type: string, description: The rule's id within its contract.}
        outcome: {$ref: '#/components/schemas/CheckOutcome'}
        observed: {type: [number, 'null']}
        severity: {$ref: '#/components/schemas/Severity'}
        message: {type: string}
    RunCheck:
      type: object
      properties:
        <<: [*check, *slot]
    QualityResult:
      type: object
      properties:
        <<: [*check, *slot]
        version: {type: string}
        runId: {type: string}
        pipelineId: {type: string}
        createdAt: {type: string, format: date-time, description: When the version met the gate.}
    Attempt:
      type: object
      properties:
        attempt: {type: integer}
        outcome: {$ref: '#/components/schemas/AttemptOutcome'}
        worker: {type: string}
        gitSha: *text
        imageDigest: *text
        launcher: {anyOf: [{$ref: '#/components/schemas/Launcher'}, {type: 'null'}]}
        lineageParent: &parent {anyOf: [{$ref: '#/components/schemas/LineageParent'}, {type: 'null'}]}
        sources: {type: object, additionalProperties: {type: string}, description: Where each field of the request came from.}
        startedAt: {type: string, format: date-time}
        endedAt: *time
        failure: *failure
    Launcher:
      type: object
      description: An orchestrator, and its own names for what it launched.
      properties:
        system: {type: string}
        job: {type: string}
        runId: {type: string}
        tryNumber: {type: [integer, 'null']}
    LineageParent:
      type: object
      properties:
        namespace: {type: string}
        job: {type: string}
        runId: {type: string}
        root: *parent
