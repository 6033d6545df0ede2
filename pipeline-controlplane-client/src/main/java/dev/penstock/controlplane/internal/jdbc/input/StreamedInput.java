package dev.penstock.controlplane.internal.jdbc.input;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.step.StepLookup;
import dev.penstock.controlplane.internal.jdbc.step.StepRepository;
import dev.penstock.controlplane.internal.jdbc.step.StepRow;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.asset.StreamPin;
import dev.penstock.runtime.internal.model.stream.LogPosition;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Decides whether a batch run can read a streamed asset yet, and which part of it. */
public final class StreamedInput {
  private final StoreTx tx;
  private final AssetLayout layout;
  private final Optional<Interval> events;
  private final Optional<StepRange> head;
  private @Nullable List<StepRecord> resets;

  /** For the input of a run that has this interval. */
  public StreamedInput(
      StoreTx tx, InputSpec input, AssetLayout layout, Optional<Interval> interval) {
    this.tx = tx;
    this.layout = layout;
    events = interval.filter(any -> !input.snapshot());
    head = StepRepository.head(tx, layout.asset()).map(StepRow::steps);
  }

  /** Whether the confirmed watermark has reached the end of what the run reads. */
  public boolean isComplete() {
    return events.isEmpty()
        || head.flatMap(StepRange::watermark)
            .filter(time -> !time.isBefore(events.get().end()))
            .isPresent();
  }

  /** Narrows the choice of the asset's current version. */
  InputChoice narrow(InputChoice whole) {
    Optional<String> eventTime = layout.streamed().flatMap(StreamSpec.StreamedOutput::eventTime);
    if (events.isPresent() && eventTime.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot read %s by interval: its stream declares no event_time for it. Add one to that output, or set mode: read_snapshot on this input."
              .formatted(layout.asset()));
    }
    if (!isComplete()) {
      String watermark =
          head.flatMap(StepRange::watermark)
              .map(time -> "its watermark is " + time)
              .orElse("it has no watermark yet");
      return new InputChoice(
          List.of(),
          List.of(AssetSlot.whole(layout.asset())),
          " (%s, and must reach %s)".formatted(watermark, events.orElseThrow().end()));
    }
    if (head.isEmpty()) {
      return whole;
    }
    List<StepRange> holding =
        StepLookup.holding(tx, layout.asset(), events).stream().map(StepRecord::steps).toList();
    List<OffsetRanges> written = written(holding, head.get());
    StreamPin pin =
        new StreamPin(
            events,
            eventTime,
            head.get().watermark(),
            holding.stream()
                .findFirst()
                .map(StepRange::firstStep)
                .orElse(head.get().lastStep() + 1),
            head.get().lastStep(),
            written.stream().findFirst().map(OffsetRanges::topicId),
            cover(written));
    InputChoice.ChosenInput current = whole.chosen().get(0);
    return new InputChoice(
        List.of(new InputChoice.ChosenInput(current.pin().with(pin), true, current.version())),
        List.of(),
        "");
  }

  /**
   * Where the wanted rows are in a topic. If some went to a topic that has since been made anew,
   * only their ranges are given, so that the reader fails and names them.
   */
  private List<OffsetRanges> written(List<StepRange> holding, StepRange last) {
    Optional<String> topicId = last.written().map(OffsetRanges::topicId);
    List<OffsetRanges> found =
        holding.stream()
            .filter(
                steps ->
                    steps.written().map(OffsetRanges::topicId).equals(topicId)
                        || !wasReadAgain(steps))
            .flatMap(steps -> steps.written().stream())
            .filter(ranges -> !ranges.from().equals(ranges.to()))
            .toList();
    return found.stream().filter(it -> it.topicId().equals(found.get(0).topicId())).toList();
  }

  /**
   * Whether a later reset went back to before these steps, so that their rows were written anew.
   */
  private boolean wasReadAgain(StepRange steps) {
    if (resets == null) {
      resets = StepLookup.resets(tx, layout.asset());
    }
    return resets.stream()
        .map(StepRecord::steps)
        .anyMatch(
            reset ->
                reset.firstStep() > steps.lastStep()
                    && LogPosition.in(reset.to())
                        .map(LogPosition::startsSnapshot)
                        .orElseGet(
                            () ->
                                !steps.to().hasOtherTopicThan(reset.to())
                                    && steps.from().distanceTo(reset.to()) == 0));
  }

  private static List<StreamPin.PartitionRange> cover(List<OffsetRanges> written) {
    Map<Integer, StreamPin.PartitionRange> ranges = new TreeMap<>();
    for (OffsetRanges each : written) {
      each.from()
          .forEach(
              (partition, from) -> {
                long to = each.to().getOrDefault(partition, from);
                if (from < to) {
                  ranges.merge(
                      partition,
                      new StreamPin.PartitionRange(partition, from, to),
                      (a, b) ->
                          new StreamPin.PartitionRange(
                              partition, Math.min(a.from(), b.from()), Math.max(a.to(), b.to())));
                }
              });
    }
    return List.copyOf(ranges.values());
  }
}
