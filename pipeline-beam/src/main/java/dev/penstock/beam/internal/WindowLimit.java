package dev.penstock.beam.internal;

import java.io.Serializable;
import org.apache.beam.sdk.transforms.windowing.PartitioningWindowFn;
import org.apache.beam.sdk.transforms.windowing.WindowFn;
import org.joda.time.Instant;

/** The windows of a transform with state, which drops a record once its window has closed. */
record WindowLimit(WindowFn<?, ?> windows, long lateness) implements Serializable {
  /** Where a record may be in several windows, the first of them can end with the record itself. */
  boolean mayDrop(Instant time, Instant watermark) {
    Instant end =
        windows instanceof PartitioningWindowFn<?, ?> single
            ? single.assignWindow(time).maxTimestamp()
            : time;
    return watermark.getMillis() - end.getMillis() > lateness;
  }
}
