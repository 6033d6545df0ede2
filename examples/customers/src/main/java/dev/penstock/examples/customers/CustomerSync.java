package dev.penstock.examples.customers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.boundary.Boundary;
import dev.penstock.boundary.HttpBoundary;
import dev.penstock.boundary.JdbcBoundary;
import dev.penstock.boundary.Pseudonyms;
import dev.penstock.boundary.StagedTable;
import dev.penstock.runtime.DeadLetter;
import dev.penstock.runtime.Pipeline;
import dev.penstock.runtime.Run;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Merges a CRM's changes since the last run into a table. */
public final class CustomerSync {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Boundary CRM = Boundary.of("crm");
  private static final Boundary WAREHOUSE = Boundary.of("warehouse");

  private final Run run;

  /** A merge takes one row for each key, so a customer's latest change stands for all. */
  private final Map<Long, List<Object>> latest = new LinkedHashMap<>();

  private CustomerSync(Run run) {
    this.run = run;
  }

  public static void main(String[] args) {
    Pipeline.main(args, CustomerSync::run);
  }

  static void run(Run run) throws IOException {
    new CustomerSync(run).sync();
  }

  private void sync() throws IOException {
    createTable();
    if (run.records().isReplay()) {
      for (DeadLetter letter : run.records().replayed().toList()) {
        take(letter.position(), JSON.readTree(letter.content()));
      }
    } else {
      try (LocalCrm crm = new LocalCrm(run.context().date())) {
        readChanges(crm.uri());
      }
    }
    StagedTable.of(run, "crm.customers", "id", "phone", "seats")
        .insert(List.copyOf(latest.values()));
  }

  private void readChanges(URI api) throws IOException {
    HttpBoundary http = HttpBoundary.of(CRM.in(run));
    String cursor = run.state().get("cursor").orElse("0");
    JsonNode page;
    do {
      HttpRequest request = HttpRequest.newBuilder(api.resolve("/changes?after=" + cursor)).build();
      page = JSON.readTree(http.send(request).body());
      for (JsonNode change : page) {
        cursor = change.path("change").asText();
        take("change " + cursor, change);
      }
    } while (!page.isEmpty());
    run.state().put("cursor", cursor);
  }

  private void take(String position, JsonNode change) {
    run.records().read(1);
    if (!change.path("id").isIntegralNumber() || !change.path("seats").isInt()) {
      run.records().reject(position, "id or seats is not a whole number", change.toString());
      return;
    }
    long id = change.path("id").asLong();
    String phone = Pseudonyms.mask(change.path("phone").asText(), 2);
    latest.put(id, List.of(id, phone, change.path("seats").asInt()));
  }

  private void createTable() {
    JdbcBoundary.of(WAREHOUSE.in(run), "warehouse")
        .idempotentWrite(
            connection -> {
              try (Statement statement = connection.createStatement()) {
                return statement.execute(
                    "CREATE TABLE IF NOT EXISTS customers (id bigint PRIMARY KEY, phone text, seats int)");
              }
            });
  }
}
