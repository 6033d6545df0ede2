package dev.penstock.flink.internal.gate;

import dev.penstock.flink.internal.plan.GateMessage;
import dev.penstock.quality.internal.stream.PackedTallies;
import dev.penstock.quality.internal.stream.WindowGate;
import dev.penstock.runtime.internal.model.stream.FlinkCheckpoint;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Adds up what has reached the gate since its last checkpoint. */
final class GatheredStep {
  private final Map<String, PackedTallies> tallies = new HashMap<>();
  private final Set<String> written = new HashSet<>();
  private long read;
  private long letters;
  private long slowest = Long.MAX_VALUE;

  void addRead(long records) {
    read += records;
  }

  void addLetter() {
    letters++;
  }

  void add(GateMessage.OutputReport report) {
    read += report.read();
    tallies.merge(report.asset(), report.tallies(), PackedTallies::plus);
    slowest = Math.min(slowest, report.watermark());
    if (report.sent() > 0) {
      written.add(report.asset());
    }
  }

  /** The outputs that get rows or deletions. */
  Set<String> written() {
    return written;
  }

  boolean isEmpty() {
    return written.isEmpty() && read == 0 && letters == 0;
  }

  /**
   * The stream's watermark after this step: the job's, as far as it has come through the job to
   * every screen. Flink's watermark is the last time that is complete, and ours the first that is
   * not.
   */
  Optional<Instant> watermark(StreamState state, Optional<Instant> job) {
    Optional<Instant> reached =
        job.filter(any -> slowest != Long.MIN_VALUE)
            .map(time -> Instant.ofEpochMilli(Math.min(time.toEpochMilli() - 1, slowest) + 1));
    return Stream.concat(
            reached.stream(), state.latest().flatMap(StepSubmission::watermark).stream())
        .max(Instant::compareTo);
  }

  /** Judges it as the step that follows the state's latest. */
  StepSubmission submission(
      StreamState state,
      WindowGate gate,
      StreamPosition position,
      Optional<Instant> watermark,
      FlinkCheckpoint taken) {
    Map<String, WindowGate.MeasuredOutput> measured = new HashMap<>();
    tallies.forEach((asset, packed) -> measured.put(asset, packed.unpack(gate.rules(asset))));
    WindowGate.JudgedStep judged = gate.judge(state, Instant.now(), read, letters, measured);
    return new StepSubmission(
        state.nextStep(),
        UniqueIds.next(),
        false,
        position,
        watermark,
        read,
        letters,
        judged.outputs(),
        taken.restorePoint(),
        judged.window());
  }
}
