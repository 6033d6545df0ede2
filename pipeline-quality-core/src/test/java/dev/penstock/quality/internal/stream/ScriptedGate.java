package dev.penstock.quality.internal.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.EventSpans;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StepWaiver;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A stream with one output, whose steps a test screens and judges with no store and no broker. */
final class ScriptedGate {
  static final String ASSET = "gold.cases";
  static final String TOPIC = "topic: cases, connection: main";

  record Case(@Nullable Long id, @Nullable String note, @Nullable Double amount) {}

  final PipelineSpec spec;
  WindowGate gate;
  StreamState state = StreamState.NEW;
  Instant now = Instant.parse("2026-03-01T12:00:00Z");
  private StepScreen screen;

  /**
   * The properties are a YAML list's items, and {@code more} are further lines of the definition.
   */
  ScriptedGate(Path folder, String properties, String tableRules, String more) {
    spec = load(folder, contract(properties, tableRules), TOPIC, more);
    gate = new WindowGate(spec);
    screen = new StepScreen(gate.rules(ASSET));
  }

  static String contract(String properties, String tableRules) {
    return """
        apiVersion: v3.1.0
        kind: DataContract
        id: cases
        version: 1.0.0
        status: active
        schema:
          - name: cases
            properties: [%s]
            quality: [%s]
        """
        .formatted(properties, tableRules);
  }

  static PipelineSpec load(Path folder, String contract, String output, String more) {
    return ((LoadedDefinition) definition(folder, contract, output, more)).spec();
  }

  static Definition definition(Path folder, String contract, String output, String more) {
    try {
      Files.writeString(folder.resolve("cases.yaml"), contract);
      return Definition.load(
          Files.writeString(
              folder.resolve("pipeline.yaml"),
              """
          pipeline: cases
          owner: enforcement
          runtime: kafka
          stream: {window: 100s}
          inputs: [{asset: raw.cases, topic: raw, connection: main}]
          outputs: [{asset: gold.cases, contract: cases.yaml, %s}]
          %s
          """
                  .formatted(output, more)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** So many good rows, and then so many whose note is null. */
  static List<Case> notes(int good, int nulls) {
    List<Case> rows = new ArrayList<>(Collections.nCopies(good, new Case(1L, "a", 1.0)));
    rows.addAll(Collections.nCopies(nulls, new Case(1L, null, 1.0)));
    return rows;
  }

  static List<Case> amounts(double... amounts) {
    return Arrays.stream(amounts).mapToObj(amount -> new Case(1L, "a", amount)).toList();
  }

  ScriptedGate after(long seconds) {
    now = now.plusSeconds(seconds);
    return this;
  }

  /** Forgets all that is not in the store. */
  ScriptedGate restart() {
    gate = new WindowGate(spec);
    screen = new StepScreen(gate.rules(ASSET));
    return this;
  }

  /** Judges a step, and leaves the state alone. */
  StepSubmission judge(List<?> rows) throws InterruptedException {
    Set<Integer> bad = screen.screen(rows).keySet();
    screen.tally(
        IntStream.range(0, rows.size()).filter(i -> !bad.contains(i)).mapToObj(rows::get).toList());
    WindowGate.JudgedStep judged =
        gate.judge(
            state,
            now,
            rows.size(),
            bad.size(),
            Map.of(ASSET, new WindowGate.MeasuredOutput(screen.finish(), EventSpans.NONE)));
    StreamPosition position =
        new StreamPosition(
            Map.of(
                "raw",
                new StreamPosition.TopicOffsets(
                    "id", Map.of(0, state.position().total() + rows.size()))));
    return new StepSubmission(
        state.nextStep(),
        UniqueIds.next(),
        false,
        position,
        Optional.empty(),
        rows.size(),
        bad.size(),
        judged.outputs(),
        Map.of(),
        judged.window());
  }

  /** Commits a step that nothing may block. */
  StepSubmission commit(List<?> rows) throws InterruptedException {
    StepSubmission step = judge(rows);
    assertThat(blockers(step)).isEmpty();
    state =
        state
            .deciding(new DecidedStep(step, "run", 1, now, Optional.empty()))
            .confirmingOldest(now);
    return step;
  }

  /** Approves a step that is blocked, as the store would record it. */
  void approve(StepSubmission step) {
    Map<String, Long> allowed = new HashMap<>();
    blockers(step)
        .forEach(
            check ->
                allowed.put(
                    check.id(), step.output(ASSET).violations().getOrDefault(check.id(), 0L)));
    assertThat(allowed).isNotEmpty();
    state =
        state
            .skipping(step.number())
            .with(
                state
                    .orders()
                    .withWaiver(
                        Optional.of(
                            new StepWaiver(
                                "a", "run", "", true, step.position(), Map.of(ASSET, allowed)))));
    restart();
  }

  List<String> blocks(List<?> rows) throws InterruptedException {
    return blockers(judge(rows)).stream().map(StoredCheckResult::message).toList();
  }

  private static List<StoredCheckResult> blockers(StepSubmission step) {
    StepSubmission.StepOutput output = step.output(ASSET);
    return output.checks().stream()
        .filter(
            it ->
                it.outcome() != CheckOutcome.PASSED
                    && it.severity() == Severity.ERROR
                    && !output.forgiven().containsKey(it.id()))
        .toList();
  }
}
