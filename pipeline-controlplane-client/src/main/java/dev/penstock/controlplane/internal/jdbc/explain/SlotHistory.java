package dev.penstock.controlplane.internal.jdbc.explain;

import static java.util.Objects.requireNonNull;

import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.status.AssetStates;
import dev.penstock.runtime.internal.explanation.ExplanationEntry;
import dev.penstock.runtime.internal.explanation.RetentionDeletion;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Publication;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The versions of one slot, as they stood at one time. */
final class SlotHistory {
  private static final String VERSIONS =
      """
      SELECT * FROM pipeline_version WHERE asset = :asset AND partition_name = :partition
      ORDER BY id
      """;

  private static final String SUCCESSORS =
      """
      SELECT version, supersedes FROM pipeline_version
      WHERE asset = :asset AND partition_name = :partition AND supersedes IS NOT NULL ORDER BY id
      """;

  private record Past(ExplanationEntry.VersionFacts facts, Optional<String> runId) {}

  private final ProducingRuns makings;
  private final Instant until;

  /** Oldest first, with those that came later, so that a missing one is known to be pruned. */
  private final Map<String, Past> rows = new LinkedHashMap<>();

  private final Set<String> explained = new HashSet<>();
  private @Nullable Map<String, List<ExplanationEntry>> triesByVersion;

  SlotHistory(StoreTx tx, ProducingRuns makings, VersionDeletions deletions, AssetSlot slot, Instant until) {
    this.makings = makings;
    this.until = until;
    Map<String, String> successors = new HashMap<>();
    SlotRepository.bind(tx.query(SUCCESSORS), slot)
        .map((row, context) -> Map.entry(row.getString("supersedes"), row.getString("version")))
        .forEach(pair -> successors.put(pair.getKey(), pair.getValue()));
    SlotRepository.bind(tx.query(VERSIONS), slot)
        .map(
            (row, context) -> {
              Optional<String> next = Optional.ofNullable(successors.get(row.getString("version")));
              return new Past(facts(row, deletions.of(row, next)), ResultColumns.text(row, "run_id"));
            })
        .forEach(past -> rows.put(past.facts().version(), past));
  }

  /** What readers had. */
  Optional<String> current() {
    return published()
        .filter(facts -> facts.replacedAt().isEmpty())
        .map(ExplanationEntry.VersionFacts::version)
        .findFirst();
  }

  /** Whether readers may have had a version whose record is gone. */
  boolean isPruned() {
    return current().isEmpty()
        && rows.values().stream()
            .flatMap(row -> row.facts().supersedes().stream())
            .anyMatch(version -> !has(version));
  }

  boolean has(String version) {
    return rows.containsKey(version);
  }

  Optional<String> runId(String version) {
    return row(version).runId();
  }

  /** Returns false if it was included already. All are, before any {@link #evidence} is taken. */
  boolean include(String version) {
    return explained.add(version);
  }

  /** Its chain stops at another included version, so that a long history is told only once. */
  ExplanationEntry evidence(String version) {
    Past row = row(version);
    Map<String, ExplanationEntry> earlier = new LinkedHashMap<>();
    Optional<String> next = row.facts().supersedes();
    while (next.filter(each -> has(each) && !earlier.containsKey(each)).isPresent()) {
      Past before = row(next.get());
      earlier.put(next.get(), aside(before.facts(), before));
      next = explained.contains(next.get()) ? Optional.empty() : before.facts().supersedes();
    }
    return new ExplanationEntry(
        row.facts(),
        row.runId().map(makings::of),
        List.copyOf(earlier.values()),
        next.filter(each -> !has(each)),
        List.copyOf(triesByVersion().getOrDefault(version, List.of())));
  }

  /** What the gate held back, and readers had not got. */
  List<ExplanationEntry> tries() {
    return rows.values().stream()
        .filter(
            row -> row.facts().publishedAt().isEmpty() && !row.facts().createdAt().isAfter(until))
        .flatMap(row -> heldBack(row).stream())
        .toList();
  }

  /** Each try goes to the first included version that had not been replaced before it. */
  private Map<String, List<ExplanationEntry>> triesByVersion() {
    if (triesByVersion == null) {
      NavigableMap<Instant, String> byEnd = new TreeMap<>();
      published()
          .filter(facts -> explained.contains(facts.version()))
          .forEach(
              facts -> byEnd.putIfAbsent(facts.replacedAt().orElse(Instant.MAX), facts.version()));
      Map<String, List<ExplanationEntry>> found = new HashMap<>();
      for (ExplanationEntry tried : tries()) {
        Map.Entry<Instant, String> owner = byEnd.ceilingEntry(tried.facts().createdAt());
        if (owner != null) {
          found.computeIfAbsent(owner.getValue(), unused -> new ArrayList<>()).add(tried);
        }
      }
      triesByVersion = found;
    }
    return triesByVersion;
  }

  private Optional<ExplanationEntry> heldBack(Past row) {
    ExplanationEntry.VersionFacts facts = row.facts();
    Optional<Approval.State> answer =
        row.runId().map(makings::of).stream()
            .flatMap(run -> run.approvals().stream())
            .filter(approval -> approval.kind() == Approval.Kind.PUBLISH)
            .map(Approval::state)
            .findFirst();
    if (answer.equals(Optional.of(Approval.State.PENDING))) {
      return Optional.of(aside(blocked(facts), row));
    }
    boolean held =
        facts.publication() == Publication.BLOCKED
            || facts.publication() == Publication.REJECTED
            || (facts.publication() == Publication.SUPERSEDED && answer.isPresent());
    return held ? Optional.of(aside(facts, row)) : Optional.empty();
  }

  private Stream<ExplanationEntry.VersionFacts> published() {
    return rows.values().stream().map(Past::facts).filter(facts -> facts.publishedAt().isPresent());
  }

  private ExplanationEntry aside(ExplanationEntry.VersionFacts facts, Past row) {
    return new ExplanationEntry(
        facts, row.runId().map(makings::of), List.of(), Optional.empty(), List.of());
  }

  private Past row(String version) {
    return requireNonNull(rows.get(version));
  }

  private ExplanationEntry.VersionFacts facts(ResultSet row, Optional<RetentionDeletion> deletion) throws SQLException {
    return new ExplanationEntry.VersionFacts(
        SlotRepository.read(row),
        row.getString("version"),
        ResultColumns.constant(row, "publication", Publication.class),
        row.getString("storage_ref"),
        row.getBoolean("fenced"),
        ResultColumns.number(row, "record_count"),
        JsonCodec.read(row.getString("verdict"), GateVerdict.class),
        ResultColumns.text(row, "adopted_from"),
        ResultColumns.text(row, "supersedes"),
        EpochMicros.toInstant(row.getLong("created_at")),
        ResultColumns.time(row, "published_at").filter(this::hadCome),
        ResultColumns.time(row, "replaced_at").filter(this::hadCome),
        AssetStates.invalidation(row).filter(notice -> hadCome(notice.at())),
        deletion);
  }

  private boolean hadCome(Instant time) {
    return !time.isAfter(until);
  }

  /** A version as it was before anyone decided on it. */
  private static ExplanationEntry.VersionFacts blocked(ExplanationEntry.VersionFacts facts) {
    return new ExplanationEntry.VersionFacts(
        facts.slot(),
        facts.version(),
        Publication.BLOCKED,
        facts.storageRef(),
        facts.fenced(),
        facts.recordCount(),
        facts.verdict(),
        facts.adoptedFrom(),
        Optional.empty(),
        facts.createdAt(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        facts.deletion());
  }
}
