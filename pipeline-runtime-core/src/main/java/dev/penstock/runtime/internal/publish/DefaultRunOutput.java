package dev.penstock.runtime.internal.publish;

import static java.util.stream.Collectors.toCollection;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.internal.failure.FailureAnalysis;
import dev.penstock.runtime.internal.model.asset.FileTotals;
import dev.penstock.runtime.internal.model.quality.SchemaField;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.sink.InstalledSinks;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.worker.ClaimedAttempt;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import dev.penstock.runtime.spi.quality.OutputCheck;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.StagingKind;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The {@link RunOutput} that a job is handed. */
public final class DefaultRunOutput implements OutputServices {
  /** What has to be done once at an output's location before anything is staged there. */
  interface BeforeStaging {
    void run() throws IOException;
  }

  private static final int MAX_FILES_GLANCED = 2_000;

  private final ClaimedAttempt claim;
  private final BeforeStaging beforeStaging;
  private final OutputSpec spec;
  private final AssetLayout layout;
  private final WorkerPlugins plugins;
  private final SortedSet<AssetSlot> slots;
  private final Map<AssetSlot, GateSubmission.SubmittedVersion> reported = new TreeMap<>();
  private final EmittedResults emitted;
  private final EffectGuard effectGuard;
  private final AtomicInteger unfinishedWrites = new AtomicInteger();
  private final Set<List<String>> namedColumns = new HashSet<>();
  private @Nullable String staging;
  private Optional<String> deletions = Optional.empty();
  private List<SchemaField> fields = List.of();
  private @Nullable OutputCheck engine;

  DefaultRunOutput(
      ClaimedAttempt claim,
      AssetLayout layout,
      WorkerPlugins plugins,
      BeforeStaging beforeStaging) {
    this.beforeStaging = beforeStaging;
    this.claim = claim;
    this.layout = layout;
    this.plugins = plugins;
    emitted = new EmittedResults(claim);
    spec = claim.spec().output(layout.asset()).orElseThrow();
    slots =
        claim.context().slots().stream()
            .filter(slot -> slot.asset().equals(layout.asset()))
            .collect(toCollection(TreeSet::new));
    effectGuard = new EffectGuard(layout.asset(), this::glance);
  }

  @Override
  public OutputSpec spec() {
    return spec;
  }

  @Override
  public AssetLayout layout() {
    return layout;
  }

  List<AssetSlot> slots() {
    return List.copyOf(slots);
  }

  synchronized boolean isStaged() {
    return staging != null;
  }

  synchronized List<GateSubmission.SubmittedVersion> reported() {
    return List.copyOf(reported.values());
  }

  @Override
  public List<Partition> partitions() {
    return slots.stream().flatMap(slot -> slot.partition().stream()).toList();
  }

  @Override
  public String version() {
    return claim.attemptId();
  }

  @Override
  public void write(Runnable steps) {
    effectGuard.admit();
    unfinishedWrites.incrementAndGet();
    steps.run();
    unfinishedWrites.decrementAndGet();
  }

  @Override
  public synchronized void describe(List<SchemaField> columns, OutputCheck own) {
    fields = List.copyOf(columns);
    engine = own;
  }

  synchronized List<SchemaField> fields() {
    return fields;
  }

  synchronized Optional<OutputCheck> engine() {
    return Optional.ofNullable(engine);
  }

  boolean hasUnfinishedWrite() {
    return unfinishedWrites.get() > 0;
  }

  @Override
  public synchronized String stage() {
    effectGuard.admit();
    if (!reported.isEmpty()) {
      throw stagedAndReported();
    }
    try {
      if (staging == null) {
        beforeStaging.run();
        staging = plugins.sink(layout).stage(layout, claim.attemptId());
      }
      return staging;
    } catch (IOException e) {
      throw cannot("stage", e);
    }
  }

  @Override
  public EffectGuard effectGuard() {
    return effectGuard;
  }

  @Override
  public synchronized OptionalLong glance() {
    if (staging == null) {
      return OptionalLong.of(0);
    }
    try {
      return layout.staging() == StagingKind.LOCAL_FOLDER
          ? glance(Path.of(staging))
          : plugins.sink(layout).stagingChecksum(layout, version());
    } catch (IOException | UncheckedIOException e) {
      // The job may be replacing its folder or holding a lock. The seal reports any real fault.
      return OptionalLong.empty();
    }
  }

  private static OptionalLong glance(Path folder) throws IOException {
    try (Stream<Path> found =
        Files.find(folder, Integer.MAX_VALUE, (file, its) -> its.isRegularFile())) {
      List<File> files = found.limit(MAX_FILES_GLANCED).map(Path::toFile).toList();
      return files.size() == MAX_FILES_GLANCED
          ? OptionalLong.empty()
          : OptionalLong.of(
              files.stream()
                  .mapToLong(file -> Objects.hash(file, file.length(), file.lastModified()))
                  .sum());
    }
  }

  @Override
  public Path directory() {
    if (!layout.staging().isFolder()) {
      throw PipelineException.invalid(
          "Cannot stage " + spec.asset() + " in a folder: it is a table. Call table().");
    }
    if (layout.staging() == StagingKind.HADOOP_FOLDER) {
      throw PipelineException.invalid(
          "Cannot stage "
              + spec.asset()
              + " in a local folder: its location is a URI. Write it with SparkAssets.write.");
    }
    return Path.of(stage());
  }

