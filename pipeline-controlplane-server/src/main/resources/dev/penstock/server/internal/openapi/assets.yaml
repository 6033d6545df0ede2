paths:
  /api/v1/assets:
    get:
      operationId: listAssets
      tags: [assets]
      summary: Assets, by name
      x-permission: READ
      parameters:
        - &cursor {$ref: '#/components/parameters/cursor'}
        - &limit {$ref: '#/components/parameters/limit'}
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/AssetPage'}
  /api/v1/assets/{id}:
    get:
      operationId: getAsset
      tags: [assets]
      summary: An asset's state, latest version and consumers
      x-permission: READ
      parameters:
        - &id {$ref: '#/components/parameters/asset'}
      responses:
        '200':
          description: The asset.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/AssetDetail'}
        '404': {$ref: '#/components/responses/404'}
  /api/v1/assets/{id}/lineage:
    get: &trace
      operationId: getLineage
      tags: [assets]
      summary: What an asset is made from
      x-permission: READ
      parameters: [*id]
      responses:
        '200':
          description: The graph.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Graph'}
        '404': {$ref: '#/components/responses/404'}
  /api/v1/assets/{id}/impact:
    get:
      <<: *trace
      operationId: getImpact
      summary: What is made from an asset or an external input, down to the partitions
      parameters:
        - *id
        - $ref: '#/components/parameters/partition'
  /api/v1/assets/{id}/materializations:
    get:
      operationId: listMaterializations
      tags: [assets]
      summary: Versions, newest first, blocked and replaced ones too
      x-permission: READ
      parameters:
        - *id
        - $ref: '#/components/parameters/partition'
        - name: current
          in: query
          description: Only what readers get, latest partition first. Not with partition.
          schema: {type: boolean, default: false}
        - *cursor
        - *limit
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/MaterializationPage'}
        '404': {$ref: '#/components/responses/404'}
  /api/v1/quality-results:
    get:
      operationId: listQualityResults
      tags: [assets]
      summary: Results of checks, newest first
      description: >-
        One request looks at 5,000 versions at most, so a page may be short or empty before the end.
        Go on until next is null.
      x-permission: READ
      parameters:
        - {name: asset, in: query, schema: {type: string}}
        - {name: run, in: query, schema: {type: string}}
        - name: pipeline
          in: query
          description: Without asset or run, the results are in the order of its runs.
          schema: {type: string}
        - {name: outcome, in: query, schema: {$ref: '#/components/schemas/CheckOutcome'}}
        - *cursor
        - *limit
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/QualityResultPage'}
components:
  parameters:
    asset: {name: id, in: path, required: true, description: The asset's name., schema: {type: string}}
    partition:
      name: partition
      in: query
      description: As key=value, or its value alone.
      schema: {type: string, examples: ['date=2026-07-03', '2026-07-03']}
  schemas:
    AssetPage:
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Asset'}}
        next: &next {$ref: '#/components/schemas/Next'}
    MaterializationPage:
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Materialization'}}
        next: *next
    QualityResultPage:
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/QualityResult'}}
        next: *next
    Asset:
      type: object
      properties: &asset
        asset: {type: string}
        state: &state {$ref: '#/components/schemas/AssetState'}
        cause: {type: string, description: Why it is in that state.}
        deprecation: {anyOf: [{$ref: '#/components/schemas/Notice'}, {type: 'null'}]}
        producer: {type: [string, 'null'], description: Null for data that arrives from outside.}
        location: &text {type: [string, 'null']}
        partitionKey: *text
        grain: {$ref: '#/components/schemas/Grain'}
        timezone: {type: string}
        latest: {anyOf: [{$ref: '#/components/schemas/Materialization'}, {type: 'null'}]}
    AssetDetail:
      type: object
      properties:
        <<: *asset
        consumers: &consumers {type: array, items: {$ref: '#/components/schemas/Consumer'}}
    Notice:
      type: object
      properties:
        by: {type: string}
        at: {type: string, format: date-time}
        reason: {type: string}
    Consumer:
      type: object
      properties:
        name: {type: string}
        kind: {$ref: '#/components/schemas/AssetConsumerKind'}
        contact: {type: string}
    Materialization:
      type: object
      description: One version of one partition.
      properties:
        asset: {type: string}
        partition: {$ref: '#/components/schemas/PartitionName'}
        version: {type: string}
        recordCount: {type: [integer, 'null'], format: int64}
        storageRef: {type: string}
        runId: *text
        publication: {$ref: '#/components/schemas/Publication'}
        current: {type: boolean, description: Whether readers get it.}
        supersedes: *text
        fenced: {type: boolean, description: 'Whether Penstock staged and published it, and not its job.'}
        gated: {type: boolean, description: Whether it was checked before readers could see it.}
        quality: {$ref: '#/components/schemas/QualityStatus'}
        contractDigest: *text
        fileCount: {type: integer}
        sizeBytes: {type: integer, format: int64}
        deleted: {type: boolean}
        createdAt: {type: string, format: date-time}
    Graph:
      type: object
      properties:
        asset: {type: string}
        nodes: {type: array, items: {$ref: '#/components/schemas/GraphNode'}}
        edges: {type: array, items: {$ref: '#/components/schemas/GraphEdge'}}
    GraphNode:
      type: object
      description: An asset, or another producer's dataset. The names of such datasets and of their jobs have a slash.
      properties:
        asset: {type: string}
        state: *state
        cause: {type: string}
        producer: *text
        owner: *text
        consumers: *consumers
        partitions: {type: array, items: {$ref: '#/components/schemas/PartitionStatus'}, description: Empty in a lineage.}
    GraphEdge:
      type: object
      properties:
        from: {type: string}
        to: {type: string}
        producer: {type: string}
    PartitionStatus:
      type: object
      properties:
        asset: {type: string}
        partition: {$ref: '#/components/schemas/PartitionName'}
        state: *state
        cause: {type: string}
        stale: {type: boolean, description: 'Through its inputs, even where another state comes first.'}
        staleBecause: *text
