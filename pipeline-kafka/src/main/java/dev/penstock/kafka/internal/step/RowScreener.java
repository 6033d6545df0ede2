package dev.penstock.kafka.internal.step;

import static java.util.Objects.requireNonNull;

import dev.penstock.kafka.internal.sink.EncodedRow;
import dev.penstock.kafka.internal.sink.OutputEncoder;
import dev.penstock.quality.internal.stream.PackedTallies;
import dev.penstock.quality.internal.stream.StreamRules;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Encodes, screens and tallies the rows of one output, for an engine whose rows cannot be traced to
 * input records. It is quickest with many rows at a time, and is for one thread.
 *
 * @param <C> what the engine needs beside each row, to send it on or to set it aside
 */
public final class RowScreener<C> {
  private final StreamRules rules;
  private final OutputLane lane;
  private final List<WaitingRow<C>> waiting = new ArrayList<>();
  private long bytes;

  private static final class WaitingRow<C> extends OutputLane.PendingRows {
    private final C context;

    private WaitingRow(C context) {
      this.context = context;
    }
  }

  public RowScreener(PipelineSpec stream, String asset, OutputEncoder encoder) {
    rules = requireNonNull(StreamRules.of(stream).get(asset));
    OutputSpec output =
        stream.outputs().stream().filter(it -> it.asset().equals(asset)).findFirst().orElseThrow();
    lane = new OutputLane(output, rules, encoder, stream.policies().reportOnly());
  }

  /** Takes a record, a bean or a map. */
  public void write(C context, @Nullable Object row) {
    add(context, row, false);
  }

  /** Takes the deletion of a key, to which the rules on values do not apply. */
  public void delete(C context, @Nullable Object key) {
    add(context, new Object[] {key}, true);
  }

  /** Whether enough rows wait to be worth a {@link #screen}. */
  public boolean isFull() {
    return waiting.size() >= 1_024 || bytes >= 4 << 20;
  }

  /**
   * Hands over each waiting row, in their order.
   *
   * @param failed is given the reason, which holds no cell
   */
  public void screen(BiConsumer<C, EncodedRow> passed, BiConsumer<C, String> failed)
      throws InterruptedException {
    if (waiting.isEmpty()) {
      return;
    }
    lane.screen();
    lane.tally();
    for (WaitingRow<C> row : waiting) {
      if (row.fault == null) {
        passed.accept(row.context, row.rows.get(0));
      } else {
        failed.accept(row.context, row.fault);
      }
    }
    waiting.clear();
    bytes = 0;
  }

  /** Returns the tallies of the rows that have passed since the last call. */
  public PackedTallies finish() throws InterruptedException {
    return PackedTallies.of(rules, lane.finish());
  }

  private void add(C context, @Nullable Object what, boolean deletion) {
    WaitingRow<C> row = new WaitingRow<>(context);
    lane.add(row, what, deletion);
    waiting.add(row);
    bytes += row.bytes;
  }
}
