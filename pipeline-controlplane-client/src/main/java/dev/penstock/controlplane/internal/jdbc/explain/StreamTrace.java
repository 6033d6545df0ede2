package dev.penstock.controlplane.internal.jdbc.explain;

import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.PinRepository;
import dev.penstock.controlplane.internal.jdbc.step.StepLookup;
import dev.penstock.runtime.internal.explanation.StreamEvidence;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.asset.StreamPin;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds the steps that hold the rows which a run has read. Where their stream reads another, it
 * goes on by offsets, since a stream reads far beyond the version that it pinned at its start.
 */
public final class StreamTrace {
  private final StoreTx tx;
  private final ExplanationRepository repository;
  private final Map<String, List<StepRecord>> confirmed = new HashMap<>();
  private final Set<StreamEvidence> found = new LinkedHashSet<>();

  StreamTrace(StoreTx tx, ExplanationRepository repository) {
    this.tx = tx;
    this.repository = repository;
  }

  /** What a batch run has read of streams, and what those have read of others. */
  public static List<StreamEvidence> ofRun(StoreTx tx, String runId) {
    StreamTrace trace = new StreamTrace(tx, new ExplanationRepository(tx, Optional.empty()));
    PinRepository.ofRun(tx, runId).forEach(pin -> trace.addPin(runId, pin));
    return trace.evidence();
  }

  List<StreamEvidence> evidence() {
    return List.copyOf(found);
  }

  boolean isStep(String asset, String version) {
    return confirmed.getOrDefault(asset, List.of()).stream()
        .anyMatch(it -> it.version().version().equals(version));
  }

  /** Adds an asset's steps up to a version, if a stream made that. */
  void addAsset(String asset, String version) {
    List<StepRecord> all = steps(asset);
    IntStream.range(0, all.size())
        .filter(i -> all.get(i).version().version().equals(version))
        .forEach(
            i ->
                add(
                    new StreamEvidence(
                        asset,
                        Optional.empty(),
                        Optional.empty(),
                        Optional.empty(),
                        stretches(all.subList(0, i + 1)))));
  }

  /**
   * A reset counts if the interval was not yet behind it, since it may have skipped the interval's
   * rows.
   */
  void addPin(String runId, PinnedInput input) {
    if (input.stream().isEmpty()) {
      return;
    }
    StreamPin pin = input.stream().get();
    List<StepRecord> holding = new ArrayList<>();
    for (StepRecord record : steps(input.asset())) {
      StepRange steps = record.steps();
      if (steps.lastStep() > pin.step()) {
        break;
      }
      if (steps.kind() == StepRange.StepKind.RESET
          || pin.interval().map(steps.times()::overlaps).orElse(true)) {
        holding.add(record);
      } else if (holding.stream().allMatch(it -> it.steps().kind() == StepRange.StepKind.RESET)
          && steps.watermark().filter(pin.interval().orElseThrow().start()::isAfter).isPresent()) {
        holding.clear();
      }
    }
    add(
        new StreamEvidence(
            input.asset(),
            Optional.of(runId),
            Optional.of(pin),
            repository.lateAt(runId, input.asset()),
            stretches(holding)));
  }

  private void add(StreamEvidence evidence) {
    if (!found.add(evidence)) {
      return;
    }
    Map<String, List<StepRange>> byRun =
        evidence.stretches().stream()
            .collect(
                Collectors.groupingBy(
                    it -> it.run().runId(),
                    LinkedHashMap::new,
                    Collectors.mapping(StreamEvidence.StepStretch::steps, Collectors.toList())));
    byRun.forEach(
        (runId, read) -> {
          for (PinnedInput input : PinRepository.ofRun(tx, runId)) {
            List<StepRecord> sources =
                steps(input.asset()).stream()
                    .filter(source -> read.stream().anyMatch(it -> reads(it, source.steps())))
                    .toList();
            if (!sources.isEmpty()) {
              add(
                  new StreamEvidence(
                      input.asset(),
                      Optional.of(runId),
                      Optional.empty(),
                      Optional.empty(),
                      stretches(sources)));
            }
          }
        });
  }

  private static boolean reads(StepRange reader, StepRange writer) {
    return reader.kind() != StepRange.StepKind.RESET
        && writer.written().stream()
            .anyMatch(
                written ->
                    written.from().keySet().stream()
                        .anyMatch(
                            partition ->
                                Math.max(
                                        written.from().getOrDefault(partition, 0L),
                                        reader.from().offset(written.topic(), partition).orElse(0L))
                                    < Math.min(
                                        written.to().getOrDefault(partition, 0L),
                                        reader
                                            .to()
                                            .offset(written.topic(), partition)
                                            .orElse(0L))));
  }

  /** Joins the routine steps of a run that follow one another in the input. */
  private List<StreamEvidence.StepStretch> stretches(List<StepRecord> records) {
    Deque<StepRecord> joined = new ArrayDeque<>();
    for (StepRecord next : records) {
      StepRecord last = joined.peekLast();
      boolean follows =
          last != null
              && last.steps().kind() == StepRange.StepKind.ROUTINE
              && next.steps().kind() == StepRange.StepKind.ROUTINE
              && last.version().runId().equals(next.version().runId())
              && last.steps().to().equals(next.steps().from());
      joined.add(follows ? joined.removeLast().through(next) : next);
    }
    return joined.stream()
        .map(
            record ->
                new StreamEvidence.StepStretch(
                    repository.producingRun(record.version().runId().orElseThrow()),
                    record.steps(),
                    record.version().recordCount().orElse(0L),
                    record.steps().approvalId().flatMap(id -> ApprovalRepository.find(tx, id))))
        .toList();
  }

  private List<StepRecord> steps(String asset) {
    return confirmed.computeIfAbsent(asset, name -> StepLookup.holding(tx, name, Optional.empty()));
  }
}
