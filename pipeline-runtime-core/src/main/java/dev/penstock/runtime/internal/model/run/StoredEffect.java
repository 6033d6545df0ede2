package dev.penstock.runtime.internal.model.run;

import dev.penstock.runtime.store.Effect;
import java.time.Instant;

public record StoredEffect(
    String name, String runId, String pipelineId, State state, Instant startedAt)
    implements Effect {}
