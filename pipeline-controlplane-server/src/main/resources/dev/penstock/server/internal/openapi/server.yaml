paths:
  /health:
    get:
      operationId: health
      tags: [server]
      summary: Whether this server can use its store
      security: []
      responses:
        '200':
          description: It can.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Health'}
        '503': {$ref: '#/components/responses/503'}
  /metrics:
    get:
      operationId: metrics
      tags: [server]
      summary: Metrics for Prometheus
      x-permission: READ
      responses:
        '200':
          description: Prometheus's text format.
          content:
            text/plain:
              schema: {type: string}
  /api/v1/openapi.json:
    get:
      operationId: openApi
      tags: [server]
      summary: This document
      x-permission: READ
      responses:
        '200':
          description: OpenAPI 3.1.
          content:
            application/json:
              schema: {type: object, required: [openapi, info, paths]}
  /api/v1/lineage-events:
    post: &lineage
      operationId: recordLineageEvent
      tags: [server]
      summary: Take another producer's OpenLineage event into the graph
      x-permission: WORK
      requestBody:
        required: true
        description: One RunEvent, JobEvent or DatasetEvent of at most 4 MiB, as it is or with gzip.
        content:
          application/json:
            schema: {type: object}
      responses:
        '200':
          description: The event was understood.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/LineageReceipt'}
  /api/v1/lineage:
    post:
      <<: *lineage
      operationId: recordLineage
      summary: The same as /api/v1/lineage-events, where OpenLineage clients send by default
components:
  schemas:
    Health:
      type: object
      properties:
        status: {type: string, enum: [UP]}
    LineageReceipt:
      type: object
      properties:
        recorded: {type: boolean, description: Whether the event changed the graph.}
