package dev.penstock.server.internal.rest;

import static dev.penstock.server.internal.rest.StrictOpenApi.DOCUMENT;
import static dev.penstock.server.internal.rest.StrictOpenApi.OPERATIONS;
import static dev.penstock.server.internal.rest.StrictOpenApi.names;
import static dev.penstock.server.internal.rest.StrictOpenApi.resolved;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.server.internal.web.HttpRoute;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenApiTest {
  private static ShopScenario shop;

  @BeforeAll
  static void start(@TempDir Path folder) {
    shop = new ShopScenario(folder);
  }

  @AfterAll
  static void stop() {
    shop.close();
  }

  @Test
  void describesEveryRouteButThoseOfTheConsole() {
    assertThat(shop.served.server().routes())
        .filteredOn(route -> route.path().matches("/api/.*|/health|/metrics"))
        .map(HttpRoute::toString)
        .containsExactlyInAnyOrderElementsOf(OPERATIONS.keySet());
  }

  @Test
  void isServedToAnyToken() {
    assertThat(shop.reader.get("/openapi.json").ok()).isEqualTo(DOCUMENT);
    assertThat(shop.anonymous().get("/openapi.json").refused(401)).contains("without a token");
  }

  @Test
  void namesWhatEachEndpointTakesAndWhoMayCallIt() {
    for (RestEndpoint endpoint : RestRoutes.endpoints(shop.served.settings())) {
      String name = endpoint.route().toString();
      JsonNode operation = OPERATIONS.get(name);
      JsonNode body = resolved(StrictOpenApi.requestSchema(name));
      assertThat(parameters(operation, "query"))
          .as(name)
          .containsExactlyInAnyOrderElementsOf(
              endpoint.query().stream().map(RequestField::name).toList());
      assertThat(parameters(operation, "path"))
          .as(name)
          .isEqualTo(name.contains("{id}") ? List.of("id") : List.of());
      assertThat(names(body.path("properties")))
          .as(name)
          .containsExactlyInAnyOrderElementsOf(
              endpoint.body().stream().map(RequestField::name).toList());
      assertThat(body.path("required"))
          .as(name)
          .map(JsonNode::asText)
          .containsExactlyInAnyOrderElementsOf(
              endpoint.body().stream()
                  .filter(RequestField::isRequired)
                  .map(RequestField::name)
                  .toList());
      assertThat(operation.get("x-roles"))
          .as(name)
          .map(JsonNode::asText)
          .isEqualTo(endpoint.permission().roles().stream().map(AccessToken.Role::word).toList());
    }
  }

  @Test
  void givesEachCallTheRolesOfItsPermission() {
    assertThat(OPERATIONS.get("POST /api/v1/store/workers/launch").get("x-roles"))
        .map(JsonNode::asText)
        .containsExactly("worker", "admin");
    assertThat(OPERATIONS.get("POST /api/v1/store/tokens/create").get("description").asText())
        .isEqualTo("Roles: admin, for the whole store.");
  }

  @Test
  void isWellFormed() {
    assertThat(OPERATIONS.values())
        .map(each -> each.get("operationId").asText())
        .doesNotHaveDuplicates();
    assertThat(DOCUMENT.findValuesAsText("$ref"))
        .filteredOn(ref -> DOCUMENT.at(ref.substring(1)).isMissingNode())
        .isEmpty();
    Schema meta =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
            .getSchema(SchemaLocation.of("classpath:draft/2020-12/schema"));
    assertThat(DOCUMENT.at("/components/schemas"))
        .flatMap(schema -> meta.validate(schema))
        .isEmpty();
  }

  @Test
  void isHeldToNoFieldMoreAndNoneLess() {
    JsonNode schema =
        OPERATIONS.get("GET /api/v1/policy").at("/responses/200/content/application~1json/schema");
    ObjectNode policy = (ObjectNode) shop.reader.get("/policy").ok();

    assertThat(StrictOpenApi.mistakes(schema, policy.deepCopy().put("colour", "red")))
        .singleElement()
        .asString()
        .contains("colour");
    assertThat(StrictOpenApi.mistakes(schema, policy.deepCopy().without("appliedAt")))
        .singleElement()
        .asString()
        .contains("appliedAt");
  }

  private static List<String> parameters(JsonNode operation, String place) {
    return operation
        .path("parameters")
        .valueStream()
        .map(StrictOpenApi::resolved)
        .filter(parameter -> parameter.get("in").asText().equals(place))
        .map(parameter -> parameter.get("name").asText())
        .toList();
  }
}
