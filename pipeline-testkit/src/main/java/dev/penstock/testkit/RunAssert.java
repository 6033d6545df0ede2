package dev.penstock.testkit;

import static java.util.stream.Collectors.toCollection;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.DeadLetter;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.internal.rows.LetterDifference;
import dev.penstock.testkit.internal.sandbox.ObservedLaunch;
import dev.penstock.testkit.internal.sandbox.PublishedRowReader;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Tags;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ListAssert;

/**
 * Assertions on a launch. Each failure goes on to say what did happen. Get one with AssertJ's
 * {@code assertThat(testRun)}.
 */
public final class RunAssert extends AbstractAssert<RunAssert, TestRun> {
  private final ObservedLaunch launched;
  private final RunRecord run;

  RunAssert(TestRun actual) {
    super(actual, RunAssert.class);
    launched = actual.launched();
    run = launched.run();
  }

  public RunAssert hasExitCode(ExitCode expected) {
    return same("the exit code", expected, launched.result().exitCode());
  }

  /** The job succeeded, its output was published, and any delivery was made. */
  public RunAssert isPublished() {
    return require(run.publication() == Publication.PUBLISHED, "did not publish")
        .hasExitCode(ExitCode.OK);
  }

  /** The job succeeded, and the gate held its output back. */
  public RunAssert isBlocked() {
    return require(run.publication() == Publication.BLOCKED, "was not blocked");
  }

  /** The attempt failed with this class, and its stored message has that in it. */
  public RunAssert hasFailed(FailureClass expected, String messagePart) {
    return require(
        run.failure()
            .filter(it -> it.failureClass() == expected && it.message().contains(messagePart))
            .isPresent(),
        "did not fail as %s with '%s' in its message".formatted(expected, messagePart));
  }

  public RunAssert hasQuality(QualityStatus expected) {
    return same("the quality", expected, run.quality());
  }

  /** These checks, of any severity, are exactly those that did not pass. */
  public RunAssert hasFailedChecks(String... ids) {
    return same(
        "the failed checks",
        new TreeSet<>(List.of(ids)),
        checks()
            .filter(check -> check.outcome() != CheckOutcome.PASSED)
            .map(CheckResult::id)
            .collect(toCollection(TreeSet::new)));
  }

  /** A check observed this figure, in some output, whether or not it passed. */
  public RunAssert hasObserved(String checkId, Number expected) {
    List<String> ids = checks().map(CheckResult::id).distinct().toList();
    require(ids.contains(checkId), "has no check " + checkId + SpellingHint.hint(checkId, ids));
    List<BigDecimal> observed =
        checks()
            .filter(check -> check.id().equals(checkId))
            .flatMap(check -> check.observed().stream())
            .toList();
    return require(
        observed.stream().anyMatch(it -> it.compareTo(new BigDecimal(expected.toString())) == 0),
        "observed %s for %s, not %s".formatted(observed, checkId, expected));
  }

  /** The run pinned exactly these partitions of an input, oldest first. */
  public RunAssert hasRead(String asset, String... partitions) {
    List<InputAsset> pins =
        run.context().inputAssets().stream().filter(pin -> pin.asset().equals(asset)).toList();
    return require(!pins.isEmpty(), "read nothing of " + asset)
        .same(
            "the partitions of " + asset,
            List.of(partitions),
            pins.stream().flatMap(pin -> pin.partition().stream()).map(String::valueOf).toList());
  }

  /** The run submitted this value for its pipeline's state. */
  public RunAssert hasState(String name, String value) {
    return require(
        value.equals(run.state().get(name)),
        "has the state %s, without %s=%s".formatted(run.state(), name, value));
  }

  /** A figure such as {@code records.read}, or one of the job's own. */
  public RunAssert hasProgress(String name, long value) {
    return require(
        Objects.equals(value, run.progress().get(name)),
        "has the progress %s, without %s=%s".formatted(run.progress(), name, value));
  }

  /**
   * The meters of that name add up to this: a counter's or a summary's total, a timer's count, or a
   * gauge's value.
   *
   * @param tags keys and values in turn, which narrow the meters down
   */
  public RunAssert hasMeter(String name, double expected, String... tags) {
    Collection<Meter> found = launched.meters().find(name).tags(tags).meters();
    List<String> all =
        launched.meters().getMeters().stream()
            .map(meter -> meter.getId().getName() + meter.getId().getTags() + " " + figure(meter))
            .sorted()
            .toList();
    return require(
        !found.isEmpty() && found.stream().mapToDouble(RunAssert::figure).sum() == expected,
        "does not have %s%s at %s. Its meters are:\n  %s"
            .formatted(name, Tags.of(tags), expected, String.join("\n  ", all)));
  }

  /** Exactly the records at these positions were rejected, in any order. */
  public RunAssert hasDeadLetters(String... positions) {
    var difference = new LetterDifference(List.of(positions), launched.deadLetters());
    return require(difference.isNone(), difference.toString());
  }

  /** For any other assertion on what the run rejected. */
  public ListAssert<DeadLetter> deadLetters() {
    return Assertions.assertThat(launched.deadLetters()).as("dead letters of run %s", run.runId());
  }

  /** What a backend would have been sent for this attempt. */
  public LineageAssert lineage() {
    return new LineageAssert(launched);
  }

  /** The job's command, or {@code after_publish}, wrote this to either stream. */
  public RunAssert hasPrinted(String text) {
    return require(launched.printed().contains(text), "did not print '" + text + "'");
  }

  /** The rows that the run published in all its partitions; for a table, all that it holds now. */
  public RowsAssert output(String asset) {
    List<String> declared = launched.spec().outputs().stream().map(OutputSpec::asset).toList();
    require(
        declared.contains(asset), "has no output " + asset + SpellingHint.hint(asset, declared));
    require(run.publication() == Publication.PUBLISHED, "did not publish " + asset);
    List<Materialization> versions =
        run.outputs().stream().filter(version -> version.asset().equals(asset)).toList();
    OutputSpec output = launched.spec().output(asset).orElseThrow();
    return new RowsAssert(asset, PublishedRowReader.of(launched.sandbox(), output, versions));
  }

  private Stream<CheckResult> checks() {
    return run.outputs().stream().flatMap(version -> version.checks().stream());
  }

  private static double figure(Meter meter) {
    return meter instanceof DistributionSummary summary
        ? summary.totalAmount()
        : meter.measure().iterator().next().getValue();
  }

  private RunAssert same(String what, Object expected, Object found) {
    return require(expected.equals(found), "has %s %s, not %s".formatted(what, found, expected));
  }

  private RunAssert require(boolean holds, String otherwise) {
    if (!holds) {
      String stop = otherwise.contains("\n") ? "" : ".";
      AssertionError failure =
          failure(
              "%s",
              "The run of "
                  + run.context().pipelineId()
                  + " "
                  + otherwise
                  + stop
                  + launched.describeEnding());
      launched.result().cause().ifPresent(failure::addSuppressed);
      throw failure;
    }
    return this;
  }
}
