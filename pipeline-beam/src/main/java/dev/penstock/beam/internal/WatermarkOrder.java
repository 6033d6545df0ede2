package dev.penstock.beam.internal;

import dev.penstock.runtime.internal.model.stream.StreamPosition;

/**
 * What the holder of the lease tells the sources. It repeats its last order to show that it is
 * alive.
 *
 * @param watermark what a source takes as its watermark, once it has read up to the position
 * @param halt whether it then stops reading
 */
record WatermarkOrder(long epoch, long watermark, StreamPosition position, boolean halt) {}
