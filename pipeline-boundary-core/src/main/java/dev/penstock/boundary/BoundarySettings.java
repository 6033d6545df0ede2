package dev.penstock.boundary;

import dev.penstock.runtime.spi.FailureClassifier;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The settings that a boundary was built with, which its copies for runs share. */
record BoundarySettings(
    String name,
    BackOff backOff,
    Duration budget,
    CircuitBreaker threshold,
    List<FailureClassifier> classifiers,
    Optional<MeterRegistry> meterRegistry,
    TimeSource ticker) {}
