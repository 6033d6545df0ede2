package dev.penstock.server.internal.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.server.internal.openapi.OpenApiDocument;
import dev.penstock.server.internal.openapi.WireSchemas;
import dev.penstock.server.internal.web.HttpRoute;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The OpenAPI document, read more strictly than a client should: an object has no field that is not
 * described, and a record of the store's calls has every one.
 */
final class StrictOpenApi {
  private static final Set<String> LEFT_OUT_WHILE_UNSET =
      Set.of(
          "store.CampaignTerms.budget",
          "store.PipelineSpec.logs",
          "store.PipelineSpec.notifyRules",
          "store.PipelineSpecLimits.pool",
          "store.Schedule.deadline",
          "store.OutputSpec.encoding",
          "store.OutputSpec.checks",
          "store.OutputSpec.customSink",
          "store.Layout.customSink",
          "store.Layout.streamed",
          "store.InputSpec.topic",
          "store.InputSpec.changes",
          "store.OutputSpec.streamed",
          "store.Pin.stream",
          "store.PipelineSpec.stream",
          "store.Verdict.reading");
  static final ObjectMapper JSON = new ObjectMapper();
  static final JsonNode DOCUMENT = parse(JsonCodec.write(OpenApiDocument.document()));

  /** By method and path, as {@link HttpRoute} prints them. */
  static final Map<String, JsonNode> OPERATIONS = operations();

  private static final String SCHEMAS = "urn:penstock:schemas";
  private static final Map<JsonNode, Schema> COMPILED = new ConcurrentHashMap<>();
  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_2020_12,
          builder ->
              builder
                  .schemas(Map.of(SCHEMAS, definitions()))
                  .schemaRegistryConfig(
                      SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build()));

  private StrictOpenApi() {}

  static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String operation(String method, String path) {
    return OPERATIONS.keySet().stream()
        .filter(known -> (method + " " + path).matches(known.replace("{id}", "[^/]+")))
        .findAny()
        .orElseThrow(() -> new AssertionError(method + " " + path + " is not documented"));
  }

  static JsonNode resolved(JsonNode node) {
    return node.has("$ref") ? DOCUMENT.at(node.get("$ref").asText().substring(1)) : node;
  }

  static JsonNode requestSchema(String operation) {
    return resolved(OPERATIONS.get(operation).path("requestBody"))
        .at("/content/application~1json/schema");
  }

  static void requireReply(String operation, HttpResponse<String> reply) {
    String what = operation + " answered " + reply.statusCode() + " " + reply.body();
    JsonNode response = resolved(OPERATIONS.get(operation).at("/responses/" + reply.statusCode()));
    assertThat(response.isObject()).as("%s, with an undocumented status", what).isTrue();
    String mediaType =
        reply.headers().firstValue("Content-Type").orElse("").replaceFirst(";.*", "");
    assertThat(names(response.path("content"))).as(what).contains(mediaType);
    names(response.path("headers"))
        .forEach(header -> assertThat(reply.headers().firstValue(header)).as(what).isPresent());
    JsonNode body =
        mediaType.endsWith("json") ? parse(reply.body()) : JSON.valueToTree(reply.body());
    assertThat(mistakes(response.get("content").get(mediaType).get("schema"), body))
        .as(what)
        .isEmpty();
  }

  static List<String> mistakes(JsonNode schema, JsonNode value) {
    assertThat(schema.isObject()).as("a schema for %s", value).isTrue();
    return COMPILED
        .computeIfAbsent(schema, loose -> REGISTRY.getSchema(strict(loose).toString()))
        .validate(value)
        .stream()
        .map(Object::toString)
        .toList();
  }

  static List<String> names(JsonNode object) {
    return object.properties().stream().map(Map.Entry::getKey).toList();
  }

  private static String definitions() {
    ObjectNode definitions = JSON.createObjectNode();
    for (Map.Entry<String, JsonNode> named : DOCUMENT.at("/components/schemas").properties()) {
      ObjectNode schema = (ObjectNode) strict(named.getValue());
      if (named.getKey().startsWith("store.")) {
        ArrayNode required = schema.putArray("required");
        names(schema.get("properties")).stream()
            .filter(name -> !LEFT_OUT_WHILE_UNSET.contains(named.getKey() + "." + name))
            .forEach(required::add);
      }
      definitions.set(named.getKey(), schema);
    }
    return JSON.createObjectNode().set("$defs", definitions).toString();
  }

  private static JsonNode strict(JsonNode schema) {
    JsonNode copy = parse(schema.toString().replace(WireSchemas.REF, SCHEMAS + "#/$defs/"));
    close(copy);
    return copy;
  }

  private static void close(JsonNode node) {
    node.forEach(StrictOpenApi::close);
    if (node.has("properties")) {
      ((ObjectNode) node).put("additionalProperties", false);
    }
  }

  private static Map<String, JsonNode> operations() {
    Map<String, JsonNode> operations = new TreeMap<>();
    for (Map.Entry<String, JsonNode> path : DOCUMENT.get("paths").properties()) {
      for (Map.Entry<String, JsonNode> method : path.getValue().properties()) {
        operations.put(
            method.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey(), method.getValue());
      }
    }
    return operations;
  }
}
