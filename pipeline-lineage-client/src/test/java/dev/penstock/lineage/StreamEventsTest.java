package dev.penstock.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.events.LineageConfig;
import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.runtime.internal.events.OutboxDrain;
import dev.penstock.runtime.internal.model.stream.EventSpans;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.stream.StreamSession;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StreamEventsTest extends WithBackend {
  private static final Instant MIDNIGHT = DAY.plusDays(1).atStartOfDay().toInstant(ZoneOffset.UTC);

  @Test
  void aStreamReportsEachMinuteAndItsTopicJoinsItToItsReader() throws IOException {
    variables.put("PIPELINE_CONNECTION_MAIN", "kafka://127.0.0.1:9092");
    Definition stream =
        yaml(
            """
        pipeline: cases
        runtime: kafka
        inputs: [{asset: raw.cases, topic: raw.v1, connection: main}]
        outputs: [{asset: silver.cases, topic: cases, connection: main, event_time: at}]
        """);
    runtime()
        .execute(
            RunRequest.builder(stream).build(),
            run -> {
              StreamSession session = RunServices.of(run).stream();
              session.recover((storeId, state) -> Optional.empty());
              for (long step = 1; step <= 2; step++) {
                OutboxDrain.untilEmpty(
                    outbox(), LineageProvider.find().subscriber(LineageConfig.of(variables)));
                await(
                    "an empty queue", () -> outbox().backlog(LineageProvider.QUEUE).events() == 0);
                ahead.set(Duration.ofSeconds(60 * (step - 1)));
                session.confirm(
                    session.decide(step(step)),
                    Map.of(
                        "silver.cases",
                        new OffsetRanges("cases", "id", Map.of(0, step - 1), Map.of(0, step))));
              }
            });

    List<JsonNode> events = events();
    assertThat(types(backend.accepted()))
        .containsExactly("START", "RUNNING", "RUNNING", "COMPLETE");
    assertThat(events)
        .allSatisfy(
            event -> {
              assertThat(at(event, "/job/facets/jobType/processingType")).isEqualTo("STREAMING");
              assertThat(name(event, "inputs")).isEqualTo("kafka://127.0.0.1:9092 raw.v1");
            });
    assertThat(at(events.get(2), "/run/facets/penstock_run/offsets"))
        .isEqualTo("{'raw.v1':{'0':2}}");
    assertThat(name(events.get(2), "outputs"))
        .isEqualTo("kafka://127.0.0.1:9092 cases")
        .isEqualTo(name(events.get(3), "outputs"));
    assertThat(events.get(3).toString()).doesNotContain("rowCount");

    runtime()
        .execute(
            RunRequest.builder(yaml("pipeline: daily\ninputs: [{asset: silver.cases}]"))
                .date(DAY)
                .build(),
            run -> {});
    assertThat(name(last(), "inputs")).isEqualTo("kafka://127.0.0.1:9092 cases");
    assertThat(at(last(), "/run/facets/penstock_run/pinnedStreams/0/ranges"))
        .isEqualTo("[{'partition':0,'from':0,'to':2}]");
  }

  private Definition yaml(String text) throws IOException {
    return Definition.load(
        Files.writeString(folder.resolve("pipeline.yaml"), "owner: sales\n" + text));
  }

  private static String name(JsonNode event, String side) {
    return at(event, "/" + side + "/0/namespace") + " " + at(event, "/" + side + "/0/name");
  }

  private static StepSubmission step(long number) {
    EventSpans.SpanCollector times = new EventSpans.SpanCollector();
    times.add(MIDNIGHT.toEpochMilli() - 1);
    return new StepSubmission(
        number,
        "step-" + number,
        false,
        new StreamPosition(
            Map.of("raw.v1", new StreamPosition.TopicOffsets("id", Map.of(0, number)))),
        Optional.of(MIDNIGHT),
        1,
        0,
        Map.of(
            "silver.cases",
            new StepSubmission.StepOutput(
                1, times.spans(), List.of(), List.of(), Map.of(), Map.of())),
        Map.of(),
        "");
  }
}
