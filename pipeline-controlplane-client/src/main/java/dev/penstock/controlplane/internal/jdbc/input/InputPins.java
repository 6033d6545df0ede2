package dev.penstock.controlplane.internal.jdbc.input;

import static java.util.stream.Collectors.toMap;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.SnapshotRepository;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidInputs;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;

/** The versions of its inputs that a run reads. */
public final class InputPins {
  private static final String SAVE =
      """
      INSERT INTO pipeline_pin (run_id, asset, partition_name, version, versioned, storage_ref)
      VALUES (:runId, :asset, :partition, :version, :versioned, :storageRef)
      """;

  /** With a plain join, SQLite would begin at every version that those slots ever had. */
  private static final String CURRENT =
      """
      SELECT s.asset, s.partition_name, s.version, v.versioned, v.fenced, v.storage_ref, v.invalid_at,
        (SELECT up.run_id FROM pipeline_pin up WHERE up.run_id = v.run_id AND up.suspect LIMIT 1) AS suspect_run
      FROM pipeline_slot s CROSS JOIN pipeline_version v
      WHERE s.asset = :asset AND s.partition_name BETWEEN :first AND :last
        AND v.asset = s.asset AND v.partition_name = s.partition_name AND v.version = s.version
      """;

  private static final String MOVED =
      """
      SELECT p.asset, p.partition_name
      FROM pipeline_pin p JOIN pipeline_slot s USING (asset, partition_name)
      WHERE p.run_id = :runId AND NOT p.versioned AND (p.version <> s.version OR EXISTS (
        SELECT 1 FROM pipeline_version v
        WHERE v.asset = p.asset AND v.partition_name = p.partition_name
          AND v.publication = 'PUBLISHING'))
      LIMIT 1
      """;


  private static final String GAP =
      "INSERT INTO pipeline_gap (run_id, asset, partition_name) VALUES (:runId, :asset, :partition)";

  /** Sorts after the name of every partition. */
  private static final String BEYOND = "~";

  private record Chosen(PinnedInput pin, boolean versioned, InvalidInputs.InputVersion reading) {}

  private final StoreTx tx;
  private final List<Chosen> chosen = new ArrayList<>();
  private final Map<OnMissing, List<String>> missing = new EnumMap<>(OnMissing.class);

  private final List<AssetSlot> gaps = new ArrayList<>();

  private InputPins(StoreTx tx) {
    this.tx = tx;
  }

  /**
   * Finds the current version of each input, and keeps them all from being replaced or retired
   * until the transaction ends. So a run with a later order never has older inputs.
   *
   * @param fresh whether {@code freshness_required} counts
   */
  public static InputPins choose(StoreTx tx, PipelineSpec definition, Optional<Interval> interval, boolean fresh) {
    tx.lockShared(
        "asset",
        definition.inputs().stream()
            .filter(input -> input.external().isEmpty())
            .map(InputSpec::asset)
            .toList());
    InputPins pins = new InputPins(tx);
    definition.inputs().forEach(input -> pins.add(input, interval));
    List<InvalidInputs.InputVersion> doubtful =
        pins.chosen.stream()
            .map(Chosen::reading)
            .filter(InvalidInputs.InputVersion::isDoubtful)
            .toList();
    if (!doubtful.isEmpty()) {
      InvalidInputs.among(tx, doubtful, definition.slots(interval))
          .forEach(finding -> pins.note(OnMissing.WAIT, finding.awaited()));
    }
    definition.inputs().stream().filter(input -> fresh).forEach(pins::requireFresh);
    return pins;
  }



  /** Why a run cannot trust an input: it, or what it was made from, has been declared invalid. */
  public static Optional<StoredFailure> invalidation(StoreTx tx, String runId) {
    return InvalidInputs.ofRun(tx, runId)
        .map(finding -> new StoredFailure(FailureClass.CONFLICT, finding.sentence(), true));
  }

  /** As {@link #invalidation}; or it keeps no old versions, and has changed or is about to. */
  public static Optional<StoredFailure> disturbance(StoreTx tx, String runId) {
    return tx.query(MOVED)
        .bind("runId", runId)
        .map((row, context) -> SlotRepository.read(row))
        .findOne()
        .map(
            slot ->
                new StoredFailure(
                    FailureClass.CONFLICT,
                    "The input %s was written again during the run, and keeps no old versions."
                        .formatted(slot),
                    true))
        .or(() -> invalidation(tx, runId));
  }

  /** What is not published, among the inputs that ask for this treatment. */
  public List<String> missing(OnMissing treatment) {
    return missing.getOrDefault(treatment, List.of());
  }

  /** Whether none is missing, and none could have a {@link #disturbance}. */
  public boolean areSettled() {
    return missing.isEmpty()
        && chosen.stream().allMatch(each -> each.versioned() || each.pin().version().isEmpty());
  }

