paths:
  /api/v1/pipelines:
    get:
      operationId: listPipelines
      tags: [pipelines]
      summary: The deployed pipelines, by name
      x-permission: READ
      parameters:
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PipelinePage'}
  /api/v1/pipelines/{id}:
    get:
      operationId: getPipeline
      tags: [pipelines]
      summary: The revision in force
      x-permission: READ
      parameters:
        - &id {name: id, in: path, required: true, description: The pipeline's name., schema: {type: string}}
      responses:
        '200':
          description: The pipeline.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Pipeline'}
        '404': {$ref: '#/components/responses/404'}
  /api/v1/pipelines/{id}/runs:
    get:
      operationId: listPipelineRuns
      tags: [runs]
      summary: A pipeline's runs, newest first
      description: The pipeline need not be deployed.
      x-permission: READ
      parameters:
        - *id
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
        '404': {$ref: '#/components/responses/404'}
    post:
      operationId: requestRun
      tags: [runs]
      summary: Find or open a run of a deployed pipeline
      description: >-
        A worker launches it. As with a launch, the same interval and parameters find a run that is
        under way, done, cancelled or rejected, and retry one that failed or was blocked.
      x-permission: STEER
      parameters:
        - *id
        - name: Idempotency-Key
          in: header
          description: >-
            Once a request with this key has opened a run, the same actor's repeats get that run,
            however it ended. With another interval or other parameters they are refused.
          schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RunRequest'}
      responses:
        '200':
          description: The run that was found.
          content: &run
            application/json:
              schema: {$ref: '#/components/schemas/Run'}
        '201':
          description: A new run.
          headers:
            Location: {$ref: '#/components/headers/Location'}
          content: *run
        '404': {$ref: '#/components/responses/404'}
        '409': {$ref: '#/components/responses/409'}
components:
  schemas:
    PipelinePage:
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Pipeline'}}
        next: {$ref: '#/components/schemas/Next'}
    Pipeline:
      type: object
      properties:
        pipelineId: {type: string}
        revision: {type: integer}
        pipelineVersion: {type: [string, 'null']}
        owner: {type: string}
        definitionDigest: {type: string}
        folder: {type: string, description: Where workers start its job.}
        policyVersion: {type: integer}
        decisions: {$ref: '#/components/schemas/Decisions'}
        deployedBy: {type: string}
        deployedAt: {type: string, format: date-time}
    RunRequest:
      type: object
      description: A pipeline that writes partitions needs date, or from and to.
      additionalProperties: false
      required: []
      properties:
        date: {type: string, format: date, description: 'A day in the pipeline''s zone, or in its week or month.'}
        from:
          type: string
          description: The interval's start, as a day or a time; in the pipeline's zone unless it has an offset.
          examples: ['2026-07-03', '2026-07-03T16:00:00Z']
        to: {type: string, description: 'The interval''s end, which is not included.'}
        parameters: {$ref: '#/components/schemas/Parameters'}
        key:
          type: string
          description: The caller's own name for the run, in place of its interval and parameters.
          minLength: 1
          maxLength: 2000
        reprocess: {$ref: '#/components/schemas/Why', description: Why a run that is done should be done again.}
