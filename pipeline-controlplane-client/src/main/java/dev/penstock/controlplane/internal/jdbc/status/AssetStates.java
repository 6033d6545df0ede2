package dev.penstock.controlplane.internal.jdbc.status;

import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.asset.StoredNotice;
import dev.penstock.runtime.internal.model.asset.StoredStatus;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.ScheduleSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.time.CronSchedule;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.AssetState;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Computes states from the records, at one moment of the store. */
public final class AssetStates {
  private static final String CURRENT =
      """
      SELECT v.run_id, v.verdict, v.published_at, v.invalid_at, v.invalid_by, v.invalid_reason,
        s.interval_end
      FROM pipeline_slot s JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE s.asset = :asset AND s.partition_name = :partition
      """;
  private static final String ACTIVE =
      """
      SELECT * FROM pipeline_run
      WHERE (status = 'RUNNING' OR publication = 'PUBLISHING')
        AND (publication = 'PUBLISHING' OR lease_until > :now)
      """;
  private static final String ASSET =
      """
      SELECT a.producer, a.deprecated_at, a.deprecated_by, a.deprecation_reason,
        (SELECT max(partition_name) FROM pipeline_slot s WHERE s.asset = a.asset) AS latest
      FROM pipeline_asset a WHERE a.asset = :asset
      """;

  private record Held(
      Optional<String> runId,
      GateVerdict verdict,
      Optional<Instant> publishedAt,
      Optional<StoredNotice> invalidation,
      Optional<Instant> intervalEnd) {}

  private record Overview(
      Optional<String> producer, Optional<StoredNotice> deprecation, Optional<String> latest) {}

  private record Finding(AssetState state, String cause) {}

  private final StoreTx tx;
  private final StalenessCheck staleness;
  private final Map<String, Overview> overviews = new HashMap<>();
  private final Map<AssetSlot, Optional<Held>> held = new HashMap<>();

  /** The run that is writing each slot. */
  private final NavigableMap<AssetSlot, String> writing = new TreeMap<>();

  public AssetStates(StoreTx tx) {
    this.tx = tx;
    staleness = new StalenessCheck(tx);
    tx.query(ACTIVE)
        .bind("now", tx.now())
        .map((row, context) -> RunRow.read(row))
        .forEach(run -> run.plan().slots().forEach(slot -> writing.put(slot, run.runId())));
  }

  /** Reads a notice from the three columns that hold it. */
  static Optional<StoredNotice> notice(ResultSet row, String by, String at, String reason) throws SQLException {
    Optional<Instant> time = ResultColumns.time(row, at);
    return time.isEmpty()
        ? Optional.empty()
        : Optional.of(new StoredNotice(row.getString(by), time.get(), row.getString(reason)));
  }

  public static Optional<StoredNotice> invalidation(ResultSet row) throws SQLException {
    return notice(row, "invalid_by", "invalid_at", "invalid_reason");
  }

  public StalenessCheck staleness() {
    return staleness;
  }

  public Optional<StoredNotice> deprecation(String asset) {
    return overview(asset).deprecation();
  }

  /** Of the latest partition. A run that writes one later still makes it MATERIALIZING too. */
  public StoredStatus ofAsset(String asset) {
    AssetSlot latest = new AssetSlot(asset, overview(asset).latest().orElse(""));
    return status(
        latest,
        Optional.ofNullable(writing.ceilingKey(latest)).filter(slot -> slot.asset().equals(asset)));
  }

  public StoredStatus of(AssetSlot slot) {
    return status(slot, Optional.of(slot).filter(writing::containsKey));
  }

  /** The run that made what readers get. */
  public Optional<String> maker(AssetSlot slot) {
    return held(slot).flatMap(Held::runId);
  }

  /** Whether whatever is made from it now would be stale at once. */
  public boolean isUnfit(AssetSlot slot) {
    return held(slot).flatMap(Held::invalidation).isPresent()
        || maker(slot).flatMap(staleness::of).isPresent();
  }

