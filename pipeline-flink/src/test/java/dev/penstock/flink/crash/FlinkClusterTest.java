package dev.penstock.flink.crash;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.support.FlinkCluster;
import dev.penstock.support.FlinkJobJar;
import dev.penstock.support.LineageBackend;
import dev.penstock.support.PostgresServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs a stream on a cluster of separate processes, none of which has Penstock on its classpath.
 */
@Tag("long")
class FlinkClusterTest {
  static {
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.org.apache", "error");
  }

  private static final Path EXAMPLE = Path.of("../examples/enforcement/deadlines");

  @TempDir static Path root;
  private static FlinkCluster cluster;

  private final LineageBackend lineage = new LineageBackend();
  private final Map<String, String> variables = new HashMap<>(OwnedTopics.variables());
  private RuntimeStore store;

  @BeforeAll
  static void startCluster() throws IOException {
    cluster = new FlinkCluster(root.resolve("flink"));
  }

  @AfterAll
  static void stopCluster() throws IOException {
    cluster.close();
  }

  @BeforeEach
  void open() throws IOException {
    cluster.replenish();
    String database = "cluster_" + UUID.randomUUID().toString().substring(0, 8);
    PostgresServer.execute("postgres", "CREATE DATABASE " + database);
    store = RuntimeStore.of(JdbcControlPlane.builder(PostgresServer.url(database)).open());
    variables.put("PIPELINE_STORE", PostgresServer.url(database));
    variables.put("PIPELINE_HOME", root.resolve(database).toString());
    variables.put("OPENLINEAGE_URL", lineage.url());
  }

  @AfterEach
  void close() {
    store.close();
    lineage.close();
  }

  @Test
  void s1S11ADetachedJobOutlivesItsClientAndATaskManagerAndItsLineageIsComplete() throws Exception {
    // The lease is longer than the test's patience, so the job must not wait it out.
    try (OrderLedger stream =
        new OrderLedger(root, store.streams(), CountingJob.OutputKind.KAFKA, "1h")) {
      String jar =
          FlinkJobJar.write(root.resolve("counting.jar"), CountingJob.class.getName()).toString();
      String definition = "--pipeline.definition=" + stream.folder.resolve("pipeline.yaml");
      stream.feed();
      assertSucceeds(cluster.client(variables, "run", "-d", jar, stream.name, definition));
      Patience.await("it has caught up", stream::isCaughtUp);
      String runId = stream.peek().runId().orElseThrow();

      stream.feed();
      cluster.killTaskManager(holder(runId));
      stream.feed();
      Patience.await("it has caught up again", stream::isCaughtUp);
      assertThat(cluster.taskManagers()).containsExactly(holder(runId));
      Patience.await(
          "the new attempt has shown progress",
          () -> {
            if (stream.isCaughtUp()) {
              stream.feed();
            }
            return events(runId).matches(".*START.*START.*RUNNING.*");
          });
      Patience.await("it has caught up at last", stream::isCaughtUp);
      store.streams().stop(stream.name, "the test is done");
      Patience.await("lineage is complete", () -> events(runId).contains("COMPLETE"));

      stream.assertComplete();
      assertThat(events(runId)).matches("START (RUNNING )*FAIL START (RUNNING )+COMPLETE");
      assertThat(lineage.accepted().get(lineage.accepted().size() - 1))
          .contains(stream.name + ".orders", stream.name + ".lines", stream.name + ".copies");
      assertThat(store.streams().status(stream.name).health())
          .isEqualTo(StreamStatus.StreamHealth.STOPPED);
    }
  }

  @Test
  void s1TheExamplesTimersAndStateOutliveATaskManagerAndItStopsWithASavepoint() throws Exception {
    try (DeadlineExample example = new DeadlineExample(EXAMPLE, root)) {
      example.send(1, "08:00", "10:00", null);
      example.send(2, "08:00", "14:00", null);
      example.send(3, "11:00", "14:00", null);
      Process client = cluster.client(variables, "run", example.jar(), example.flag());
      awaitWatermark(example, "10:59", client);
      assertThat(example.breaches()).containsExactly("case 1: 1");

      String runId = store.streams().status(example.name).runId();
      long killed = holder(runId);
      example.send(3, "13:00", "14:00", "13:00");
      cluster.killTaskManager(killed);
      // This correction comes late, and only the state knows what it takes back.
      example.send(1, "09:30", "10:00", "09:30");
      example.send(4, "15:00", "23:00", null);
      awaitWatermark(example, "14:59", client);
      assertThat(cluster.taskManagers()).containsExactly(holder(runId));
      store.streams().stop(example.name, "the test is done");
      assertSucceeds(client);

      assertThat(example.breaches())
          .containsExactlyInAnyOrder("case 1: 1", "case 1: -1", "case 2: 1");
      StreamStatus status = store.streams().status(example.name);
      assertThat(status.totals().read()).isEqualTo(6);
      assertThat(status.totals().letters()).isZero();
      assertThat(Path.of(URI.create(status.savepoint().orElseThrow())).resolve("_metadata"))
          .exists();
    }
  }

  private void awaitWatermark(DeadlineExample example, String time, Process client)
      throws Exception {
    Patience.await(
        "the watermark has passed " + time,
        () -> {
          assertThat(client.isAlive()).as(cluster.output(client)).isTrue();
          return store
              .streams()
              .peek(example.name)
              .state()
              .watermark()
              .filter(DeadlineExample.at(time)::isBefore)
              .isPresent();
        });
  }

  private static void assertSucceeds(Process client) throws Exception {
    Patience.await("the client has ended", () -> !client.isAlive());
    assertThat(client.exitValue()).as(cluster.output(client)).isZero();
  }

  /** The id of the process that has the run's latest attempt. */
  private long holder(String runId) {
    List<Attempt> attempts = store.runs().find(runId).orElseThrow().attempts();
    return Long.parseLong(attempts.get(attempts.size() - 1).worker().replaceFirst("@.*", ""));
  }

  /** The types of a run's events, in the order of their arrival. */
  private String events(String runId) throws IOException {
    List<String> types = new ArrayList<>();
    // The event that a killed process was sending may come twice.
    for (String text : new LinkedHashSet<>(lineage.accepted())) {
      JsonNode event = new ObjectMapper().readTree(text);
      if (event.at("/run/facets/penstock_run/runId").asText().equals(runId)) {
        types.add(event.get("eventType").asText());
      }
    }
    return String.join(" ", types);
  }
}
