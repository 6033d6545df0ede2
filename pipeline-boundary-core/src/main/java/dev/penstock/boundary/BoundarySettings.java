package dev.penstock.boundary;

import dev.penstock.runtime.spi.FailureClassifier;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What a boundary was built with, and shares with its bindings to runs. */
record BoundarySettings(
    String name,
    BackOff backOff,
    Duration budget,
    CircuitBreaker threshold,
    List<FailureClassifier> classifiers,
    Optional<MeterRegistry> meterRegistry,
    TimeSource ticker) {}
