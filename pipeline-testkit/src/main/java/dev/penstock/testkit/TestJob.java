package dev.penstock.testkit;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunRequest;
import dev.penstock.testkit.internal.proof.ClockProof;
import dev.penstock.testkit.internal.proof.CrashProof;
import dev.penstock.testkit.internal.proof.LeakProof;
import dev.penstock.testkit.internal.proof.RerunProof;
import dev.penstock.testkit.internal.sandbox.GivenInputs;
import dev.penstock.testkit.internal.sandbox.LaunchSpec;
import dev.penstock.testkit.internal.sandbox.ObservedLaunch;
import dev.penstock.testkit.internal.sandbox.TestSandbox;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A job in a kit, with a request. Methods that shape the request return a changed copy; those named
 * {@code given} change the kit.
 *
 * <p>A proof launches the job several times, each from the state that the kit was in when the proof
 * began, and leaves the kit in that state. It compares outputs, state and whatever else is in the
 * kit's folder and databases, regardless of row order and of outputs' file names. It throws an
 * {@link AssertionError} if the job has the fault, and also if it could not have shown it.
 */
public final class TestJob {
  private final TestSandbox sandbox;
  private final LaunchSpec plan;

  TestJob(TestSandbox sandbox, LaunchSpec plan) {
    this.sandbox = sandbox;
    this.plan = plan;
  }

  /** Covers a day, such as {@code 2026-07-03}. */
  public TestJob on(String date) {
    LocalDate day = LocalDate.parse(date);
    return request(builder -> builder.date(day));
  }

  /** Adds a parameter, as the value's {@code toString}. */
  public TestJob parameter(String name, Object value) {
    return request(builder -> builder.parameter(name, value.toString()));
  }

  /** Sets anything else, such as an interval, a key or a replay. */
  public TestJob request(Consumer<RunRequest.Builder> more) {
    return new TestJob(sandbox, plan.withRequest(more));
  }

  /** Publishes a copy of a file, or of a folder's files, as the whole of an input. */
  public TestJob givenPublished(String asset, Path data) {
    givens().published(asset, Optional.empty(), data);
    return this;
  }

  /** The same for a day or an hour in this job's zone, such as {@code date=2026-07-03}. */
  public TestJob givenPublished(String asset, String partition, Path data) {
    givens().published(asset, Optional.of(Partition.parse(partition)), data);
    return this;
  }

  /** Points an external input at a file or a folder. */
  public TestJob givenExternal(String asset, Path data) {
    return givenExternal(asset, data.toAbsolutePath().toString());
  }

  /** Points an external input at a URI or a table. */
  public TestJob givenExternal(String asset, String location) {
    givens().external(asset, location);
    return this;
  }

  /** Sets a value of an increment's state, as if an earlier run had published it. */
  public TestJob givenState(String name, String value) {
    givens().state(name, value);
    return this;
  }

  /**
   * Launches the job once, on this thread. What the job throws is in the result.
   *
   * @throws PipelineException if the request is refused
   */
  public TestRun run() {
    return new TestRun(ObservedLaunch.of(sandbox, plan, sandbox.scripts()));
  }

  /** Has proofs leave out columns that are meant to differ, such as {@code loaded_at}. */
  public TestJob ignoringColumns(String... columns) {
    return new TestJob(sandbox, plan.withIgnoredColumns(List.of(columns)));
  }

  /** Has proofs call this whenever they restore the kit, to reset the test's own stand-ins. */
  public TestJob beforeEachTrial(Runnable reset) {
    return new TestJob(sandbox, plan.withReset(reset));
  }

  /** Proves that a reprocess changes nothing, and repeats no write that is not an effect. */
  public void proveSafeToRerun() {
    RerunProof.prove(sandbox, plan);
  }

  /** Proves that a Java job writes the same decades later and earlier, and in other zones. */
  public void proveIgnoresClock() {
    ClockProof.prove(sandbox, plan);
  }

  /**
   * Kills the worker before and after each boundary call, and the store's decision. Proves that the
   * next attempt gives the same output, and that no write or effect is repeated or lost. An effect
   * with no probe fails this, since it leaves the run to an operator.
   */
  public void proveSurvivesCrashes() {
    CrashProof.prove(sandbox, plan, false);
  }

  /** The same, with the kit as the operator who settles effects that have no probe. */
  public void proveSurvivesCrashesWithOperator() {
    CrashProof.prove(sandbox, plan, true);
  }

  /**
   * Proves that a value which the job is given reaches no log, store row, lineage event, meter or
   * summary, when all goes well and when each boundary call fails. Nor may it reach outputs and
   * dead letters, unless they are named.
   *
   * @param canary at least 6 characters
   */
  public void proveNoLeak(String canary, MayHold... allowed) {
    List<MayHold> places = List.of(allowed);
    LeakProof.prove(
        sandbox,
        plan,
        canary,
        places.contains(MayHold.OUTPUTS),
        places.contains(MayHold.DEAD_LETTERS));
  }

  private GivenInputs givens() {
    return new GivenInputs(sandbox, plan.spec());
  }
}
