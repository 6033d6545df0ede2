package dev.penstock.beam.internal;

import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.time.Duration;

/**
 * Where the sources of one launch begin.
 *
 * @param firstOrder the offset of the launch's first order in the topic of progress
 * @param lease how long a source reads without hearing from the holder
 */
record SourceLaunch(
    long epoch, StreamPosition start, String progressTopic, long firstOrder, Duration lease) {}
