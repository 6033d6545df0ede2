package dev.penstock.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;

/** What a lineage backend got from us and from OpenLineage's Spark agent. */
final class ReceivedEvents {
  private final List<JsonNode> all = new ArrayList<>();

  ReceivedEvents(List<String> bodies) throws IOException {
    ObjectMapper json = new ObjectMapper();
    for (String body : bodies) {
      all.add(json.readTree(body));
    }
    // Where two versions of the client meet, times turn into numbers and facets gain a level.
    assertThat(all)
        .allSatisfy(
            event -> {
              assertThat(OffsetDateTime.parse(event.get("eventTime").asText())).isNotNull();
              assertThat(event.at("/run/facets")).isNotEmpty().allMatch(f -> f.has("_producer"));
              assertThat(event.findValues("additionalProperties")).isEmpty();
            });
  }

  void assertOurs(String pipeline, String ending) {
    assertThat(ours(pipeline)).map(ReceivedEvents::type).containsExactly("START", ending);
    assertThat(ours(pipeline)).allMatch(event -> event.at("/run/facets").has("penstock_run"));
  }

  void assertOneDataset(String writer, String reader) {
    JsonNode written = ours(writer).get(1).at("/outputs/0");
    assertThat(written.at("/outputFacets/outputStatistics/rowCount").asInt()).isEqualTo(30);
    assertThat(ours(reader).get(1).at("/inputs/0/name")).isEqualTo(written.get("name"));
  }

  /** The agent has a run for the application, and below that one for each query. */
  void assertTheAgentsRunBelow(String pipeline) {
    JsonNode parent = ours(pipeline).get(0);
    List<JsonNode> application =
        ofTheAgent().stream()
            .filter(event -> event.at("/job/facets/jobType/jobType").asText().equals("APPLICATION"))
            .toList();
    assertThat(application).map(ReceivedEvents::type).containsExactly("START", "COMPLETE");
    assertThat(application)
        .allSatisfy(
            event -> {
              JsonNode facet = event.at("/run/facets/parent");
              assertThat(facet.at("/run/runId")).isEqualTo(parent.at("/run/runId"));
              assertThat(facet.at("/job/name")).isEqualTo(parent.at("/job/name"));
              assertThat(facet.at("/job/namespace")).isEqualTo(parent.at("/job/namespace"));
            });
    assertThat(ofTheAgent())
        .filteredOn(event -> event.at("/outputs/0/name").asText().contains("/assets/totals/"))
        .anySatisfy(
            query -> {
              assertThat(query.at("/run/facets/parent/run/runId"))
                  .isEqualTo(application.get(0).at("/run/runId"));
              assertThat(query.at("/inputs/0/name").asText()).contains("/assets/orders/");
              assertThat(query.at("/outputs/0/facets/columnLineage/fields")).hasSize(3);
            });
  }

  List<JsonNode> ofTheAgent() {
    return all.stream().filter(ReceivedEvents::isTheAgents).toList();
  }

  private List<JsonNode> ours(String pipeline) {
    return all.stream()
        .filter(event -> !isTheAgents(event) && event.at("/job/name").asText().equals(pipeline))
        .toList();
  }

  private static boolean isTheAgents(JsonNode event) {
    return event.get("producer").asText().contains("integration/spark");
  }

  private static String type(JsonNode event) {
    return event.get("eventType").asText();
  }
}
