package dev.penstock.cli.internal.asset;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.internal.explanation.ExplanationEntry;
import dev.penstock.runtime.internal.explanation.ExplanationEntry.VersionFacts;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Approval;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Formats the evidence for one version, such as its run and its checks, as labelled lines. */
final class EvidenceText {
  private static final int MAX_SHOWN = 5;

  private EvidenceText() {}

  /** Tells whether anything happened to the version besides an ordinary publication. */
  static boolean isNotable(ExplanationEntry evidence) {
    VersionFacts facts = evidence.facts();
    return facts.supersedes().isPresent()
        || facts.replacedAt().isPresent()
        || facts.invalidation().isPresent()
        || facts.deletion().isPresent()
        || !evidence.tries().isEmpty()
        || !evidence.approvals().isEmpty()
        || !failed(evidence).isEmpty();
  }

  static List<String> of(ExplanationEntry evidence) {
    VersionFacts facts = evidence.facts();
    List<String> lines = new ArrayList<>();
    String replaced = facts.replacedAt().map(at -> ", replaced " + time(at)).orElse("");
    lines.add(line("Version", version(facts) + replaced));
    lines.add(origin(evidence));
    if (evidence.run().isPresent()) {
      ExplanationEntry.ProducingRun run = evidence.run().get();
      String rulings =
          run.rulings().stream()
              .map(each -> ", " + each.rule() + " " + each.outcome())
              .collect(joining());
      int checks = evidence.checks().size();
      int passed = checks - failed(evidence).size();
      lines.add(line("Code", code(run)));
      lines.add(line("Policy", "version " + run.policyVersion() + rulings));
      lines.add(line("Checks", checks == 0 ? "none" : passed + " of " + checks + " passed"));
    }
    lines.addAll(remarks(evidence));
    evidence.earlier().stream()
        .limit(MAX_SHOWN)
        .forEach(earlier -> lines.addAll(relatedVersion("Superseded", earlier)));
    more(evidence.earlier().size()).ifPresent(more -> lines.add(line("Superseded", more)));
    evidence.pruned().ifPresent(version -> lines.add(line("Superseded", version + " (pruned)")));
    lines.addAll(withheld(evidence.tries()));
    return lines;
  }

  /** Formats the latest of the versions that were made but not published. */
  static List<String> withheld(List<ExplanationEntry> tries) {
    List<String> lines = new ArrayList<>();
    tries.stream()
        .skip(Math.max(0, tries.size() - MAX_SHOWN))
        .forEach(each -> lines.addAll(relatedVersion("Withheld", each)));
    more(tries.size()).ifPresent(more -> lines.add(line("Withheld", more)));
    return lines;
  }

  static String line(String label, String text) {
    return "%-11s %s".formatted(label, text);
  }

  private static List<String> relatedVersion(String label, ExplanationEntry evidence) {
    List<String> lines = new ArrayList<>(List.of(line(label, version(evidence.facts()))));
    Stream.concat(Stream.of(origin(evidence)), remarks(evidence).stream())
        .forEach(line -> lines.add("  " + line));
    return lines;
  }

  private static List<String> remarks(ExplanationEntry evidence) {
    List<String> lines = new ArrayList<>();
    List<CheckResult> failed = failed(evidence);
    for (CheckResult check : failed.subList(0, Math.min(failed.size(), MAX_SHOWN))) {
      String severity = check.severity().name().toLowerCase(Locale.ROOT);
      String text =
          "%s %s (%s): %s".formatted(check.id(), check.outcome(), severity, check.message());
      lines.add(line("Check", text));
    }
    more(failed.size()).ifPresent(more -> lines.add(line("Check", more)));
    evidence.approvals().forEach(approval -> lines.add(line("Approval", approval(approval))));
    evidence
        .facts()
        .invalidation()
        .ifPresent(notice -> lines.add(line("Invalidated", notice.text())));
    if (evidence.isDeleted()) {
      String when = evidence.deletedAt().map(at -> " at " + time(at)).orElse("");
      lines.add(line("Deleted", "its data was deleted by retention" + when));
    }
    return lines;
  }

  private static String version(VersionFacts facts) {
    return facts.version()
        + ", "
        + facts
            .publishedAt()
            .map(at -> "published " + time(at))
            .orElse(facts.publication() + ", made " + time(facts.createdAt()))
        + facts.recordCount().map(rows -> ", " + SafeText.count(rows, "row")).orElse("");
  }

  private static String origin(ExplanationEntry evidence) {
    VersionFacts facts = evidence.facts();
    if (evidence.run().isEmpty()) {
      return facts
          .adoptedFrom()
          .map(store -> line("Adopted", "from the store " + store))
          .orElse(line("Recorded", "from outside, at " + facts.storageRef()));
    }
    ExplanationEntry.ProducingRun run = evidence.run().get();
    ExplanationEntry.RequestFacts request = run.request();
    return line(
        "Run",
        "%s of %s, %s by %s"
                .formatted(run.runId(), run.pipelineId(), request.reason(), request.by())
            + (request.parentPruned() ? ", after a pruned run" : "")
            + (request.why().isEmpty() ? "" : ": " + request.why()));
  }

  static String code(ExplanationEntry.ProducingRun run) {
    return Stream.of(
            Optional.of("definition " + run.definitionDigest().substring(0, 12)),
            run.pipelineVersion().map(version -> "version " + version),
            run.worker().flatMap(WorkerIdentity::gitSha).map(sha -> "git " + sha),
            run.worker().flatMap(WorkerIdentity::imageDigest).map(image -> "image " + image),
            run.worker().map(worker -> "worker " + worker.name()))
        .flatMap(Optional::stream)
        .collect(joining(", "));
  }

  static String approval(Approval approval) {
    String what =
        approval.waivedChecks().isEmpty()
            ? "for the "
                + approval.kind().name().toLowerCase(Locale.ROOT)
                + approval.decisions().stream()
                    .map(each -> ", rule " + each.rule())
                    .collect(joining())
            : "to publish despite " + String.join(", ", approval.waivedChecks());
    return what
        + ": "
        + approval.state()
        + approval.decidedBy().map(by -> " by " + by).orElse("")
        + approval.decidedAt().map(at -> " at " + time(at)).orElse("")
        + approval.reason().map(why -> ": " + why).orElse("");
  }

  private static List<CheckResult> failed(ExplanationEntry evidence) {
    return evidence.checks().stream()
        .filter(check -> check.outcome() != CheckOutcome.PASSED)
        .toList();
  }

  private static Optional<String> more(int count) {
    return count > MAX_SHOWN
        ? Optional.of((count - MAX_SHOWN) + " more; --json has them all")
        : Optional.empty();
  }

  private static Instant time(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS);
  }
}
