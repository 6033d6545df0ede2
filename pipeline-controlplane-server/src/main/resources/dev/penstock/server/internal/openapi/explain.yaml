paths:
  /api/v1/assets/{id}/explain:
    get:
      operationId: explainAsset
      tags: [assets]
      summary: Why a partition says what it says, all the way upstream
      description: Without a partition, the latest is explained.
      x-permission: READ
      parameters:
        - $ref: '#/components/parameters/asset'
        - $ref: '#/components/parameters/partition'
        - name: asOf
          in: query
          description: As it stood at that day or time, which is in UTC unless it has an offset.
          schema: {type: string}
      responses:
        '200':
          description: The explanation.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Explanation'}
        '404': {$ref: '#/components/responses/404'}
components:
  schemas:
    Explanation:
      type: object
      properties:
        asset: {type: string}
        partition: &partition {$ref: '#/components/schemas/PartitionName'}
        asOf: &time {type: [string, 'null'], format: date-time}
        version: {anyOf: [{$ref: '#/components/schemas/ExplainedVersion'}, {type: 'null'}]}
        pruned: {type: boolean, description: Whether readers may have had a version whose record is gone.}
        withheld: &asides {type: array, items: {$ref: '#/components/schemas/OtherVersion'}}
        upstream: {type: array, items: {$ref: '#/components/schemas/ExplainedVersion'}}
        inputs: {type: array, items: {$ref: '#/components/schemas/ExplainedInput'}}
        streams: {type: array, items: {$ref: '#/components/schemas/ExplainedStream'}}
    OtherVersion:
      type: object
      description: A version that was replaced or withheld.
      properties: &facts
        asset: {type: string}
        partition: *partition
        version: {type: string}
        publication: {$ref: '#/components/schemas/Publication'}
        storageRef: {type: string}
        fenced: {type: boolean}
        recordCount: {type: [integer, 'null'], format: int64}
        adoptedFrom: &text {type: [string, 'null']}
        supersedes: *text
        createdAt: {type: string, format: date-time}
        publishedAt: *time
        replacedAt: *time
        deleted: &deleted {type: boolean, description: Whether retention has deleted the data.}
        deletedAt: &deletedAt {<<: *time, description: 'When that was, if a time is on record.'}
        invalidation: {anyOf: [{$ref: '#/components/schemas/Notice'}, {type: 'null'}]}
        quality: {$ref: '#/components/schemas/QualityStatus'}
        contractDigest: *text
        checks: {type: array, items: {$ref: '#/components/schemas/Check'}}
        approvals: {type: array, items: {$ref: '#/components/schemas/Approval'}}
        run: {anyOf: [{$ref: '#/components/schemas/OtherRun'}, {type: 'null'}]}
    ExplainedVersion:
      type: object
      properties:
        <<: *facts
        run: {anyOf: [{$ref: '#/components/schemas/ExplainedRun'}, {type: 'null'}]}
        superseded: *asides
        prunedPredecessor: {<<: *text, description: 'The version at which that chain ends, if its record is gone.'}
        withheld: *asides
    OtherRun:
      type: object
      properties: &run
        runId: {type: string}
        pipelineId: {type: string}
        pipelineVersion: *text
        definitionDigest: {type: string}
        reason: {$ref: '#/components/schemas/Reason'}
        why: *text
        requestedBy: {type: string}
        dataIntervalStart: *time
        dataIntervalEnd: *time
        parameters: {$ref: '#/components/schemas/Parameters'}
        parentRunId: *text
        parentPruned: {type: boolean}
        backfillId: *text
        worker: *text
        gitSha: *text
        imageDigest: *text
    ExplainedRun:
      type: object
      properties:
        <<: *run
        policyVersion: {type: integer}
        decisions: {$ref: '#/components/schemas/Decisions'}
    ExplainedInput:
      type: object
      properties:
        asset: {type: string}
        partition: *partition
        version: *text
        storageRef: *text
        deleted: *deleted
        deletedAt: *deletedAt
        kind: {$ref: '#/components/schemas/ExplanationKind'}
        readBy: {type: string, description: The run's id.}
    ExplainedStream:
      type: object
      description: The steps of a stream that hold the rows which one run has read.
      properties:
        asset: {type: string}
        readBy: {<<: *text, description: "The run's id, or null if the streamed asset itself is explained."}
        pin: {anyOf: [{$ref: '#/components/schemas/PinnedEvents'}, {type: 'null'}]}
        lateAt: {<<: *time, description: When a further row was confirmed in the pinned interval.}
        steps: {type: array, items: {$ref: '#/components/schemas/ExplainedSteps'}}
    ExplainedSteps:
      type: object
      properties:
        run: {$ref: '#/components/schemas/OtherRun'}
        kind: {type: string, enum: [ROUTINE, WAIVED, RESET]}
        firstStep: &count {type: integer, format: int64}
        lastStep: *count
        inputOffsets: {type: array, items: {$ref: '#/components/schemas/ExplainedOffsets'}}
        watermark: *time
        rows: *count
        deadLetters: *count
        approval: {anyOf: [{$ref: '#/components/schemas/Approval'}, {type: 'null'}]}
    ExplainedOffsets:
      type: object
      properties:
        topic: {type: string}
        partition: {type: integer}
        from: {type: [integer, 'null'], format: int64, description: Null at the start of the partition.}
        to: *count
    PinnedEvents:
      type: object
      description: What a batch run has pinned of a streamed asset.
      properties:
        eventsFrom: *time
        eventsUntil: *time
        eventTime: {<<: *text, description: The column that holds the time of an event.}
        watermark: *time
        firstStep: *count
        step: *count
        topicId: *text
        ranges: {type: array, items: {$ref: '#/components/schemas/PinnedOffsets'}}
    PinnedOffsets:
      type: object
      description: The offsets of one partition, without the last.
      properties:
        partition: {type: integer}
        from: *count
        to: *count
