package dev.penstock.testkit.simulation;

import static java.util.stream.Collectors.joining;

import dev.penstock.testkit.simulation.HistoryStep.Action;
import dev.penstock.testkit.simulation.ModelStore.Slot;
import dev.penstock.testkit.simulation.StepOutcome.Report;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One playing of a history, against the library and the model side by side. */
final class HistoryPlayback {
  /** Each step that was taken with its outcome, to be counted. */
  final List<String> events = new ArrayList<>();

  private final SimulatedHistory history;
  private final RulesModel model;
  private final ObservedOutputs outputs;
  private final List<String> transcript = new ArrayList<>();
  private Optional<ModelDisagreement> disagreement = Optional.empty();

  HistoryPlayback(SimulatedHistory history, SimulationWorkbench bench) {
    this.history = history;
    model = new RulesModel(history);
    outputs = new ObservedOutputs(history.kind(), bench);
    try {
      bench.clear(history.kind());
      try (SimulatedOperator operator = new SimulatedOperator(history, bench, outputs)) {
        for (HistoryStep drawn : history.steps()) {
          Optional<HistoryStep> step = model.resolve(drawn);
          if (step.isPresent()) {
            play(operator, step.get());
          }
        }
      }
    } catch (ModelDisagreement e) {
      disagreement = Optional.of(e);
    } catch (IOException | SQLException | RuntimeException e) {
      StringWriter trace = new StringWriter();
      e.printStackTrace(new PrintWriter(trace));
      disagreement =
          Optional.of(
              new ModelDisagreement("It threw " + e.getClass().getName(), trace.toString()));
    }
  }

  /** What kind of thing went wrong, if any did. */
  Optional<String> fault() {
    return disagreement.map(ModelDisagreement::getMessage);
  }

  /** The definition, the steps as commands, and what went wrong. */
  String script() {
    String definition = history.definition("silver-job", 0);
    return "# %s. silver.yaml has %s\n%s\n%s"
        .formatted(
            history.kind(),
            definition.substring(definition.indexOf("outputs")).strip()
                + (history.pooled() ? ", and a pool of 1" : ""),
            String.join("\n", transcript),
            disagreement
                .map(
                    e ->
                        (e.getMessage() + ".\n" + e.detail).strip().replaceAll("(?m)^", "# ")
                            + "\n")
                .orElse(""));
  }

  private void play(SimulatedOperator operator, HistoryStep step) throws IOException {
    model.tick(step);
    operator.setTime(model.now);
    Set<String> kept = model.mayNotDelete(step) ? outputs.inventory() : Set.of();
    Report report = operator.take(step);
    note(step, report, "");

    Map<Slot, List<String>> seen = outputs.view();
    try {
      model.play(step, report);
    } catch (ModelDisagreement e) {
      throw new ModelDisagreement(e.getMessage(), e.detail + "\n" + compare(seen));
    }
    model.location.catchUp(model.store, seen);
    if (!seen.equals(model.location.view())) {
      throw new ModelDisagreement(
          "Readers have the wrong data after " + step.action(), compare(seen));
    }
    if (!kept.isEmpty() && !outputs.inventory().containsAll(kept)) {
      throw new ModelDisagreement(
          "A copy of the store deleted data", "Of " + kept + ", it left " + outputs.inventory());
    }
    if (step.action() == Action.RECOVER && !history.kind().isTable() && !model.wasRestored()) {
      checkRetention(operator);
    }
  }

  private void checkRetention(SimulatedOperator operator) throws IOException {
    List<String> missing =
        operator.keptFolders().stream().filter(folder -> !Files.exists(Path.of(folder))).toList();
    if (!missing.isEmpty()) {
      throw new ModelDisagreement(
          "The store does not know that a version is deleted", missing.toString());
    }
    Optional<Set<Integer>> retained = model.retained();
    if (retained.isPresent() && !retained.get().containsAll(outputs.stamps())) {
      throw new ModelDisagreement(
          "Retention left too much",
          "The disk has " + outputs.stamps() + ", and only " + retained.get() + " may stay");
    }
  }

  private String compare(Map<Slot, List<String>> seen) {
    Map<Slot, List<String>> wanted = model.location.view();
    return Stream.concat(seen.keySet().stream(), wanted.keySet().stream())
        .distinct()
        .filter(slot -> !Objects.equals(seen.get(slot), wanted.get(slot)))
        .map(
            slot ->
                "%s%s has %s, and should have %s"
                    .formatted(
                        OutputKind.ASSETS.get(slot.stage()),
                        slot.day() == 0 ? "" : " day=" + LaunchRequest.date(slot.day()),
                        seen.getOrDefault(slot, List.of()),
                        wanted.getOrDefault(slot, List.of())))
        .sorted()
        .collect(joining("\n"));
  }

  private void note(HistoryStep step, Report report, String prefix) {
    events.add(step.action() + " " + report.outcome());
    step.twists().forEach(twist -> events.add("with " + twist));
    List<String> remarks = new ArrayList<>();
    if (step.action() == Action.LAUNCH) {
      remarks.add("v" + step.stamp());
    }
    step.twists().stream()
        .map(twist -> twist.text)
        .filter(text -> !text.isEmpty())
        .forEach(remarks::add);
    if (step.action() == Action.LAUNCH || report.outcome() != StepOutcome.DONE) {
      remarks.add(report.outcome().name());
    }
    transcript.add(
        prefix
            + step.command(history.kind())
            + (remarks.isEmpty() ? "" : "  # " + String.join("; ", remarks)));
    report
        .meanwhile()
        .ifPresent(
            inner -> {
              events.add("during a job: " + step.meanwhile().orElseThrow().action());
              transcript.add("  # While that job is half done:");
              note(step.meanwhile().orElseThrow(), inner, "  ");
            });
  }
}