  /** As {@code PinRepository.ofRun} gives them once they are saved. */
  public List<PinnedInput> all() {
    return chosen.stream().map(Chosen::pin).sorted(Comparator.comparing(PinnedInput::slot)).toList();
  }

  public void save(String runId) {
    gaps.forEach(slot -> SlotRepository.bind(tx.update(GAP), slot).bind("runId", runId).execute());
    if (chosen.isEmpty()) {
      return;
    }
    PreparedBatch batch = tx.prepareBatch(SAVE);
    for (Chosen each : chosen) {
      batch
          .bind("runId", runId)
          .bind("asset", each.pin().asset())
          .bind("partition", each.pin().slot().partitionName())
          .bind("version", each.pin().version().orElse(null))
          .bind("versioned", each.versioned())
          .bind("storageRef", each.pin().storageRef())
          .add();
    }
    batch.execute();
  }

  private void add(InputSpec input, Optional<Interval> interval) {
    String asset = input.asset();
    if (input.external().isPresent()) {
      PinnedInput unpinned = new PinnedInput(AssetSlot.whole(asset), Optional.empty(), input.external().get());
      chosen.add(
          new Chosen(
              unpinned,
              false,
              new InvalidInputs.InputVersion(unpinned.slot(), false, Optional.empty())));
      return;
    }
    Optional<AssetLayout> layout =
        AssetRepository.find(tx, asset).filter(AssetRow::partitioningFixed).map(AssetRow::layout);
    if (layout.isEmpty()) {
      lacks(input, AssetSlot.whole(asset), " (nothing is published under that name)");
    } else if (layout.get().partitionKey().isPresent() && !input.snapshot()) {
      addWindow(input, layout.get(), interval);
    } else if (input.lastPartitions() > 0) {
      throw PipelineException.invalid(
          "Cannot read the last partitions of " + asset + ": it has none. Remove 'last'.");
    } else {
      List<Chosen> all = current(layout.get(), "", BEYOND);
      chosen.addAll(all);
      if (all.isEmpty()) {
        lacks(input, AssetSlot.whole(asset), "");
      }
    }
  }

  private void addWindow(InputSpec input, AssetLayout layout, Optional<Interval> interval) {
    if (interval.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot tell which partitions of %s to read: the run has no interval. Give it a date, or set mode: read_snapshot."
              .formatted(input.asset()));
    }
    List<String> wanted =
        layout
            .timeline()
            .partitions(layout.partitionKey().orElseThrow(), interval.get(), input.lastPartitions())
            .stream()
            .map(Partition::toString)
            .toList();
    Map<String, Chosen> found =
        current(layout, Collections.min(wanted), Collections.max(wanted)).stream()
            .collect(toMap(each -> each.pin().slot().partitionName(), each -> each));
    for (String partition : wanted) {
      Chosen each = found.get(partition);
      if (each == null) {
        lacks(input, new AssetSlot(input.asset(), partition), "");
      } else {
        chosen.add(each);
      }
    }
  }

  private List<Chosen> current(AssetLayout layout, String first, String last) {
    Optional<String> snapshot =
        layout.keepsSnapshots() ? SnapshotRepository.latest(tx, layout.asset()) : Optional.empty();
    return tx.query(CURRENT)
        .bind("asset", layout.asset())
        .bind("first", first)
        .bind("last", last)
        .map((row, context) -> chosen(row, snapshot))
        .list();
  }

  private static Chosen chosen(ResultSet row, Optional<String> snapshot) throws SQLException {
    InvalidInputs.InputVersion reading = InvalidInputs.InputVersion.of(row);
    Optional<String> tag = row.getBoolean("fenced") ? snapshot : Optional.empty();
    return new Chosen(
        new PinnedInput(
            reading.slot(), ResultColumns.text(row, "version"), tag.orElse(row.getString("storage_ref"))),
        tag.isPresent() || row.getBoolean("versioned"),
        reading);
  }

  private void requireFresh(InputSpec input) {
    if (input.freshness().isEmpty()) {
      return;
    }
    Duration within = input.freshness().get();
    tx.query("SELECT max(published_at) AS latest FROM pipeline_version WHERE asset = :asset")
        .bind("asset", input.asset())
        .map((row, context) -> ResultColumns.number(row, "latest"))
        .one()
        .filter(latest -> latest < tx.now() - EpochMicros.of(within))
        .ifPresent(
            latest ->
                note(
                    OnMissing.WAIT,
                    "%s (last published at %s, more than %s ago)"
                        .formatted(
                            input.asset(),
                            EpochMicros.toInstant(latest).truncatedTo(ChronoUnit.SECONDS),
                            SafeText.duration(within))));
  }

  private void lacks(InputSpec input, AssetSlot slot, String remark) {
    if (input.onMissing() == OnMissing.SKIP) {
      gaps.add(slot);
    } else {
      note(input.onMissing(), slot + remark);
    }
  }

  private void note(OnMissing treatment, String what) {
    missing.computeIfAbsent(treatment, unused -> new ArrayList<>()).add(what);
  }

}
