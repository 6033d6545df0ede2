package dev.penstock.boundary;

import dev.penstock.boundary.BoundaryCall.CallStep;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.spi.FailureClassifier;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A named way out to one other system. It classifies what goes wrong there, and tries again only
 * where that is safe.
 *
 * <p>Every call runs on the caller's thread, and fails with a {@link BoundaryFailure}; an {@link
 * Error} passes through. A call is not started on an interrupted thread or in a stopped run. A
 * boundary is immutable and thread-safe. Keep one for each system, so that its failure threshold
 * sees all calls.
 */
public final class Boundary {
  /** Work that returns nothing. */
  @FunctionalInterface
  public interface Action {
    void run() throws Exception;
  }

  private final BoundaryScope scope;

  private final LineageSubject subject;

  private Boundary(BoundaryScope scope, LineageSubject subject) {
    this.scope = scope;
    this.subject = subject;
  }

  /** A boundary with the defaults that {@link Builder} lists. */
  public static Boundary of(String name) {
    return builder(name).build();
  }

  /** The name becomes a meter tag, so it must not vary with the data or the run. */
  public static Builder builder(String name) {
    return new Builder(NameRules.require("boundary", name));
  }

  public String name() {
    return scope.tuning().name();
  }

  /**
   * This boundary within a run: it obeys the run's timeout, cancel and lease, and knows its secrets
   * and its ledger. The two share one failure threshold.
   */
  public Boundary in(Run run) {
    return new Boundary(new BoundaryScope(scope.tuning(), RunServices.of(run)), subject);
  }

  /**
   * This boundary, with the OpenLineage name of the data that its calls read or write, such as
   * {@code kafka://broker:9092} and {@code orders}. Without one, lineage names the database, server
   * or folder where an adapter knows it, and else the boundary.
   *
   * @throws PipelineException if either part is empty or holds a credential
   */
  public Boundary dataset(String namespace, String name) {
    return new Boundary(
        scope,
        subject.stated(
            new DatasetName(
                NameRules.requireText("namespace", namespace),
                NameRules.requireText("dataset name", name))));
  }

  /** Makes a call that changes nothing. */
  public <T extends @Nullable Object> T read(Callable<T> call) {
    return plain(BoundaryCall.CallKind.READ, progress -> call.call(), null);
  }

  /** Makes a change that is harmless to make twice, so an unknown outcome is tried again too. */
  public <T extends @Nullable Object> T idempotentWrite(Callable<T> call) {
    return plain(BoundaryCall.CallKind.IDEMPOTENT_WRITE, progress -> call.call(), null);
  }

  /** As {@link #idempotentWrite(Callable)}. */
  public void idempotentWrite(Action action) {
    plain(BoundaryCall.CallKind.IDEMPOTENT_WRITE, BoundaryCall.CallStep.of(action), null);
  }

  /**
   * Makes one change that must not be made twice. It is tried again only after a failure that shows
   * that it was not made, and waits while the run's lease is in doubt.
   */
  public <T extends @Nullable Object> T write(Callable<T> call) {
    return plain(BoundaryCall.CallKind.WRITE, progress -> call.call(), null);
  }

  /** As {@link #write(Callable)}. */
  public void write(Action action) {
    plain(BoundaryCall.CallKind.WRITE, BoundaryCall.CallStep.of(action), null);
  }

  /**
   * As {@link #write(Callable)}, with a way to settle an unknown outcome.
   *
   * @param probe gives the write's result if it has landed, or empty to have it tried again. It is
   *     asked after a back-off, and again if a later try meets bad data or a conflict, which may be
   *     the first try landing late.
   */
  public <T> T write(Callable<T> call, Callable<Optional<T>> probe) {
    return plain(BoundaryCall.CallKind.WRITE, progress -> call.call(), progress -> probe.call());
  }

  /**
   * Makes a {@link #write(Action) write} at most once over all attempts and retries of a run. If an
   * earlier attempt left its outcome unknown, this fails until an operator settles it.
   *
   * @param name unique within the run, and the same on every attempt
   * @return false if it had landed before, and was skipped
   * @throws PipelineException if this boundary is not {@link #in} a run
   */
  public boolean effect(String name, Action action) {
    touch(BoundaryCall.CallKind.WRITE);
    return new EffectCall(scope, name, action, null).carryOut();
  }

  /**
   * As {@link #effect(String, Action)}, with a probe that says whether the effect has landed, in
   * place of an operator.
   */
  public boolean effect(String name, Action action, Callable<Boolean> probe) {
    touch(BoundaryCall.CallKind.WRITE);
    return new EffectCall(scope, name, action, probe).carryOut();
  }

  /** An executor whose tasks log with this boundary's name and its run's ids in the MDC. */
  public Executor wrap(Executor executor) {
    return task ->
        executor.execute(
            () -> {
              try (BoundaryLogIds.MdcScope ids = scope.logIds().enter()) {
                task.run();
              }
            });
  }

