package dev.penstock.controlplane.internal.jdbc.explain;

import static java.util.stream.Collectors.toMap;

import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository;
import dev.penstock.controlplane.internal.jdbc.asset.NoticeColumns;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.explain.SlotHistory.RecordedVersion;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.explanation.ExplanationEntry.ProducingRun;
import dev.penstock.runtime.internal.explanation.ExplanationEntry.RequestFacts;
import dev.penstock.runtime.internal.explanation.ExplanationEntry.VersionFacts;
import dev.penstock.runtime.internal.explanation.RetentionDeletion;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.governance.StoredApproval;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Publication;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads versions and runs as they stood at one time, or as they stand if none is given. */
final class ExplanationRepository {
  /** Later than any record, and within what the store can count. */
  private static final Instant END = Instant.parse("9999-12-31T23:59:59Z");

  private static final String LATEST_PARTITION =
      """
      SELECT coalesce(max(CASE WHEN published_at <= :until THEN partition_name END),
        max(partition_name), '')
      FROM pipeline_version WHERE asset = :asset AND created_at <= :until
      """;
  private static final String VERSIONS =
      "SELECT * FROM pipeline_version WHERE asset = :asset AND partition_name = :partition ORDER BY id";
  private static final String SUCCESSORS =
      """
      SELECT version, supersedes FROM pipeline_version
      WHERE asset = :asset AND partition_name = :partition AND supersedes IS NOT NULL ORDER BY id
      """;
  private static final String SNAPSHOTS =
      "SELECT version, deleted_at FROM pipeline_snapshot WHERE asset = :asset ORDER BY ordinal";
  private static final String RUN =
      """
      SELECT r.*, a.worker, a.git_sha, a.git_url, a.image_digest, a.namespace,
        EXISTS (SELECT 1 FROM pipeline_run p WHERE p.run_id = r.parent_run_id) AS has_parent
      FROM pipeline_run r
      LEFT JOIN pipeline_attempt a ON a.run_id = r.run_id AND a.attempt = r.attempt
      WHERE r.run_id = :runId
      """;
  private static final String APPROVALS =
      "SELECT * FROM pipeline_approval WHERE subject = :id ORDER BY id";

  private final StoreTx tx;
  private final Optional<Instant> asOf;
  private final Instant until;
  private final Map<String, ProducingRun> runs = new HashMap<>();
  private final Map<String, SnapshotReleases> releases = new HashMap<>();

  ExplanationRepository(StoreTx tx, Optional<Instant> asOf) {
    this.tx = tx;
    this.asOf = asOf;
    until =
        asOf.filter(END::isAfter)
            .map(time -> time.isBefore(Instant.EPOCH) ? Instant.EPOCH : time)
            .orElse(END);
  }

  /** The latest partition that was published, or else the latest that had any version. */
  String latestPartition(String asset) {
    return tx.query(LATEST_PARTITION)
        .bind("asset", asset)
        .bind("until", until)
        .mapTo(String.class)
        .one();
  }

