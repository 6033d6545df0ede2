package dev.penstock.examples.stream;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A row of {@code weather.observations}. The wind is in miles an hour. */
public record Observation(
    String station, Instant time, @Nullable Double celsius, @Nullable Double wind) {}
