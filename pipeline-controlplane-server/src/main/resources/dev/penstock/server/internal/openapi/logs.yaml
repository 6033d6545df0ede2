paths:
  /api/v1/runs/{id}/log:
    get:
      operationId: getAttemptLog
      tags: [runs]
      summary: Up to 1 MiB of what an attempt printed
      x-permission: READ_LOGS
      parameters:
        - &id {name: id, in: path, required: true, description: The run's id., schema: {type: string}}
        - &attempt {name: attempt, in: query, description: The attempt's number., schema: {type: integer, minimum: 1, default: 1}}
        - name: offset
          in: query
          description: The `next` of an earlier page. A negative offset counts from the end.
          schema: {type: integer, format: int64, default: 0}
      responses:
        '200':
          description: The page, which is null if this server has no log of the attempt.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/LogReply'}
        '404': {$ref: '#/components/responses/404'}
    post:
      operationId: appendAttemptLog
      tags: [runs]
      summary: Add a worker's masked output to an attempt's log
      description: Bytes before the log's end are ignored, so a request is safe to repeat.
      x-permission: WORK
      parameters:
        - *id
        - *attempt
        - name: offset
          in: query
          description: Where the body starts in all that the attempt has printed.
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: last
          in: query
          description: Whether the body closes the log.
          schema: {type: boolean, default: false}
      requestBody:
        description: At most 1 MiB.
        content:
          application/octet-stream:
            schema: {type: string}
      responses:
        '200':
          description: The server has the bytes.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/LogReceipt'}
        '404': {$ref: '#/components/responses/404'}
        '409': {$ref: '#/components/responses/409'}
components:
  schemas:
    LogReply:
      type: object
      properties:
        page:
          oneOf: [{$ref: '#/components/schemas/LogPage'}, {type: 'null'}]
    LogPage:
      type: object
      properties:
        text: {type: string, description: 'Plain text, in which a line marks each part that was left out.'}
        next: {type: integer, format: int64, description: The offset of the following page.}
        end: {type: integer, format: int64, description: The offset at which the log ends so far.}
        closed: {type: boolean, description: Whether its writer has finished the log.}
    LogReceipt:
      type: object
      properties:
        end: {type: integer, format: int64, description: The offset at which the log now ends.}