  <T extends @Nullable Object> T call(
      BoundaryCall.CallKind kind,
      BoundaryCall.CallStep<T> step,
      @Nullable CallStep<Optional<T>> probe) {
    return new BoundaryCall<>(scope, kind, step, probe).make();
  }

  BoundaryScope scope() {
    return scope;
  }

  Boundary unrecorded() {
    return new Boundary(scope, subject.unrecorded());
  }

  /**
   * Records for lineage which dataset a call reads or writes. The name is computed only in a run.
   */
  void touch(BoundaryCall.CallKind kind, Supplier<DatasetName> found) {
    scope.run().ifPresent(run -> subject.note(run, kind, found.get()));
  }

  private void touch(BoundaryCall.CallKind kind) {
    scope.run().ifPresent(run -> subject.note(run, kind));
  }

  private <T extends @Nullable Object> T plain(
      BoundaryCall.CallKind kind,
      BoundaryCall.CallStep<T> step,
      @Nullable CallStep<Optional<T>> probe) {
    touch(kind);
    return call(kind, step, probe);
  }

  /** Not thread-safe. A value that is out of range throws a {@link PipelineException}. */
  public static final class Builder {
    static final Duration LONGEST = Duration.ofDays(365);

    private final String name;
    private final List<FailureClassifier> classifiers = new ArrayList<>();
    private int maxTries = 4;
    private Duration firstDelay = Duration.ofMillis(500);
    private Duration longestDelay = Duration.ofSeconds(30);
    private Duration budget = Duration.ofMinutes(5);
    private int failedCalls = 5;
    private Duration rest = Duration.ofSeconds(30);
    private Optional<MeterRegistry> meterRegistry = Optional.empty();
    private TimeSource ticker = TimeSource.SYSTEM;

    private Builder(String name) {
      this.name = name;
    }

    /** The most tries of one call, the first included; by default 4. */
    public Builder maxTries(int maxTries) {
      this.maxTries = positive("maxTries", maxTries);
      return this;
    }

    /**
     * The delay doubles from the first to the longest, by default from 500 ms to 30 s. Each pause
     * is a random time between half of the delay and all of it.
     */
    public Builder backOff(Duration first, Duration longest) {
      if (inRange("backOff", first).compareTo(inRange("backOff", longest)) > 0) {
        throw refused("backOff", "the first delay must not exceed the longest");
      }
      this.firstDelay = first;
      this.longestDelay = longest;
      return this;
    }

    /**
     * How long a call may take, with its pauses; by default 5 minutes. A try that is then under way
     * is interrupted, and counts as lost contact. Each try of a {@code write} or an {@code effect},
     * and each probe, has the whole budget from its own start. No try starts past the run's
     * timeout.
     */
    public Builder budget(Duration budget) {
      this.budget = inRange("budget", budget);
      return this;
    }

    /**
     * After this many calls in a row have failed as transient, throttled or unknown, further calls
     * fail at once, but for one after each rest. By default 5 calls and 30 s.
     */
    public Builder failureThreshold(int failedCalls, Duration rest) {
      this.failedCalls = positive("failureThreshold", failedCalls);
      this.rest = inRange("failureThreshold", rest);
      return this;
    }

    /** Adds a classifier, which is asked before those on the classpath. */
    public Builder classifier(FailureClassifier classifier) {
      classifiers.add(classifier);
      return this;
    }

    /** By default the run's registry, and outside a run Micrometer's global one. */
    public Builder meterRegistry(MeterRegistry meterRegistry) {
      this.meterRegistry = Optional.of(meterRegistry);
      return this;
    }

    Builder ticker(TimeSource ticker) {
      this.ticker = ticker;
      return this;
    }

    public Boundary build() {
      BoundarySettings tuning =
          new BoundarySettings(
              name,
              new BackOff(name, maxTries, firstDelay, longestDelay),
              budget,
              new CircuitBreaker(failedCalls, rest),
              List.copyOf(classifiers),
              meterRegistry,
              ticker);
      return new Boundary(new BoundaryScope(tuning, null), LineageSubject.unstated(name));
    }

    private int positive(String setting, int value) {
      if (value < 1) {
        throw refused(setting, "the number must be at least 1");
      }
      return value;
    }

    private Duration inRange(String setting, Duration value) {
      if (value.compareTo(Duration.ofMillis(1)) < 0 || value.compareTo(LONGEST) > 0) {
        throw refused(setting, "the time must be from 1 ms to 365 days");
      }
      return value;
    }

    private PipelineException refused(String setting, String cause) {
      return PipelineException.invalid(
          "Cannot set %s of the boundary %s: %s.".formatted(setting, name, cause));
    }
  }
}
