package dev.penstock.runtime.internal.model.stream;

import java.util.Map;

/**
 * Names the last step that a sink has committed. It is written in the same transaction as that
 * step's rows, so after a crash it tells whether the step happened.
 *
 * @param written where the step's rows are in each output that is a topic, by asset
 */
public record StepMarker(
    String storeId,
    long step,
    String version,
    StreamPosition position,
    Map<String, OffsetRanges> written) {}
