package dev.penstock.testkit;

import dev.penstock.runtime.DeadLetter;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.testkit.internal.rows.LetterDifference;
import dev.penstock.testkit.internal.stream.ObservedStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ListAssert;

/**
 * Assertions on a stream's committed steps. Each failure goes on to say what did happen. If the
 * stream was blocked or has failed, call {@link #isBlockedAt} or {@link #hasFailed} first, since
 * the others then fail. Get one with AssertJ's {@code assertThat(testStreamRun)}.
 */
public final class StreamAssert extends AbstractAssert<StreamAssert, TestStreamRun> {
  private final ObservedStream observed;
  private boolean endingExpected;

  StreamAssert(TestStreamRun actual, ObservedStream observed) {
    super(actual, StreamAssert.class);
    this.observed = observed;
  }

  /** Every step passed the gate, and was committed. */
  public StreamAssert isCommitted() {
    return require(
        actual.result().exitCode() == ExitCode.OK,
        "ended after " + SafeText.count(observed.committedSteps(), "step"));
  }

  /**
   * The gate stopped a step, for exactly these rules. Those before it were committed.
   *
   * @param step counts from 1
   */
  public StreamAssert isBlockedAt(int step, String... ruleIds) {
    require(actual.result().exitCode() == ExitCode.BLOCKED, "was not blocked");
    endingExpected = true;
    Set<String> rules = new TreeSet<>(List.of(ruleIds));
    return require(
        observed.committedSteps() + 1 == step && observed.blockedBy().equals(rules),
        "was blocked at step %s by %s, not at step %s by %s"
            .formatted(observed.committedSteps() + 1, observed.blockedBy(), step, rules));
  }

  /** As {@link RunAssert#hasFailed}. */
  public StreamAssert hasFailed(FailureClass expected, String messagePart) {
    new TestRun(observed.launch()).assertThat().hasFailed(expected, messagePart);
    endingExpected = true;
    return this;
  }

  public StreamAssert hasWatermark(Instant expected) {
    requireKnownEnding();
    return require(
        observed.watermark().equals(Optional.of(expected)),
        "has %s, not %s"
            .formatted(
                observed.watermark().map(time -> "the watermark " + time).orElse("no watermark"),
                expected));
  }

  /**
   * Exactly the records at these positions became dead letters.
   *
   * @param positions each is an input and an offset, such as {@code raw.cases:0} for its first
   *     record. Except on plain Kafka, a row that broke a rule has just the name of its output
   */
  public StreamAssert hasDeadLetters(String... positions) {
    requireKnownEnding();
    var difference = new LetterDifference(List.of(positions), observed.letters());
    return require(difference.isNone(), difference.toString());
  }

  /** For any other assertion on the dead letters. */
  public ListAssert<DeadLetter> deadLetters() {
    requireKnownEnding();
    return Assertions.assertThat(observed.letters())
        .as("dead letters of %s", observed.launch().spec().pipelineId());
  }

  /** The rows that the stream wrote to a topic; for a table, all that it held in the end. */
  public RowsAssert output(String asset) {
    return new RowsAssert(asset, find(observed.rows(), "output", asset));
  }

  /** The keys for which the stream wrote tombstones to a topic, in order. */
  public ListAssert<String> deletedKeys(String asset) {
    return Assertions.assertThat(find(observed.deletedKeys(), "output topic", asset))
        .as("deleted keys of %s", asset);
  }

  private <T> List<T> find(Map<String, List<T>> byAsset, String kind, String asset) {
    requireKnownEnding();
    require(
        byAsset.containsKey(asset),
        "has no " + kind + " " + asset + SpellingHint.hint(asset, byAsset.keySet()));
    return byAsset.getOrDefault(asset, List.of());
  }

  /** A stream that ended early has no rows and no letters, which a test could take for success. */
  private void requireKnownEnding() {
    if (!endingExpected) {
      isCommitted();
    }
  }

  private StreamAssert require(boolean holds, String otherwise) {
    if (!holds) {
      AssertionError failure =
          failure(
              "The stream %s %s%s%s",
              observed.launch().spec().pipelineId(),
              otherwise,
              otherwise.contains("\n") ? "" : ".",
              observed.launch().describeEnding());
      actual.result().cause().ifPresent(failure::addSuppressed);
      throw failure;
    }
    return this;
  }
}
