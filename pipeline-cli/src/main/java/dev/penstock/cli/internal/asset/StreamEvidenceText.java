package dev.penstock.cli.internal.asset;

import dev.penstock.runtime.internal.explanation.StreamEvidence;
import dev.penstock.runtime.internal.model.asset.StreamPin;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.text.SafeText;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Formats what was read of one streamed asset, as labelled lines. */
final class StreamEvidenceText {
  private static final int MAX_SHOWN = 5;

  private StreamEvidenceText() {}

  static List<String> of(List<StreamEvidence> reads) {
    List<String> lines =
        new ArrayList<>(
            limited(
                "Pinned",
                reads.stream().flatMap(read -> read.pin().map(pin -> pinned(read, pin)).stream())));
    List<StreamEvidence.StepStretch> stretches =
        reads.stream()
            .flatMap(read -> read.stretches().stream())
            .distinct()
            .sorted(Comparator.comparingLong(it -> it.steps().firstStep()))
            .toList();
    for (StepRange.StepKind kind : StepRange.StepKind.values()) {
      String label =
          switch (kind) {
            case ROUTINE -> "Steps";
            case WAIVED -> "Waived";
            case RESET -> "Reset";
          };
      lines.addAll(
          limited(
              label,
              stretches.stream()
                  .filter(it -> it.steps().kind() == kind)
                  .map(StreamEvidenceText::stretch)));
    }
    return lines;
  }

  private static List<String> pinned(StreamEvidence read, StreamPin pin) {
    return Stream.of(
            Optional.of(
                pin.interval().map(events -> "events in " + events).orElse("all rows")
                    + ", at step "
                    + pin.step()
                    + pin.watermark().map(time -> " and watermark " + time).orElse("")),
            pin.topicId().map(any -> EvidenceText.line("Offsets", pin.describeRanges())),
            read.lateAt()
                .map(
                    time ->
                        EvidenceText.line(
                            "Late row",
                            "confirmed "
                                + time.truncatedTo(ChronoUnit.SECONDS)
                                + ", and not read")))
        .flatMap(Optional::stream)
        .toList();
  }

  private static List<String> stretch(StreamEvidence.StepStretch stretch) {
    StepRange steps = stretch.steps();
    return Stream.of(
            Optional.of(
                "%s of %s, run %s: %s, %s"
                    .formatted(
                        stretch.numbers(),
                        stretch.run().pipelineId(),
                        stretch.run().runId(),
                        SafeText.count(stretch.rows(), "row"),
                        SafeText.count(steps.letters(), "dead letter"))),
            Optional.of(
                EvidenceText.line(
                    "Input", "from " + steps.from().describe() + " to " + steps.to().describe())),
            Optional.of(EvidenceText.line("Code", EvidenceText.code(stretch.run()))),
            stretch
                .approval()
                .map(approval -> EvidenceText.line("Approval", EvidenceText.approval(approval))))
        .flatMap(Optional::stream)
        .toList();
  }

  /** The latest few items, each of which is a line and its details. */
  private static List<String> limited(String label, Stream<List<String>> items) {
    List<List<String>> all = items.toList();
    List<String> lines = new ArrayList<>();
    if (all.size() > MAX_SHOWN) {
      lines.add(
          EvidenceText.line(label, (all.size() - MAX_SHOWN) + " earlier; --json has them all"));
    }
    for (List<String> item : all.subList(Math.max(0, all.size() - MAX_SHOWN), all.size())) {
      lines.add(EvidenceText.line(label, item.get(0)));
      item.stream().skip(1).forEach(detail -> lines.add("  " + detail));
    }
    return lines;
  }
}
