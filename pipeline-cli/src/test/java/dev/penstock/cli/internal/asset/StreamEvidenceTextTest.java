package dev.penstock.cli.internal.asset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.explanation.StoredExplanation;
import dev.penstock.runtime.internal.model.stream.EventSpans;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.stream.StreamSession;
import dev.penstock.runtime.store.ControlPlane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamEvidenceTextTest {
  private static final Instant MIDNIGHT = Instant.parse("2026-07-03T00:00:00Z");

  @TempDir Path folder;

  @Test
  void aBatchOutputIsExplainedDownToTheOffsetsOfItsStream() throws IOException {
    Definition stream =
        Definition.load(
            Files.writeString(
                folder.resolve("cases.yaml"),
                """
        pipeline: cases
        owner: sales
        runtime: kafka
        inputs: [{asset: raw.cases, topic: raw, connection: main}]
        outputs: [{asset: silver.cases, topic: cases, connection: main, event_time: at}]
        """));
    Definition daily =
        Definition.builder("daily", "sales")
            .input(Input.of("silver.cases"))
            .output(Output.of("gold.daily").partitionKey("day"))
            .build();
    try (ControlPlane store =
        JdbcControlPlane.builder("jdbc:sqlite:" + folder.resolve("store.db")).open()) {
      PipelineRuntime runtime =
          PipelineRuntime.builder(store)
              .home(folder)
              .variables(Map.of("PIPELINE_CONNECTION_MAIN", "kafka://127.0.0.1:9092"))
              .build();
      runtime.execute(
          RunRequest.builder(stream).build(),
          run -> {
            StreamSession session = RunServices.of(run).stream();
            session.recover((storeId, state) -> Optional.empty());
            commit(session, 1);
            runtime.execute(
                RunRequest.builder(daily).date(LocalDate.of(2026, 7, 2)).build(),
                reader ->
                    Files.writeString(
                        reader.output("gold.daily").directory().resolve("a.csv"), "n\n1\n"));
            commit(session, 2);
          });

      assertThat(explain(store, "gold.daily"))
          .containsSubsequence(
              "silver.cases",
              "events in [2026-07-02T00:00:00Z, 2026-07-03T00:00:00Z), at step 1 and watermark 2026-07-03T00:00:00Z",
              "Offsets     0:0-1",
              "Late row",
              "step 1 of cases, run ",
              "from the start to raw 0:1",
              "raw.cases at raw")
          .doesNotContain("replaced", "Superseded");
      assertThat(AssetText.show(store.assets().find("silver.cases").orElseThrow(), List.of()))
          .contains("Read from   cases\n", "pipeline streams history cases");
      assertThat(explain(store, "silver.cases"))
          .contains("steps 1 to 2 of cases", "2 rows, 0 dead letters")
          .doesNotContain("Pinned", "Superseded");
    }
  }

  private static String explain(ControlPlane store, String asset) {
    return new ExplanationText(
            (StoredExplanation) store.assets().explain(asset, Optional.empty(), Optional.empty()))
        .render();
  }

  private static void commit(StreamSession session, long number) {
    EventSpans.SpanCollector times = new EventSpans.SpanCollector();
    times.add(MIDNIGHT.toEpochMilli() - 1);
    StepSubmission step =
        new StepSubmission(
            number,
            "step-" + number,
            false,
            new StreamPosition(
                Map.of("raw", new StreamPosition.TopicOffsets("id", Map.of(0, number)))),
            Optional.of(MIDNIGHT),
            1,
            0,
            Map.of(
                "silver.cases",
                new StepSubmission.StepOutput(
                    1, times.spans(), List.of(), List.of(), Map.of(), Map.of())),
            Map.of(),
            "");
    session.confirm(
        session.decide(step),
        Map.of(
            "silver.cases",
            new OffsetRanges("cases", "id", Map.of(0, number - 1), Map.of(0, number))));
  }
}
