package dev.penstock.runtime.internal.run;

import static java.util.stream.Collectors.toCollection;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.internal.check.OutputCheck;
import dev.penstock.runtime.internal.failure.Failures;
import dev.penstock.runtime.internal.model.Field;
import dev.penstock.runtime.internal.model.FileTotals;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Submission;
import dev.penstock.runtime.internal.sink.SinkException;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.Plain;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The {@link RunOutput} that a job is handed. */
final class LiveOutput implements OutputServices {
  /** What has to be done once at an output's location before anything is staged there. */
  interface BeforeStaging {
    void run() throws IOException;
  }

  private final Claim claim;
  private final BeforeStaging beforeStaging;
  private final OutputSpec spec;
  private final Layout layout;
  private final Ports ports;
  private final SortedSet<Slot> slots;
  private final Map<Slot, Submission.Version> reported = new TreeMap<>();
  private final Emitted emitted;
  private final AtomicInteger unfinishedWrites = new AtomicInteger();
  private @Nullable String staging;
  private List<Field> fields = List.of();
  private @Nullable OutputCheck engine;

  LiveOutput(Claim claim, Layout layout, Ports ports) {
    this(claim, layout, ports, () -> {});
  }

  LiveOutput(Claim claim, Layout layout, Ports ports, BeforeStaging beforeStaging) {
    this.beforeStaging = beforeStaging;
    this.claim = claim;
    this.layout = layout;
    this.ports = ports;
    emitted = new Emitted(claim);
    spec = claim.spec().output(layout.asset()).orElseThrow();
    slots =
        claim.context().slots().stream()
            .filter(slot -> slot.asset().equals(layout.asset()))
            .collect(toCollection(TreeSet::new));
  }

  @Override
  public OutputSpec spec() {
    return spec;
  }

  @Override
  public Layout layout() {
    return layout;
  }

  List<Slot> slots() {
    return List.copyOf(slots);
  }

  synchronized boolean isStaged() {
    return staging != null;
  }

  synchronized List<Submission.Version> reported() {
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
    unfinishedWrites.incrementAndGet();
    steps.run();
    unfinishedWrites.decrementAndGet();
  }

  @Override
  public synchronized void describe(List<Field> columns, OutputCheck own) {
    fields = List.copyOf(columns);
    engine = own;
  }

  synchronized List<Field> fields() {
    return fields;
  }

  synchronized OutputCheck engine() {
    return engine == null ? ports.engine(spec.asset()) : engine;
  }

  boolean hasUnfinishedWrite() {
    return unfinishedWrites.get() > 0;
  }

  @Override
  public synchronized String stage() {
    if (!reported.isEmpty()) {
      throw stagedAndReported();
    }
    try {
      if (staging == null) {
        beforeStaging.run();
        staging = ports.sink(layout).stage(layout, claim.attemptId());
      }
      return staging;
    } catch (IOException e) {
      throw cannot("stage", e);
    }
  }

  @Override
  public Path directory() {
    if (layout.isInPlace()) {
      throw PipelineException.invalid(
          "Cannot stage " + spec.asset() + " in a folder: it is a table. Call table().");
    }
    if (layout.sink().equals(OutputSpec.HADOOP_SINK)) {
      throw PipelineException.invalid(
          "Cannot stage "
              + spec.asset()
              + " in a local folder: its location is a URI. Write it with SparkAssets.write.");
    }
    return Path.of(stage());
  }

  @Override
  public String table() {
    OutputSpec.Table unused = requireTable();
    return stage();
  }

  @Override
  public DataSource dataSource() {
    if (layout.keepsSnapshots()) {
      throw PipelineException.invalid(
          "Cannot reach "
              + spec.asset()
              + " over JDBC: it is an Iceberg table. Write it with SparkAssets.write.");
    }
    return ports.connections().get(requireTable().connection());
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

  Emitted emitted() {
    return emitted;
  }

  /** Puts a sink's failure into words. An interrupt is left for the attempt to recognise. */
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

  private synchronized void report(Slot slot, String location, long recordCount) {
    if (staging != null) {
      throw stagedAndReported();
    }
    if (spec.contract().isPresent()) {
      throw PipelineException.invalid(
          "Cannot report %s: it has a contract, which only staged output can be held to. Stage it instead."
              .formatted(spec.asset()));
    }
    if (recordCount < 0) {
      throw PipelineException.invalid("Cannot report " + slot + ": its record count is negative.");
    }
    // The job has written already, so a credential in the location is masked and not refused.
    String where = claim.references().redactor().apply(location);
    if (where.isBlank()) {
      throw PipelineException.invalid("Cannot report " + slot + ": its location is empty.");
    }
    reported.put(
        slot,
        new Submission.Version(
            slot,
            claim.attemptId(),
            false,
            Plain.shorten(where, 2_000),
            FileTotals.NONE,
            Optional.of(recordCount),
            "",
            Optional.empty()));
  }

  private OutputSpec.Table requireTable() {
    return layout
        .table()
        .orElseThrow(
            () ->
                PipelineException.invalid(
                    "Cannot stage "
                        + spec.asset()
                        + " in a table: it is a folder. Call directory(), or give it a table and a connection."));
  }

  private static FailureClass classOf(IOException e) {
    return e instanceof SinkException known
        ? known.failureClass()
        : Failures.classify(e, Phase.EXECUTE, false).orElse(FailureClass.CONFIG_OR_BUG);
  }

  private Slot slot(Partition partition) {
    Slot slot = Slot.of(spec.asset(), partition);
    if (!slots.contains(slot)) {
      throw PipelineException.invalid(
          "Cannot write %s: this run covers %s. For late data, set partitions: {last: N}."
              .formatted(slot, Slot.range(slots())));
    }
    return slot;
  }

  private PipelineException stagedAndReported() {
    return PipelineException.invalid(
        "Cannot both stage and report " + spec.asset() + ". Do one or the other.");
  }
}
