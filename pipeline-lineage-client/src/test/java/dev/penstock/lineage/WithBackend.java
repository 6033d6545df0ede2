package dev.penstock.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.events.LineageConfig;
import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.runtime.internal.events.OutboxDrain;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.support.LineageBackend;
import dev.penstock.support.LineageSpec;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A store and a backend for each test. Every event that either holds afterwards is validated. */
abstract class WithBackend {
  static final LocalDate DAY = LocalDate.of(2026, 7, 3);
  static final String CONTRACT =
      """
      apiVersion: v3.1.0
      kind: DataContract
      id: orders
      version: 1.0.0
      status: active
      schema:
        - name: orders
          properties:
            - {name: id, logicalType: integer, required: true, unique: true}
            - {name: email, logicalType: string, physicalType: text, classification: restricted}
      """;

  final LineageBackend backend = new LineageBackend();
  final Map<String, String> variables = new HashMap<>();
  final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  final AtomicReference<Duration> ahead = new AtomicReference<>(Duration.ZERO);
  @TempDir Path folder;
  ControlPlane store;

  @BeforeEach
  void open() throws IOException {
    // An empty file, so that no openlineage.yml of this machine's is read.
    variables.put(
        "OPENLINEAGE_CONFIG", Files.writeString(folder.resolve("none.yml"), "").toString());
    variables.put("OPENLINEAGE_URL", backend.url());
    store = newStore();
  }

  @AfterEach
  void close() {
    try (backend;
        ControlPlane closing = store) {
      LineageSpec.require(backend.posts().stream().map(LineageBackend.ReceivedPost::body).toList());
      store
          .runs()
          .list(1_000)
          .forEach(run -> LineageSpec.require(Lineage.events(store, run.runId())));
    }
  }

  ControlPlane newStore() {
    InstantSource time = () -> Instant.now().plus(ahead.get());
    return JdbcControlPlane.builder("jdbc:sqlite:" + folder.resolve("store.db"))
        .clock(time.withZone(ZoneOffset.UTC))
        .open();
  }

  PipelineRuntime runtime() {
    return PipelineRuntime.builder(store)
        .home(folder.resolve("home"))
        .variables(variables)
        .meterRegistry(meters)
        .build();
  }

  static Definition.Builder orders() {
    return Definition.builder("orders", "sales")
        .output(Output.of("gold.orders").partitionKey("day").contractText(CONTRACT));
  }

  static Job writes(String rows) {
    return run ->
        Files.writeString(
            run.output("gold.orders").directory().resolve("a.csv"), "id,email\n" + rows);
  }

  RunResult run(Definition.Builder definition, Job job) {
    return run(definition, 0, job);
  }

  RunResult run(Definition.Builder definition, int daysOn, Job job) {
    return runtime()
        .execute(RunRequest.builder(definition.build()).date(DAY.plusDays(daysOn)).build(), job);
  }

  OutboxDrain flush() {
    return OutboxDrain.of(outbox(), LineageProvider.find().subscriber(LineageConfig.of(variables)));
  }

  EventOutbox outbox() {
    return RuntimeStore.of(store).outbox();
  }

  /** What the backend has accepted, once it has all that is queued. */
  List<JsonNode> events() {
    OutboxDrain.untilEmpty(
        outbox(), LineageProvider.find().subscriber(LineageConfig.of(variables)));
    return backend.accepted().stream().map(WithBackend::parse).toList();
  }

  JsonNode last() {
    List<JsonNode> events = events();
    return events.get(events.size() - 1);
  }

  static List<String> types(List<String> events) {
    return events.stream().map(event -> parse(event).path("eventType").asText()).toList();
  }

  static String at(JsonNode event, String pointer) {
    JsonNode value = event.at(pointer);
    assertThat(value.isMissingNode()).withFailMessage("No %s in %s", pointer, event).isFalse();
    return value.isValueNode() ? value.asText() : value.toString().replace('"', '\'');
  }

  static JsonNode parse(String json) {
    try {
      return new ObjectMapper().readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void await(String what, BooleanSupplier condition) throws InterruptedException {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertThat(Duration.ofNanos(System.nanoTime() - start))
          .as(what)
          .isLessThan(Duration.ofMinutes(1));
      Thread.sleep(10);
    }
  }
}