  @Override
  public String table() {
    requireTable();
    return stage();
  }

  @Override
  public String deletionsTable() {
    return findDeletionsTable()
        .orElseThrow(
            () ->
                PipelineException.invalid(
                    "Cannot stage deletions for "
                        + spec.asset()
                        + " in a table: only a PostgreSQL table with mode merge has one."));
  }

  /** Empty unless the output is a merge whose sink takes deletions in an SQL table. */
  public synchronized Optional<String> findDeletionsTable() {
    if (!isSqlMerge()) {
      return Optional.empty();
    }
    stage();
    try {
      if (deletions.isEmpty()) {
        deletions = plugins.incrementalSink(layout).deletionsTable(layout, version());
      }
      return deletions;
    } catch (IOException e) {
      throw cannot("stage", e);
    }
  }

  @Override
  public synchronized void nameColumns(List<String> columns) {
    stage();
    try {
      if (isSqlMerge() && !namedColumns.contains(columns)) {
        plugins.incrementalSink(layout).nameColumns(layout, version(), columns);
        namedColumns.add(List.copyOf(columns));
      }
    } catch (IOException e) {
      throw cannot("stage", e);
    }
  }

  private boolean isSqlMerge() {
    return layout.mode() == WriteMode.MERGE && layout.staging() == StagingKind.SQL_TABLE;
  }

  @Override
  public DataSource dataSource() {
    requireTable();
    if (layout.connection().isEmpty()) {
      throw PipelineException.invalid(
          "Cannot reach %s over JDBC: it is %s. Write it with SparkAssets.write."
              .formatted(spec.asset(), InstalledSinks.noun(layout.sink())));
    }
    return plugins.connections().get(layout.connection().get());
  }

  @Override
  public Path directory(Partition partition) {
    try {
      return Files.createDirectories(directory().resolve(slot(partition).partitionName()));
    } catch (IOException e) {
      throw cannot("stage", e);
    }
  }

  @Override
  public void report(String location, long recordCount) {
    if (slots.size() > 1) {
      throw PipelineException.invalid(
          "Cannot report %s as a whole: this run covers %s partitions. Report each one."
              .formatted(spec.asset(), slots.size()));
    }
    report(slots.first(), location, recordCount);
  }

  @Override
  public void report(Partition partition, String location, long recordCount) {
    report(slot(partition), location, recordCount);
  }

  @Override
  public void emit(CheckResult result) {
    emitted.add(Optional.empty(), result);
  }

  @Override
  public void emit(Partition partition, CheckResult result) {
    emitted.add(slot(partition).partition(), result);
  }

  @Override
  public void controlTotal(String name, BigDecimal total) {
    emitted.total(name, total);
  }

  EmittedResults emitted() {
    return emitted;
  }

  /** Turns a sink's failure into the job's. An interrupt stays recognisable as one. */
  RuntimeException cannot(String action, IOException e) {
    if (e instanceof ClosedByInterruptException) {
      return new UncheckedIOException(e);
    }
    return new JobFailure(
        classOf(e),
        "Cannot %s %s in %s: %s."
            .formatted(action, spec.asset(), layout.place(), IoErrors.describe(e)),
        e);
  }

  private synchronized void report(AssetSlot slot, String location, long recordCount) {
    if (staging != null) {
      throw stagedAndReported();
    }
    if (spec.hasChecks()) {
      throw PipelineException.invalid(
          "Cannot report %s: it has a %s, which only staged output can be held to. Stage it instead."
              .formatted(spec.asset(), spec.contract().isPresent() ? "contract" : "check"));
    }
    if (recordCount < 0) {
      throw PipelineException.invalid("Cannot report " + slot + ": its record count is negative.");
    }
    // The job has already written there, so a credential in the location is masked and not refused.
    String where = claim.references().redactor().apply(location);
    if (where.isBlank()) {
      throw PipelineException.invalid("Cannot report " + slot + ": its location is empty.");
    }
    reported.put(
        slot,
        new GateSubmission.SubmittedVersion(
            slot,
            claim.attemptId(),
            false,
            where,
            FileTotals.NONE,
            Optional.of(recordCount),
            "",
            Optional.empty()));
  }

  private void requireTable() {
    if (layout.staging().isFolder()) {
      throw PipelineException.invalid(
          "Cannot stage "
              + spec.asset()
              + " in a table: it is a folder. Call directory(), or give it a table and a connection.");
    }
  }

  private static FailureClass classOf(IOException e) {
    return e instanceof SinkException known
        ? known.failureClass()
        : FailureAnalysis.classify(e, Phase.EXECUTE, false).orElse(FailureClass.CONFIG_OR_BUG);
  }

  private AssetSlot slot(Partition partition) {
    AssetSlot slot = AssetSlot.of(spec.asset(), partition);
    if (!slots.contains(slot)) {
      throw PipelineException.invalid(
          "Cannot write %s: this run covers %s. For late data, set partitions: {last: N}."
              .formatted(slot, AssetSlot.range(slots())));
    }
    return slot;
  }

  private PipelineException stagedAndReported() {
    return PipelineException.invalid(
        "Cannot both stage and report " + spec.asset() + ". Do one or the other.");
  }
}
