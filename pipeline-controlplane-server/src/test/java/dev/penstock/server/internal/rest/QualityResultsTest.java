package dev.penstock.server.internal.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.store.Arrival;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QualityResultsTest {
  @ParameterizedTest
  @ValueSource(strings = {"SQLite", "PostgreSQL"})
  void filtersAndPages(String database, @TempDir Path folder) throws IOException {
    try (ShopScenario shop = new ShopScenario(database, folder)) {
      shop.deploy("orders");
      shop.deploy("billing");
      String twoDays =
          shop.worker
              .post(
                  "/pipelines/orders/runs",
                  "{'from': '2026-07-01', 'to': '2026-07-03', 'parameters': {'amount': '1'}}")
              .is(201)
              .get("runId")
              .asText();
      shop.work("orders");
      String failed = shop.run("orders", "2026-07-03", "fail");
      String billed = shop.run("billing", "2026-07-01", "-1");
      assertThat(shop.served.direct().assets().record(Arrival.of("rates", "/data/rates")).checks())
          .isEmpty();
      String blocked = shop.run("orders", "2026-07-04", "-1");
      int rules = shop.show(blocked).at("/quality/checks").size();

      List<JsonNode> all = shop.reader.all("/quality-results?limit=500");

      assertThat(all).hasSize(4 * rules).doesNotHaveDuplicates();
      assertThat(all.stream().map(each -> each.get("runId").asText()).distinct())
          .containsExactly(blocked, billed, twoDays);
      for (int limit : List.of(1, rules, rules + 1)) {
        String path = "/quality-results?limit=" + limit;
        assertThat(shop.reader.all(path)).isEqualTo(all);
        assertThat(shop.reader.all(path + "&pipeline=orders"))
            .isEqualTo(where(all, "pipelineId", "orders"));
        assertThat(shop.reader.all(path + "&asset=billing.sales"))
            .isEqualTo(where(all, "asset", "billing.sales"));
        assertThat(shop.reader.all(path + "&run=" + twoDays))
            .isEqualTo(where(all, "runId", twoDays));
        assertThat(shop.reader.all(path + "&outcome=FAILED"))
            .isEqualTo(where(all, "outcome", "FAILED"));
      }
      assertThat(shop.reader.get("/quality-results?pipeline=orders&outcome=FAILED").each("runId"))
          .containsExactly(blocked);
      for (String nothing :
          List.of(
              "run=" + failed,
              "asset=rates",
              "asset=unknown",
              "asset=orders.sales&pipeline=billing",
              "asset=orders.sales&run=" + billed)) {
        assertThat(shop.reader.all("/quality-results?" + nothing)).as(nothing).isEmpty();
      }

      ValidatingApiClient billing = shop.as("billing-team", AccessToken.Role.READER, "bill*");
      assertThat(billing.all("/quality-results?limit=2"))
          .isEqualTo(where(all, "pipelineId", "billing"));
      for (String outside : List.of("pipeline=orders", "asset=orders.sales", "run=" + blocked)) {
        assertThat(billing.get("/quality-results?" + outside).refused(403))
            .contains("outside those");
      }
    }
  }

  @Test
  void aPageEndsEarlyRatherThanReadAllHistory(@TempDir Path folder) throws Exception {
    try (ShopScenario shop = new ShopScenario(folder);
        Connection connection =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("store.db"));
        Statement statement = connection.createStatement()) {
      shop.deploy("orders");
      String blocked = shop.run("orders", "2026-07-01", "-1");
      String passed = shop.run("orders", "2026-07-02", "1");
      statement.execute(
          """
          WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %s)
          INSERT INTO pipeline_version (asset, partition_name, version, run_id, publication, fenced, versioned,
            storage_ref, files, files_state, verdict, fingerprint, created_at)
          SELECT asset, partition_name, 'copy-' || i, run_id, publication, fenced, versioned,
            storage_ref, files, files_state, verdict, fingerprint, created_at
          FROM pipeline_version, n WHERE run_id = '%s'
          """
              .formatted(QualityResults.MAX_VERSIONS, passed));

      for (String filter : List.of("", "&asset=orders.sales", "&pipeline=orders")) {
        String path = "/quality-results?outcome=FAILED" + filter;
        JsonNode first = shop.reader.get(path).ok();
        assertThat(first.get("items")).isEmpty();
        assertThat(shop.reader.get(path + "&cursor=" + first.get("next").asText()).each("runId"))
            .containsExactly(blocked);
      }
    }
  }

  private static List<JsonNode> where(List<JsonNode> results, String field, String value) {
    List<JsonNode> some =
        results.stream().filter(each -> each.get(field).asText().equals(value)).toList();
    assertThat(some).isNotEmpty();
    return some;
  }
}
