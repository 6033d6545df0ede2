package dev.penstock.kafka.internal.recording;

import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * How far a stream has come in its input.
 *
 * @param times the {@link WatermarkTracker#restorePoint} at that position
 */
public record InputStanding(
    StreamPosition position, Optional<Instant> watermark, Map<String, String> times) {}
