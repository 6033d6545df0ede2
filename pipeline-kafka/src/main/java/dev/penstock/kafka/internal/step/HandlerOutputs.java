package dev.penstock.kafka.internal.step;

import dev.penstock.kafka.RecordHandler;
import dev.penstock.kafka.StreamOutputs;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a handler writes to. It works only during a handler's call, and on that call's thread. */
final class HandlerOutputs implements StreamOutputs {
  private static final long MAX_RECORD_OUTPUT = 64 << 20;

  private final Map<String, OutputLane> lanes;
  private final Thread owner = Thread.currentThread();
  private OutputLane.@Nullable PendingRecord current;

  /**
   * A fault of the job and not of the record. It ends the stream even if the handler catches it.
   */
  private volatile @Nullable PipelineException misuse;

  HandlerOutputs(Map<String, OutputLane> lanes) {
    this.lanes = lanes;
  }

  /** Calls a handler, and returns what it threw. */
  <T> @Nullable Throwable lend(OutputLane.PendingRecord record, RecordHandler<T> handler, T input) {
    Throwable thrown = null;
    current = record;
    try {
      handler.handle(input, this);
    } catch (Exception | StackOverflowError | AssertionError e) {
      thrown = e;
    } finally {
      current = null;
    }
    PipelineException fault = misuse;
    if (fault != null) {
      throw fault;
    }
    return thrown;
  }

  @Override
  public void write(String asset, Object row) {
    add(asset, row, false);
  }

  @Override
  public void delete(String asset, Object... key) {
    add(asset, key, true);
  }

  private void add(String asset, @Nullable Object what, boolean deletion) {
    OutputLane.PendingRecord record = current;
    OutputLane lane = lanes.get(asset);
    if (record == null || Thread.currentThread() != owner) {
      throw misused(
          PipelineException.invalid(
              "Cannot write to %s from outside a handler's call. Write on the handler's thread, before it returns."
                  .formatted(asset)));
    } else if (lane == null) {
      throw misused(
          PipelineException.invalid(
              "Cannot write to %s: it is not among the stream's outputs, which are %s. Declare it under 'outputs'."
                  .formatted(
                      SafeText.quote(asset), String.join(", ", new TreeSet<>(lanes.keySet())))));
    } else if (record.fault != null) {
      return;
    }
    try {
      lane.add(record, what, deletion);
    } catch (PipelineException e) {
      throw misused(e);
    }
    if (record.bytes > MAX_RECORD_OUTPUT) {
      record.fail("its rows take more than 64 MiB");
    }
  }

  private PipelineException misused(PipelineException fault) {
    misuse = fault;
    return fault;
  }
}
