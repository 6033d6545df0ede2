# The class OpenApi joins these files, and says what it fills in. Enums come from the store's calls.
openapi: 3.1.0
info:
  title: Penstock
  version: '1'
  description: >-
    Runs, assets and policy of one Penstock store. Later versions may add routes, fields of replies
    and values of enums, and never rename or remove one. Times in replies are in UTC. Outside
    /api/v1/store and lineage events, a query parameter or a field that is not described here is
    refused, and a field that is null counts as left out.
  license: {name: Apache-2.0, identifier: Apache-2.0}
security:
  - token: []
tags:
  - {name: pipelines, description: What is deployed.}
  - {name: runs, description: 'Asking for runs, following them and steering them.'}
  - {name: streams, description: 'Pipelines that publish in steps until they are stopped.'}
  - {name: assets, description: 'What is published, from what, and how it was checked.'}
  - {name: backfills, description: Runs over a range of days.}
  - {name: governance, description: 'Approvals, policy and the audit log.'}
  - {name: server, description: 'Health, metrics, lineage events and this document.'}
  - name: store
    description: >-
      What jobs, workers and the command send when their store is a URL. Fields that the server does
      not know are passed over.
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: A secret from 'pipeline tokens create'. It has a role, and may be limited to some pipelines.
  parameters:
    cursor:
      name: cursor
      in: query
      description: The `next` of the page before, with the same filters.
      schema: {type: string}
    limit:
      name: limit
      in: query
      description: The most items on the page.
      schema: {type: integer, minimum: 1, maximum: 500, default: 50}
  requestBodies:
    reason:
      required: true
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [reason]
            properties:
              reason: {$ref: '#/components/schemas/Why'}
  headers:
    Location:
      description: The path of what was opened.
      required: true
      schema: {type: string}
  responses:
    '400':
      description: A wrong call. The detail lists its mistakes.
      content: &problem
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    '401': {description: 'The token is missing, unknown or revoked.', content: *problem}
    '403': {description: The token's role or its pipelines do not allow this., content: *problem}
    '404': {description: The store has no such thing., content: *problem}
    '408': {description: 'The body stalled, or was cut short.', content: *problem}
    '409': {description: 'The call is sound, and the state of the store or its policy refuses it.', content: *problem}
    '413': {description: The body is too large., content: *problem}
    '415': {description: The body's Content-Encoding is neither identity nor gzip., content: *problem}
    '429':
      description: The token is past its rate.
      headers: &retry
        Retry-After:
          description: Seconds to wait.
          required: true
          schema: {type: integer}
      content: *problem
    '500': {description: A fault of the server or its store., content: *problem}
    '503':
      description: The server is busy or stopping, or cannot reach its store.
      headers: *retry
      content: *problem
  schemas:
    Problem:
      type: object
      description: RFC 9457.
      properties:
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: 'For people: the cause, and the way out.'}
        exitCode: {type: integer, description: What the command exits with on this error.}
    Next:
      type: [string, 'null']
      description: The cursor of the next page; null at the end.
    Why:
      type: string
      description: For the audit log. Text that holds a credential is refused.
      minLength: 1
      maxLength: 2000
    Parameters:
      type: object
      maxProperties: 200
      additionalProperties: {type: string, maxLength: 32768}
    PartitionName:
      type: [string, 'null']
      description: Null for an asset without partitions.
      examples: ['date=2026-07-03']
    Names:
      type: array
      items: {type: string}
