package dev.penstock.controlplane.internal.jdbc.input;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.input.InputChoice.ChosenInput;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidInputs;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidSourceSearch.InputVersion;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidSourceSearch.InvalidInput;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The versions of its inputs that a run reads, and the inputs that it lacks. */
public final class InputPins {
  private final StoreTx tx;
  private final List<ChosenInput> chosen = new ArrayList<>();
  private final List<AssetSlot> gaps = new ArrayList<>();
  private final Map<OnMissing, List<String>> missing = new EnumMap<>(OnMissing.class);

  private InputPins(StoreTx tx) {
    this.tx = tx;
  }

  /**
   * Finds the current version of each input, and keeps them all from being replaced or retired
   * until the transaction ends. So a run with a later order never has older inputs.
   *
   * @param fresh whether {@code freshness_required} counts
   */
  public static InputPins choose(
      StoreTx tx, PipelineSpec definition, Optional<Interval> interval, boolean fresh) {
    tx.lockShared(
        "asset",
        definition.inputs().stream()
            .filter(input -> input.external().isEmpty())
            .map(InputSpec::asset)
            .toList());
    InputPins pins = new InputPins(tx);
    definition.inputs().forEach(input -> pins.add(input, interval, definition.isStream()));
    List<InputVersion> doubtful =
        pins.chosen.stream().map(ChosenInput::version).filter(InputVersion::isDoubtful).toList();
    if (!doubtful.isEmpty()) {
      InvalidInputs.among(tx, doubtful, definition.slots(interval))
          .forEach(invalid -> pins.note(OnMissing.WAIT, invalid.awaited()));
    }
    if (fresh) {
      definition.inputs().forEach(pins::requireFresh);
    }
    return pins;
  }

  /** The failure of a run whose input, or what that was made from, has been declared invalid. */
  public static Optional<StoredFailure> invalidation(StoreTx tx, String runId) {
    return InvalidInputs.ofRun(tx, runId).map(InvalidInput::sentence).map(InputPins::conflict);
  }

  /** As {@link #invalidation}, and also if an input that keeps no old versions was rewritten. */
  public static Optional<StoredFailure> disturbance(StoreTx tx, String runId) {
    return InputRepository.rewritten(tx, runId)
        .map("The input %s was written again during the run, and keeps no old versions."::formatted)
        .map(InputPins::conflict)
        .or(() -> invalidation(tx, runId));
  }

  /** What is not published, among the inputs that ask for this treatment. */
  public List<String> missing(OnMissing treatment) {
    return missing.getOrDefault(treatment, List.of());
  }

  /** Whether no input is missing, and none could be rewritten under the run. */
  public boolean areSettled() {
    return missing.isEmpty()
        && chosen.stream().allMatch(each -> each.versioned() || each.pin().version().isEmpty());
  }

  /** The pins, in the order in which {@code PinRepository.ofRun} gives them once they are saved. */
  public List<PinnedInput> all() {
    return chosen.stream()
        .map(ChosenInput::pin)
        .sorted(Comparator.comparing(PinnedInput::slot))
        .toList();
  }

  public void save(String runId) {
    InputRepository.save(tx, runId, chosen, gaps);
  }

  private void add(InputSpec input, Optional<Interval> interval, boolean ofStream) {
    InputChoice choice =
        input
            .external()
            .map(location -> InputChoice.external(input.asset(), location))
            .orElseGet(() -> chooseVersions(input, interval, ofStream));
    chosen.addAll(choice.chosen());
    if (input.onMissing() == OnMissing.SKIP) {
      gaps.addAll(choice.absent());
    } else {
      choice.absent().forEach(slot -> note(input.onMissing(), slot + choice.remark()));
    }
  }

  private InputChoice chooseVersions(
      InputSpec input, Optional<Interval> interval, boolean ofStream) {
    Optional<AssetLayout> layout =
        AssetRepository.find(tx, input.asset())
            .filter(AssetRow::partitioningFixed)
            .map(AssetRow::layout);
    InputChoice choice =
        InputChoice.of(
            input,
            layout,
            interval,
            (first, last) -> InputRepository.current(tx, layout.orElseThrow(), first, last));
    return layout
        .filter(it -> it.isStreamed() && !ofStream)
        .map(it -> new StreamedInput(tx, input, it, interval).narrow(choice))
        .orElse(choice);
  }

  private void requireFresh(InputSpec input) {
    if (input.freshness().isEmpty()) {
      return;
    }
    Duration within = input.freshness().get();
    Optional<Instant> latest = InputRepository.lastPublished(tx, input.asset());
    if (latest.isPresent() && EpochMicros.of(latest.get()) < tx.now() - EpochMicros.of(within)) {
      Instant shown = latest.get().truncatedTo(ChronoUnit.SECONDS);
      note(
          OnMissing.WAIT,
          "%s (last published at %s, more than %s ago)"
              .formatted(input.asset(), shown, SafeText.duration(within)));
    }
  }

  private void note(OnMissing treatment, String what) {
    missing.computeIfAbsent(treatment, unused -> new ArrayList<>()).add(what);
  }

  private static StoredFailure conflict(String message) {
    return new StoredFailure(FailureClass.CONFLICT, message, true);
  }
}
