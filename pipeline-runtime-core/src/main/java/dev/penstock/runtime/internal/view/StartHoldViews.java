package dev.penstock.runtime.internal.view;

import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.governance.PipelinePause;
import dev.penstock.runtime.internal.protocol.PauseStore;
import dev.penstock.runtime.internal.protocol.PoolStore;

/** The public JSON of pauses and pools, as in {@link RunViews}. */
public final class StartHoldViews {
  private StartHoldViews() {}

  public static JsonObject pause(PipelinePause pause) {
    return new JsonObject()
        .with("pipelineId", pause.pipelineId())
        .with("reason", pause.reason())
        .with("pausedBy", pause.pausedBy())
        .with("pausedAt", pause.pausedAt());
  }

  public static JsonObject paused(PauseStore.PauseReply reply) {
    return new JsonObject().with("pause", pause(reply.pause())).with("running", reply.running());
  }

  public static JsonObject resumed(String pipelineId, PauseStore.ResumeReply reply) {
    return new JsonObject()
        .with("pipelineId", pipelineId)
        .with("wasPaused", reply.wasPaused())
        .with("missedFirings", reply.missed())
        .with("firingsToRun", reply.toRun());
  }

  public static JsonObject pool(PoolStore.PoolStatus pool) {
    return new JsonObject()
        .with("name", pool.name())
        .with("size", pool.size())
        .with("used", pool.used())
        .with("waiting", pool.waiting())
        .with("holders", pool.holders().stream().map(StartHoldViews::run).toList())
        .with("waiters", pool.waiters().stream().map(StartHoldViews::run).toList());
  }

  private static JsonObject run(PoolStore.PooledRun run) {
    return new JsonObject()
        .with("runId", run.runId())
        .with("pipelineId", run.pipelineId())
        .with("since", run.since());
  }
}
