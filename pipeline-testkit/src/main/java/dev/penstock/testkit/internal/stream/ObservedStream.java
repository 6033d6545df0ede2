package dev.penstock.testkit.internal.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.DeadLetter;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Publication;
import dev.penstock.testkit.internal.sandbox.ObservedLaunch;
import dev.penstock.testkit.internal.sandbox.TestSandbox;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a stream made of the steps that a test gave it.
 *
 * @param committedSteps how many of them were committed
 * @param blockedBy the ids of the rules that blocked the next one
 * @param rows of each output, by asset
 * @param deletedKeys the tombstones of each output that is a topic, by asset
 */
public record ObservedStream(
    ObservedLaunch launch,
    int committedSteps,
    Set<String> blockedBy,
    Optional<Instant> watermark,
    Map<String, List<Map<String, String>>> rows,
    Map<String, List<String>> deletedKeys,
    List<DeadLetter> letters) {
  private static final int MAX_HISTORY = 1_000;

  /**
   * The letter of an output's row comes from no one record, so its position is just that output.
   */
  static DeadLetter letter(DeadLetterRecord letter) {
    return new ObservedLaunch.RejectedRecord(
        letter.asset() + (letter.origin().topic().isEmpty() ? "" : ":" + letter.origin().offset()),
        letter.reason() + (letter.detail().isEmpty() ? "" : ": " + letter.detail()),
        letter.value() == null ? "" : new String(letter.value(), UTF_8));
  }

  /** The ids of the rules that have blocked a step of a stream. */
  static Set<String> blockingRules(TestSandbox sandbox, PipelineSpec spec) {
    Set<String> blockedBy = new TreeSet<>();
    for (StepRecord step :
        RuntimeStore.of(sandbox.store())
            .streams()
            .history(spec.pipelineId(), Optional.empty(), MAX_HISTORY)) {
      if (step.version().publication() == Publication.BLOCKED) {
        step.version().checks().stream()
            .filter(
                check ->
                    check.outcome() != CheckOutcome.PASSED && check.severity() == Severity.ERROR)
            .forEach(check -> blockedBy.add(check.id()));
      }
    }
    return blockedBy;
  }
}
