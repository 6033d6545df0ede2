package dev.penstock.runtime.internal.model.governance;

import java.time.Instant;

/** A pause that is in force. No attempt of the pipeline starts until somebody resumes it. */
public record PipelinePause(String pipelineId, String reason, String pausedBy, Instant pausedAt) {}
