package dev.penstock.server.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.AssetConsumer;
import dev.penstock.runtime.store.AssetGraph;
import dev.penstock.server.ServerWithWorker;
import dev.penstock.testkit.StoreFixture;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One server for a class of tests, each of which uses names of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LineageTestBase {
  ServerWithWorker here;
  String token;

  abstract StoreFixture store(Path folder);

  @BeforeAll
  void serve(@TempDir Path folder) throws IOException {
    here = new ServerWithWorker(store(folder), folder.toRealPath());
    token = here.served.token("analytics", AccessToken.Role.WORKER);
  }

  @AfterAll
  void stop() {
    here.close();
  }

  HttpResponse<String> post(String secret, Object body) {
    return ServerWithWorker.send(
        here.request("/api/v1/lineage-events", secret)
            .POST(HttpRequest.BodyPublishers.ofString(body.toString())));
  }

  /** Returns whether it was recorded. */
  boolean send(Object event) {
    HttpResponse<String> answer = post(token, event);
    assertThat(answer.body()).matches("\\{\"recorded\":(true|false)}");
    assertThat(answer.statusCode()).isEqualTo(200);
    return answer.body().contains("true");
  }

  /** Makes an asset that comes from outside. */
  void record(String asset) {
    here.store.assets().record(Arrival.of(asset, "/drop/" + asset));
  }

  List<String> impact(String asset) {
    return edges(here.store.assets().impact(asset));
  }

  List<String> lineage(String asset) {
    return edges(here.store.assets().lineage(asset));
  }

  List<String> consumers(String asset) {
    return here.store.assets().consumers(asset).stream().map(AssetConsumer::name).toList();
  }

  static List<String> edges(AssetGraph graph) {
    return graph.edges().stream()
        .map(edge -> edge.from() + " > " + edge.producer() + " > " + edge.to())
        .toList();
  }
}