  SlotHistory history(AssetSlot slot) {
    Map<String, String> successors =
        SlotRepository.bind(tx.query(SUCCESSORS), slot)
            .map((row, context) -> Map.entry(row.getString("supersedes"), row.getString("version")))
            .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, (earlier, later) -> later));
    List<RecordedVersion> versions =
        SlotRepository.bind(tx.query(VERSIONS), slot)
            .map(
                (row, context) ->
                    new RecordedVersion(facts(row, successors), ResultColumns.text(row, "run_id")))
            .list();
    return new SlotHistory(versions, this::producingRun, until);
  }

  ProducingRun producingRun(String runId) {
    return runs.computeIfAbsent(runId, this::run);
  }

  /** When a late row outdated a run's pin, if one had by then. */
  Optional<Instant> lateAt(String runId, String asset) {
    return tx.query(
            "SELECT late_at FROM pipeline_pin WHERE run_id = :runId AND asset = :asset AND late_at <= :until")
        .bind("runId", runId)
        .bind("asset", asset)
        .bind("until", until)
        .mapTo(Instant.class)
        .findOne();
  }

  private VersionFacts facts(ResultSet row, Map<String, String> successors) throws SQLException {
    boolean steps = row.getString("steps") != null;
    Instant createdAt = EpochMicros.toInstant(row.getLong("created_at"));
    // Readers have had a part of some merged steps since the first of them.
    Optional<Instant> publishedAt =
        ResultColumns.time(row, "published_at")
            .map(last -> steps && last.isAfter(until) ? createdAt : last);
    return new VersionFacts(
        SlotRepository.read(row),
        row.getString("version"),
        ResultColumns.constant(row, "publication", Publication.class),
        row.getString("storage_ref"),
        row.getBoolean("fenced"),
        ResultColumns.number(row, "record_count"),
        JsonCodec.read(row.getString("verdict"), GateVerdict.class),
        ResultColumns.text(row, "adopted_from"),
        ResultColumns.text(row, "supersedes").filter(any -> !steps),
        createdAt,
        publishedAt.filter(time -> !time.isAfter(until)),
        ResultColumns.time(row, "replaced_at").filter(time -> !time.isAfter(until)),
        NoticeColumns.invalidation(row).filter(notice -> !notice.at().isAfter(until)),
        deletion(row, successors).filter(known -> known.showsAsOf(asOf)));
  }

  private Optional<RetentionDeletion> deletion(ResultSet row, Map<String, String> successors)
      throws SQLException {
    if (row.getBoolean("versioned")) {
      return Set.of("DEAD", "DELETED").contains(row.getString("files_state"))
          ? Optional.of(new RetentionDeletion(ResultColumns.time(row, "deleted_at")))
          : Optional.empty();
    }
    String asset = row.getString("asset");
    String version = row.getString("version");
    return Optional.ofNullable(successors.get(version))
        .flatMap(next -> releases.computeIfAbsent(asset, this::releases).deletionOf(version, next));
  }

  private SnapshotReleases releases(String asset) {
    return tx.query(SNAPSHOTS)
        .bind("asset", asset)
        .reduceResultSet(
            new SnapshotReleases(),
            (all, row, context) ->
                all.add(row.getString("version"), ResultColumns.time(row, "deleted_at")));
  }

  private ProducingRun run(String runId) {
    return tx.query(RUN).bind("runId", runId).map((row, context) -> run(row)).one();
  }

  private ProducingRun run(ResultSet row) throws SQLException {
    RunRow run = RunRow.read(row);
    Optional<String> parent = ResultColumns.text(row, "parent_run_id");
    ApprovalHistory approvals = new ApprovalHistory(approvals(run), until);
    return new ProducingRun(
        run.runId(),
        run.pipelineId(),
        RunRepository.definition(tx, run).version(),
        run.definitionDigest(),
        new RequestFacts(
            run.standing().reason(),
            row.getString("why"),
            run.standing().requestedBy(),
            run.interval(),
            run.parameters(),
            parent,
            parent.isPresent() && !row.getBoolean("has_parent"),
            run.backfillId()),
        row.getString("worker") == null
            ? Optional.empty()
            : Optional.of(RunRecordReader.worker(row)),
        approvals.policyVersion(run.standing().policyVersion()),
        approvals.rulings(run.standing().rulings()),
        approvals.shownFor(run.runId()));
  }

  /** The run's own approvals and those that its rulings name, oldest first. */
  private List<StoredApproval> approvals(RunRow run) {
    List<StoredApproval> own =
        run.standing().approvalId().isEmpty()
            ? List.of()
            : ApprovalRepository.list(tx.query(APPROVALS).bind("id", run.runId()));
    Stream<StoredApproval> named =
        run.standing().rulings().stream()
            .flatMap(ruling -> ruling.approvalId().stream())
            .distinct()
            .flatMap(id -> ApprovalRepository.find(tx, id).stream());
    return Stream.concat(own.stream(), named)
        .distinct()
        .sorted(Comparator.comparing(StoredApproval::requestedAt))
        .toList();
  }
}
