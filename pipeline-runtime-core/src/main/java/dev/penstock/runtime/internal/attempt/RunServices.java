package dev.penstock.runtime.internal.attempt;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.dataset.DatasetAccess;
import dev.penstock.runtime.internal.model.quality.TextFileFormat;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.publish.OutputServices;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.stream.StreamSession;
import dev.penstock.runtime.internal.text.SecretRedactor;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What Penstock's other jars need of a running attempt, beyond what a job sees. Thread-safe. */
public interface RunServices extends Run {
  /** Casts a run that Penstock handed out, and refuses any other. */
  static RunServices of(Run run) {
    if (run instanceof RunServices services) {
      return services;
    }
    throw PipelineException.invalid(
        "Cannot use %s as a run: pass the one that the job was given."
            .formatted(run.getClass().getName()));
  }

  /** The time until the attempt's timeout, if it has one. It is never negative. */
  Optional<Duration> timeLeft();

  /**
   * Whether there has been a cancel, a timeout, SIGTERM or a lost lease, or the attempt is over.
   */
  boolean isStopped();

  /** Sleeps on any thread, and returns false as soon as {@link #isStopped()}. */
  boolean sleep(Duration time) throws InterruptedException;

  /** A redactor that knows the secrets which this run has resolved so far. */
  SecretRedactor redactor();

  Classification classification();

  MeterRegistry meterRegistry();

  /** Counts CPU time that was used for the attempt on other machines. */
  void addRemoteCpu(Duration time);

  RunEffects ledger();

  @Override
  OutputServices output(String asset);

  PipelineSpec spec();

  /**
   * The attempt's stream.
   *
   * @throws PipelineException if the definition is not a stream's
   */
  StreamSession stream();

  /** The OpenLineage namespace of the run's job. */
  String namespace();

  /** Where a sink keeps an asset; empty if none has published it. */
  Optional<AssetLayout> layoutOf(String asset);

  /** The locations that an asset's job has reported for more than one partition. */
  List<String> sharedLocations(String asset);

  /** See {@link PublicationStore#readings}. */
  Map<String, TextFileFormat> readings(List<PinnedInput> pins);

  /** See {@link PublicationStore#columnSources}. */
  PublicationStore.ColumnSources columnSources(String asset);

  /**
   * Returns the attempt's resource for a key, which is made on first use. It is closed on the job's
   * thread, once the job has ended and its outputs are checked.
   */
  <T extends AttemptResource> T companion(Object key, Class<T> type, Supplier<T> first);

  /** A resource that stays open until the attempt's outputs are checked. */
  interface AttemptResource {
    /** Releases the resource. It must not throw. */
    void close();
  }

  /** Notes data that the job has read or written, for lineage. It is cheap to repeat. */
  void touched(DatasetAccess touch);

  /** The testkit's harness, or null outside the testkit. */
  @Nullable TestHarness harness();

  /**
   * The database that a name stands for on this worker.
   *
   * @throws PipelineException if the name is not set up
   */
  DataSource connection(String name);

  /** The connections of this worker, for those that are not databases. */
  NamedConnections connections();
}
