package dev.penstock.examples.customers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.support.PostgresServer;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The steps of the example's README, through the command. */
class CustomerSyncIT {
  private static final String URL = PostgresServer.url("postgres");

  @TempDir Path home;

  @Test
  void changesAreMergedFromTheCursorAndARejectedOneIsReplayed() throws Exception {
    JsonNode first = pipeline("run", "customers.yaml", "--date", "2026-07-01");
    assertThat(first.path("progress"))
        .hasToString("{\"records.read\":100,\"records.rejected\":1,\"records.written\":99}");

    JsonNode second = pipeline("run", "customers.yaml", "--date", "2026-07-02");
    assertThat(second.at("/progress/records.read").asInt()).isEqualTo(100);
    assertThat(second.at("/state/cursor").asText()).isEqualTo("200");
    assertThat(ask("SELECT count(*) FROM customers")).isEqualTo("149");
    assertThat(ask("SELECT phone || ' ' || seats FROM customers WHERE id = 1"))
        .isEqualTo("****11 152");

    Path letters = Path.of(first.path("deadLetters").asText());
    Files.writeString(letters, Files.readString(letters).replace("\\\"many\\\"", "12"));
    JsonNode replay = pipeline("run", "customers.yaml", "--replay", first.path("runId").asText());

    assertThat(replay.at("/state/cursor").asText()).isEqualTo("200");
    assertThat(ask("SELECT seats FROM customers WHERE id = 77")).isEqualTo("12");
    assertThat(pipeline("assets", "path", "crm.customers").path("path").asText())
        .isEqualTo("customers");
  }

  private JsonNode pipeline(String... arguments) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(java, "-jar", "../../pipeline-cli/target/pipeline-cli.jar", "--json"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(home.resolve("log").toFile());
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("PIPELINE_.*|KUBERNETES_SERVICE_HOST"));
    builder
        .environment()
        .putAll(Map.of("PIPELINE_HOME", home.toString(), "PIPELINE_CONNECTION_WAREHOUSE", URL));
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor())
        .as("%s%s", output, Files.readString(home.resolve("log")))
        .isZero();
    return new ObjectMapper().readTree(output);
  }

  private static String ask(String query) throws SQLException {
    try (Connection connection = DriverManager.getConnection(URL);
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      assertThat(row.next()).isTrue();
      return row.getString(1);
    }
  }
}
