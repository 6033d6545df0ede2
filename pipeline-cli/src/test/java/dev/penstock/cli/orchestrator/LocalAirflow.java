package dev.penstock.cli.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.Workspace;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Airflow 3's scheduler and API server, on loopback, for the DAGs in a workspace's folder {@code
 * dags}. Tasks find their commands in its folder {@code bin}. Both end with the workspace.
 */
final class LocalAirflow {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Workspace here;
  private final Path programs;
  private final String address;
  private String token = "";

  LocalAirflow(Workspace here, Path installation) throws Exception {
    this.here = here;
    programs = installation.resolve("bin");
    String port = freePort();
    address = "http://127.0.0.1:" + port;
    here.set(
        "PATH",
        String.join(
            File.pathSeparator,
            here.path("bin").toString(),
            programs.toString(),
            System.getenv("PATH")));
    here.set("AIRFLOW_HOME", here.path("airflow").toString());
    Map.of(
            "CORE__DAGS_FOLDER", here.path("dags").toString(),
            "CORE__LOAD_EXAMPLES", "False",
            "CORE__PARALLELISM", "2",
            "CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS", "True",
            "DATABASE__SQL_ALCHEMY_CONN", "sqlite:///" + here.path("airflow.db"),
            "API__BASE_URL", address,
            "API_AUTH__JWT_SECRET", UUID.randomUUID().toString().repeat(2),
            "METRICS__OTEL_ON", "False",
            "METRICS__STATSD_ON", "False",
            "TRACES__OTEL_ON", "False")
        .forEach((name, value) -> here.set("AIRFLOW__" + name, value));
    run("db", "migrate");
    run("dags", "reserialize");
    start("api-server", "--host", "127.0.0.1", "--port", port, "--workers", "1");
    Workspace.await("Airflow's API", this::signIn);
    // The server of logs would listen on every address.
    start("scheduler", "--skip-serve-logs");
  }

  /** Runs the command {@code airflow} to its end. */
  void run(String... arguments) throws Exception {
    ProcessResult result = start(arguments).finish();
    assertThat(result.status()).as("the status after%n%s%s", result.out(), result.err()).isZero();
  }

  JsonNode get(String path) throws Exception {
    return call("GET", path, "");
  }

  /** Calls the REST API. Single quotes in the body stand for double ones. */
  JsonNode call(String method, String path, String body) throws Exception {
    return send(
        HttpRequest.newBuilder(URI.create(address + "/api/v2/" + path))
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"'))));
  }

  private boolean signIn() throws Exception {
    try {
      JsonNode answer = send(HttpRequest.newBuilder(URI.create(address + "/auth/token")));
      token = answer.required("access_token").asText();
      return true;
    } catch (ConnectException e) {
      return false;
    }
  }

  private JsonNode send(HttpRequest.Builder request) throws Exception {
    HttpResponse<String> response =
        http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as("%s: %s", response, response.body()).isBetween(200, 299);
    return new ObjectMapper().readTree(response.body());
  }

  private Workspace.Launch start(String... arguments) throws IOException {
    // The limit ends a server whose test was killed.
    List<String> words = new ArrayList<>(List.of("timeout", "20m", programs + "/airflow"));
    words.addAll(List.of(arguments));
    return here.start(words);
  }

  private static String freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return String.valueOf(socket.getLocalPort());
    }
  }
}
