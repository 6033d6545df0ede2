package dev.penstock.cli.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;

class ForeignLineageIT extends WorkspaceTestBase {
  private static final String EVENT =
      """
      {"eventTime": "2026-07-01T06:00:00Z", "producer": "https://example.com/producer",
       "schemaURL": "https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/JobEvent",
       "job": {"namespace": "dbt", "name": "%s"}, "inputs": [%s], "outputs": [%s]}
      """;
  private static final String ORDERS = "{\"namespace\": \"file\", \"name\": \"/drop/orders/\"}";
  private static final String CRM = "{\"namespace\": \"s3a://exports\", \"name\": \"crm\"}";
  private static final String ODD =
      "{\"namespace\": \"db\", \"name\": \"100%s \\\"x\\\"]-->\\n\\u001b[2J`$1`\"}";

  @Test
  void otherProducersJobsShowInTheCommandsText() throws Exception {
    here.script(
        "join",
        "true",
        "inputs: [{asset: crm, external: true, location: 's3://exports/crm'}]\noutputs: [{asset: joined}]");
    here.run("deploy join.yaml").exits(0);
    here.run("assets record orders --location /drop/orders").exits(0);
    String token = here.run("tokens create analytics --role worker --json").exits(0).at("/token");
    Workspace.Launch server = here.start("serve --port 0 --json");
    String url =
        here.awaitLine(server.out().getFileName().toString())
            .replaceFirst(".*\"(http[^\"]+)\".*", "$1");
    HttpClient http = HttpClient.newHttpClient();
    for (String event :
        List.of(
            EVENT.formatted("mart", ORDERS, ODD),
            EVENT.formatted("unload", ODD, CRM),
            EVENT.formatted("sync", "", CRM))) {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(url + "/api/v1/lineage"))
              .header("Authorization", "Bearer " + token)
              .POST(HttpRequest.BodyPublishers.ofString(event))
              .build();
      assertThat(http.send(request, HttpResponse.BodyHandlers.ofString()).body())
          .isEqualTo("{\"recorded\":true}");
    }

    assertThat(here.run("assets lineage joined").exits(0).out())
        .isEqualTo(
            """
            joined (by join, owner tests): UNKNOWN, nothing is published
            `- crm (by dbt/sync, dbt/unload): UNKNOWN, nothing is published
               `- db/100%s "x"]-->  [2J`$1` (by dbt/mart): known from OpenLineage events
                  `- orders (from outside): FRESH
            """);
    assertThat(here.run("assets impact orders").exits(0).out())
        .startsWith(
            """
            orders (from outside): the whole asset, none stale
            | read by dbt/mart (analytics)
            `- db/100%s "x"]-->  [2J`$1` (by dbt/mart): known from OpenLineage events
               | read by dbt/unload (analytics)
               `- crm (by dbt/unload): nothing published is concerned
            """);
    assertThat(here.run("assets impact orders --format mermaid").exits(0).out())
        .contains("n1[\"db#47;100#37;s #34;x#34;#93;--#62;  #91;2J#96;#36;1#96;<br/>UNKNOWN\"]");
    assertThat(here.run("assets consumers orders").exits(0).out())
        .containsPattern("dbt/mart +JOB +analytics");
  }
}
