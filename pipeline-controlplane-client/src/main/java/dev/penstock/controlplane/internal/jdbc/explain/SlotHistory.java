package dev.penstock.controlplane.internal.jdbc.explain;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.internal.explanation.ExplanationEntry;
import dev.penstock.runtime.internal.explanation.ExplanationEntry.ProducingRun;
import dev.penstock.runtime.internal.explanation.ExplanationEntry.VersionFacts;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Publication;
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
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The versions of one slot as they stood at one time, and which of them an explanation includes.
 */
final class SlotHistory {
  record RecordedVersion(VersionFacts facts, Optional<String> runId) {}

  /** Oldest first. Later versions are here too, so that a missing one is known to be pruned. */
  private final Map<String, RecordedVersion> versions = new LinkedHashMap<>();

  private final Function<String, ProducingRun> runs;
  private final Instant until;
  private final Set<String> included = new HashSet<>();
  private @Nullable Map<String, List<ExplanationEntry>> withheldByVersion;

  SlotHistory(List<RecordedVersion> versions, Function<String, ProducingRun> runs, Instant until) {
    versions.forEach(version -> this.versions.put(version.facts().version(), version));
    this.runs = runs;
    this.until = until;
  }

  /** The version that readers had. */
  Optional<String> current() {
    return published()
        .filter(facts -> facts.replacedAt().isEmpty())
        .map(VersionFacts::version)
        .findFirst();
  }

  /** Whether readers may have had a version whose record is gone. */
  boolean isPruned() {
    return current().isEmpty()
        && versions.values().stream()
            .flatMap(each -> each.facts().supersedes().stream())
            .anyMatch(version -> !has(version));
  }

  boolean has(String version) {
    return versions.containsKey(version);
  }

  RecordedVersion get(String version) {
    return requireNonNull(versions.get(version));
  }

  /** Returns false for a repeat. Include all versions before the first call of {@link #entry}. */
  boolean include(String version) {
    return included.add(version);
  }

  /** The list of earlier versions stops at another included one, so a history is told only once. */
  ExplanationEntry entry(String version) {
    RecordedVersion own = get(version);
    Map<String, ExplanationEntry> earlier = new LinkedHashMap<>();
    Optional<String> next = own.facts().supersedes();
    while (next.filter(each -> has(each) && !earlier.containsKey(each)).isPresent()) {
      RecordedVersion before = get(next.get());
      earlier.put(next.get(), briefEntry(before.facts(), before.runId()));
      next = included.contains(next.get()) ? Optional.empty() : before.facts().supersedes();
    }
    if (withheldByVersion == null) {
      withheldByVersion = withheldByVersion();
    }
    return new ExplanationEntry(
        own.facts(),
        own.runId().map(runs),
        List.copyOf(earlier.values()),
        next.filter(each -> !has(each)),
        List.copyOf(withheldByVersion.getOrDefault(version, List.of())));
  }

  /** The versions that the gate had held back from readers. */
  List<ExplanationEntry> withheld() {
    return versions.values().stream()
        .filter(each -> each.facts().publishedAt().isEmpty())
        .filter(each -> !each.facts().createdAt().isAfter(until))
        .flatMap(each -> ifWithheld(each.facts(), each.runId()).stream())
        .toList();
  }

  /** Lists each withheld version under the first included one that was not replaced before it. */
  private Map<String, List<ExplanationEntry>> withheldByVersion() {
    NavigableMap<Instant, String> byEnd = new TreeMap<>();
    published()
        .filter(facts -> included.contains(facts.version()))
        .forEach(
            facts -> byEnd.putIfAbsent(facts.replacedAt().orElse(Instant.MAX), facts.version()));
    Map<String, List<ExplanationEntry>> found = new HashMap<>();
    for (ExplanationEntry held : withheld()) {
      Map.Entry<Instant, String> owner = byEnd.ceilingEntry(held.facts().createdAt());
      if (owner != null) {
        found.computeIfAbsent(owner.getValue(), unused -> new ArrayList<>()).add(held);
      }
    }
    return found;
  }

  private Optional<ExplanationEntry> ifWithheld(VersionFacts facts, Optional<String> runId) {
    Optional<Approval.State> answer =
        runId.map(runs).stream()
            .flatMap(run -> run.approvals().stream())
            .filter(approval -> approval.kind() == Approval.Kind.PUBLISH)
            .map(Approval::state)
            .findFirst();
    if (answer.equals(Optional.of(Approval.State.PENDING))) {
      return Optional.of(briefEntry(undecided(facts), runId));
    }
    boolean held =
        facts.publication() == Publication.BLOCKED
            || facts.publication() == Publication.REJECTED
            || (facts.publication() == Publication.SUPERSEDED && answer.isPresent());
    return held ? Optional.of(briefEntry(facts, runId)) : Optional.empty();
  }

  private Stream<VersionFacts> published() {
    return versions.values().stream()
        .map(RecordedVersion::facts)
        .filter(facts -> facts.publishedAt().isPresent());
  }

  private ExplanationEntry briefEntry(VersionFacts facts, Optional<String> runId) {
    return new ExplanationEntry(facts, runId.map(runs), List.of(), Optional.empty(), List.of());
  }

  /** A version as it was while it was blocked, before anyone decided on it. */
  private static VersionFacts undecided(VersionFacts facts) {
    return new VersionFacts(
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
