package dev.penstock.runtime.internal.model.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** Names an attempt as OpenLineage knows it. */
public final class LineageRun {
  private LineageRun() {}

  /** The context's attempt, as the parent of whatever it starts. */
  public static LaunchOrigin.ParentRun of(DefaultRunContext context, String namespace) {
    return new LaunchOrigin.ParentRun(
        namespace,
        context.pipelineId(),
        id(context.runId(), context.attempt()).toString(),
        context.origin().parent().map(parent -> parent.root().orElse(parent)));
  }

  /** Backends hold these ids, so how they are made must never change. */
  public static UUID id(String runId, int attempt) {
    return UUID.nameUUIDFromBytes(("penstock\n" + runId + "\n" + attempt).getBytes(UTF_8));
  }
}
