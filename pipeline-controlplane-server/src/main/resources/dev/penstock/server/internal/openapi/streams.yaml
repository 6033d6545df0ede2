paths:
  /api/v1/streams:
    get:
      operationId: listStreams
      tags: [streams]
      summary: The streams that have had a run, by name
      x-permission: READ
      responses:
        '200':
          description: All of them.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StreamList'}
  /api/v1/streams/{id}:
    get:
      operationId: getStream
      tags: [streams]
      summary: A stream's health, lag, watermark and offsets
      x-permission: READ
      parameters:
        - &id {name: id, in: path, required: true, description: The stream's pipeline., schema: {type: string}}
      responses:
        '200':
          description: The stream.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Stream'}
        '404': {$ref: '#/components/responses/404'}
  /api/v1/streams/{id}/history:
    get:
      operationId: listStreamSteps
      tags: [streams]
      summary: A stream's steps, newest first
      description: >-
        There is an item for each output, and routine steps are merged. A page may pass its limit, since
        it has all items that end in its last step.
      x-permission: READ
      parameters:
        - *id
        - {$ref: '#/components/parameters/cursor'}
        - {$ref: '#/components/parameters/limit'}
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StreamStepPage'}
        '404': {$ref: '#/components/responses/404'}
  /api/v1/streams/{id}/stop:
    post:
      operationId: stopStream
      tags: [streams]
      summary: Have a stream end after its current step
      description: It does not wait. The health is STOPPED once the job has ended. Safe to repeat.
      x-permission: STEER
      parameters: [*id]
      requestBody: {$ref: '#/components/requestBodies/reason'}
      responses:
        '200':
          description: The stream.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Stream'}
        '404': {$ref: '#/components/responses/404'}
  /api/v1/streams/{id}/reset:
    post:
      operationId: resetStream
      tags: [streams]
      summary: Ask to move a stream to another place in its input
      description: No job may hold the stream. Its first launch after the approval moves it. Safe to repeat.
      x-permission: STEER
      parameters: [*id]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [to, reason]
              properties:
                to: {type: string, description: 'One of earliest, latest and committed, a time, or the path of a Flink savepoint.'}
                dropState: {type: boolean, description: Lets a stream go on without its state.}
                reason: {$ref: '#/components/schemas/Why'}
      responses:
        '200':
          description: The approval that the reset needs.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Approval'}
        '404': {$ref: '#/components/responses/404'}
        '409': {$ref: '#/components/responses/409'}
components:
  schemas:
    StreamList:
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Stream'}}
    Stream:
      type: object
      properties:
        pipelineId: {type: string}
        owner: {type: string}
        engine: {$ref: '#/components/schemas/StreamEngine'}
        outputs: {$ref: '#/components/schemas/Names'}
        health: {$ref: '#/components/schemas/StreamHealth'}
        cause: {type: string, description: 'For people: why it has that health.'}
        next: {type: [string, 'null'], description: 'For people: what to do about it.'}
        runId: {type: string, description: Its latest run.}
        step: {type: [integer, 'null'], description: The number of its latest confirmed step.}
        stepAt: {type: [string, 'null'], format: date-time}
        decidedSteps: {type: integer, description: Steps that were allowed and are not yet known to have committed.}
        watermark: {type: [string, 'null'], format: date-time}
        lagOffsets: {type: [integer, 'null'], description: Null while no live job reports on its input.}
        lagSeconds: {type: [integer, 'null'], description: How long the oldest unread record has waited; null likewise.}
        partitions: {type: array, items: {$ref: '#/components/schemas/StreamPartition'}}
        lsn: {type: [string, 'null'], description: 'How far a stream of changes has read the log of PostgreSQL, in its notation. Offsets are then bytes of that log.'}
        steps: {type: integer, description: 'Confirmed steps, over all of its runs.'}
        records: {type: integer, description: The input records of those steps.}
        deadLetters: {type: integer, description: The dead letters of those steps.}
        approvalId: {type: [string, 'null'], description: The pending approval of a reset or a blocked step.}
        savepoint: {type: [string, 'null'], description: The path of the latest savepoint of a stream on Flink.}
    StreamPartition:
      type: object
      properties:
        topic: {type: string}
        partition: {type: integer}
        offset: {type: [integer, 'null'], description: That of the next record to read.}
        end: {type: [integer, 'null'], description: The last stable offset; null while lag is unknown.}
        lag: {type: [integer, 'null']}
    StreamStepPage:
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/StreamStep'}}
        next: {$ref: '#/components/schemas/Next'}
    StreamStep:
      type: object
      properties:
        asset: {type: string}
        version: {type: string}
        runId: {type: [string, 'null']}
        firstStep: {type: integer}
        lastStep: {type: integer}
        kind: {$ref: '#/components/schemas/StepKind'}
        publication: {$ref: '#/components/schemas/Publication'}
        quality: {$ref: '#/components/schemas/QualityStatus'}
        endedAt: {type: string, format: date-time}
        records: {type: integer}
        rows: {type: integer}
        deadLetters: {type: integer}
        watermark: {type: [string, 'null'], format: date-time}
        from: {$ref: '#/components/schemas/StreamOffsets'}
        to: {$ref: '#/components/schemas/StreamOffsets'}
        approvalId: {type: [string, 'null']}
        checks: {type: array, items: {$ref: '#/components/schemas/Check'}}
    StreamOffsets:
      type: object
      description: Offsets of the input, by topic and then by partition.
      additionalProperties: {type: object, additionalProperties: {type: integer}}
