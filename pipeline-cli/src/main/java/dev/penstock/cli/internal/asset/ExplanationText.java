package dev.penstock.cli.internal.asset;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.penstock.cli.internal.terminal.TextTree;
import dev.penstock.runtime.internal.explanation.ExplanationEntry;
import dev.penstock.runtime.internal.explanation.StoredExplanation;
import dev.penstock.runtime.internal.explanation.StoredExplanation.InputKind;
import dev.penstock.runtime.internal.explanation.StoredExplanation.InputRead;
import dev.penstock.runtime.internal.explanation.StreamEvidence;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Formats an explanation as a tree of assets. If it draws on many versions of one asset, only the
 * notable ones are described.
 */
final class ExplanationText {
  private static final int MAX_SHOWN = 5;

  /** The root's key. It is no asset's name, so the root's own asset can be among its inputs. */
  private static final String SUBJECT = "";

  private record SlotVersion(AssetSlot slot, Optional<String> id) {}

  private final StoredExplanation explanation;
  private final Set<SlotVersion> kept;
  private final Map<String, List<ExplanationEntry>> byAsset;
  private final Map<String, List<InputRead>> byRun;

  ExplanationText(StoredExplanation explanation) {
    this.explanation = explanation;
    kept =
        explanation.sources().stream()
            .filter(each -> !each.isDeleted())
            .map(each -> new SlotVersion(each.facts().slot(), Optional.of(each.version())))
            .collect(toSet());
    byAsset =
        explanation.sources().stream()
            .sorted(Comparator.comparing(each -> each.facts().slot()))
            .collect(groupingBy(ExplanationEntry::asset));
    byRun = explanation.inputs().stream().collect(groupingBy(InputRead::runId));
  }

  String render() {
    return TextTree.draw(
        SUBJECT,
        name ->
            inputs(name)
                .filter(read -> read.kind() == InputKind.PINNED)
                .map(read -> read.slot().asset())
                .distinct()
                .sorted()
                .toList(),
        this::lines);
  }

  private List<String> lines(String name) {
    List<ExplanationEntry> versions = versions(name);
    List<String> lines = new ArrayList<>();
    if (name.equals(SUBJECT)) {
      lines.add(explanation.slot() + explanation.asOf().map(time -> ", as of " + time).orElse(""));
      lines.addAll(explanation.evidence().map(EvidenceText::of).orElseGet(this::unpublished));
    } else if (versions.size() == 1) {
      lines.add(versions.get(0).facts().slot().toString());
      lines.addAll(EvidenceText.of(versions.get(0)));
    } else {
      lines.addAll(summarize(name, versions));
    }
    lines.addAll(StreamEvidenceText.of(streams(name)));
    unpinned(name, InputKind.EXTERNAL, "External").ifPresent(lines::add);
    unpinned(name, InputKind.SKIPPED, "Skipped").ifPresent(lines::add);
    unpinned(name, InputKind.PRUNED, "Pruned").ifPresent(lines::add);
    inputs(name)
        .filter(read -> read.deletion().isPresent() && isStillKept(read))
        .flatMap(read -> read.storageRef().stream())
        .distinct()
        .limit(MAX_SHOWN)
        .map(snapshot -> "its input snapshot " + snapshot + " was deleted by retention")
        .forEach(text -> lines.add(EvidenceText.line("Deleted", text)));
    return lines;
  }

  /** A table's later snapshots may still hold the version that a run read in an earlier one. */
  private boolean isStillKept(InputRead read) {
    return kept.contains(new SlotVersion(read.slot(), read.version()));
  }

  private List<String> unpublished() {
    List<String> lines = new ArrayList<>();
    lines.add(
        explanation.pruned()
            ? "No version is on record for that time: earlier ones were pruned."
            : "Nothing was published.");
    lines.addAll(EvidenceText.withheld(explanation.tries()));
    return lines;
  }

  private static List<String> summarize(String asset, List<ExplanationEntry> versions) {
    List<AssetSlot> slots = versions.stream().map(each -> each.facts().slot()).distinct().toList();
    List<ExplanationEntry> notable =
        versions.stream()
            .filter(EvidenceText::isNotable)
            .sorted(
                Comparator.comparing(
                    each -> each.approvals().isEmpty() && each.invalidation().isEmpty()))
            .toList();
    List<String> lines = new ArrayList<>();
    String count = ": " + SafeText.count(versions.size(), "version") + " of ";
    lines.add(asset + (slots.size() == versions.size() ? " " : count) + AssetSlot.range(slots));
    for (ExplanationEntry each : notable.subList(0, Math.min(notable.size(), MAX_SHOWN))) {
      lines.add(AssetSlot.range(List.of(each.facts().slot())));
      EvidenceText.of(each).forEach(line -> lines.add("  " + line));
    }
    if (notable.size() > MAX_SHOWN) {
      lines.add("and " + (notable.size() - MAX_SHOWN) + " more of note; --json has them all");
    }
    long deleted = versions.stream().filter(ExplanationEntry::isDeleted).count();
    if (deleted > 0 && notable.size() > MAX_SHOWN) {
      lines.add("the data of " + SafeText.count(deleted, "version") + " was deleted by retention");
    }
    if (notable.size() < versions.size()) {
      lines.add(
          SafeText.count(
                  versions.size() - notable.size(), notable.isEmpty() ? "version" : "other version")
              + " with no failed check, approval or correction");
    }
    return lines;
  }

  private Optional<String> unpinned(String name, InputKind kind, String label) {
    List<String> all =
        inputs(name)
            .filter(read -> read.kind() == kind)
            .map(read -> read.slot() + (kind == InputKind.EXTERNAL ? location(read) : ""))
            .distinct()
            .toList();
    String shown = all.stream().limit(MAX_SHOWN).collect(joining(", "));
    String more = all.size() > MAX_SHOWN ? " and " + (all.size() - MAX_SHOWN) + " more" : "";
    return all.isEmpty() ? Optional.empty() : Optional.of(EvidenceText.line(label, shown + more));
  }

  private static String location(InputRead read) {
    return read.storageRef().map(where -> " at " + where).orElse("");
  }

  private List<ExplanationEntry> versions(String name) {
    return name.equals(SUBJECT)
        ? explanation.evidence().stream().toList()
        : byAsset.getOrDefault(name, List.of());
  }

  private Stream<InputRead> inputs(String name) {
    return Stream.concat(
            versions(name).stream().flatMap(each -> each.runId().stream()),
            streams(name).stream()
                .flatMap(read -> read.stretches().stream())
                .map(stretch -> stretch.run().runId()))
        .distinct()
        .flatMap(runId -> byRun.getOrDefault(runId, List.of()).stream());
  }

  private List<StreamEvidence> streams(String name) {
    return explanation.streams().stream()
        .filter(read -> read.readBy().isEmpty() ? name.equals(SUBJECT) : name.equals(read.asset()))
        .toList();
  }
}