  private StoredStatus status(AssetSlot slot, Optional<AssetSlot> written) {
    Optional<Held> current = held(slot);
    Optional<String> stale = maker(slot).flatMap(staleness::of);
    Finding finding =
        deprecation(slot.asset())
            .map(notice -> new Finding(AssetState.DEPRECATED, "deprecated " + notice.text()))
            .or(
                () ->
                    current
                        .flatMap(Held::invalidation)
                        .map(
                            notice ->
                                new Finding(AssetState.INVALID, "invalidated " + notice.text())))
            .or(
                () ->
                    written.map(
                        each ->
                            new Finding(
                                AssetState.MATERIALIZING,
                                "run "
                                    + writing.get(each)
                                    + " is writing "
                                    + AssetSlot.range(List.of(each)))))
            .or(() -> current.map(version -> published(slot, version, stale)))
            .orElse(new Finding(AssetState.UNKNOWN, "nothing is published"));
    return new StoredStatus(slot, finding.state(), finding.cause(), stale);
  }

  private Finding published(AssetSlot slot, Held version, Optional<String> stale) {
    Optional<String> behind = stale.or(() -> missedCycle(slot, version));
    if (behind.isPresent()) {
      return new Finding(AssetState.STALE, behind.get());
    }
    List<AssetSlot> skipped = version.runId().map(staleness::skipped).orElse(List.of());
    if (!skipped.isEmpty()) {
      return new Finding(AssetState.PARTIAL, "made without " + StalenessCheck.some(skipped));
    }
    return switch (version.verdict().status()) {
      case DEGRADED, FAILED ->
          new Finding(AssetState.DEGRADED, "published despite " + failed(version.verdict()));
      case UNCHECKED, PASSED ->
          new Finding(
              AssetState.FRESH,
              version.runId().isPresent() ? "up to date with its inputs" : "recorded from outside");
    };
  }

  private static String failed(GateVerdict verdict) {
    List<String> ids =
        verdict.checks().stream()
            .filter(
                check ->
                    check.outcome() != CheckOutcome.PASSED && check.severity() != Severity.INFO)
            .map(StoredCheckResult::id)
            .toList();
    return SafeText.line(SafeText.shorten(String.join(", ", ids), 200));
  }

  /** A firing has until the next to publish, so a run that takes its time is not late. */
  private Optional<String> missedCycle(AssetSlot slot, Held version) {
    Overview asset = overview(slot.asset());
    Optional<PipelineSpec> deployed =
        asset
            .producer()
            .filter(unused -> asset.latest().equals(Optional.of(slot.partitionName())))
            .flatMap(id -> DeploymentRepository.find(tx, id))
            .map(StoredDeployment::spec)
            .filter(
                spec ->
                    spec.schedule().type() == ScheduleSpec.Type.CRON
                        && spec.output(slot.asset()).isPresent());
    if (deployed.isEmpty()) {
      return Optional.empty();
    }
    PipelineSpec spec = deployed.get();
    CronSchedule cron = spec.schedule().cron(spec.timeline()).orElseThrow();
    Instant fired = cron.latest(cron.latest(EpochMicros.toInstant(tx.now())).minusNanos(1));
    boolean behind =
        version
            .intervalEnd()
            .map(end -> end.isBefore(spec.schedule().covered(spec.timeline(), fired).end()))
            .orElseGet(() -> version.publishedAt().filter(fired::isAfter).isPresent());
    return behind && firstDeployed(spec.pipelineId()) <= EpochMicros.of(fired)
        ? Optional.of(
            "%s was due at %s, and has not published it a whole cycle later"
                .formatted(spec.pipelineId(), fired))
        : Optional.empty();
  }

  private long firstDeployed(String pipelineId) {
    return tx.query("SELECT min(deployed_at) FROM pipeline_deployment WHERE pipeline_id = :id")
        .bind("id", pipelineId)
        .mapTo(Long.class)
        .one();
  }

  private Overview overview(String name) {
    return overviews.computeIfAbsent(
        name,
        asset ->
            tx.query(ASSET)
                .bind("asset", asset)
                .map(
                    (row, context) ->
                        new Overview(
                            ResultColumns.text(row, "producer"),
                            notice(row, "deprecated_by", "deprecated_at", "deprecation_reason"),
                            ResultColumns.text(row, "latest")))
                .findOne()
                .orElse(new Overview(Optional.empty(), Optional.empty(), Optional.empty())));
  }

  private Optional<Held> held(AssetSlot wanted) {
    return held.computeIfAbsent(
        wanted,
        slot ->
            SlotRepository.bind(tx.query(CURRENT), slot)
                .map(
                    (row, context) ->
                        new Held(
                            ResultColumns.text(row, "run_id"),
                            JsonCodec.read(row.getString("verdict"), GateVerdict.class),
                            ResultColumns.time(row, "published_at"),
                            invalidation(row),
                            ResultColumns.time(row, "interval_end")))
                .findOne());
  }
}
