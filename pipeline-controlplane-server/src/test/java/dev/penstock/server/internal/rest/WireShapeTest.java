package dev.penstock.server.internal.rest;

import static dev.penstock.server.internal.rest.StrictOpenApi.DOCUMENT;
import static dev.penstock.server.internal.rest.StrictOpenApi.OPERATIONS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.controlplane.internal.calls.StoreCall;
import dev.penstock.server.internal.openapi.JsonMaps;
import dev.penstock.server.internal.openapi.StoreCallOperations;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Holds the store's calls to {@code wire.txt}, since jobs keep the client that they were built
 * with.
 */
class WireShapeTest {
  private static final Path CURRENT = Path.of("target", "wire.txt");

  @Test
  void isAsOldClientsKnowIt() throws IOException {
    List<String> current = describe();
    List<String> known;
    try (InputStream in = getClass().getResourceAsStream("wire.txt")) {
      known = new String(in.readAllBytes(), UTF_8).lines().toList();
    }
    Files.write(CURRENT, current);

    assertThat(
            Stream.concat(only("- ", known, current), only("+ ", current, known))
                .collect(joining("\n")))
        .as(
            """
            The wire's shape has changed. Only additions are allowed, since old clients must keep working: \
            a call, a field of a result, an Optional in an argument, or a constant that WireTypes has a fallback for. \
            If that is all (or a class was renamed), copy %s over wire.txt in the test resources""",
            CURRENT.toAbsolutePath())
        .isEmpty();
  }

  private static Stream<String> only(String sign, List<String> lines, List<String> others) {
    return lines.stream().filter(line -> !others.contains(line)).map(line -> sign + line);
  }

  private static List<String> describe() {
    List<String> lines = new ArrayList<>();
    for (StoreCall call : StoreCall.ALL.values()) {
      JsonNode operation = OPERATIONS.get("POST " + call.path());
      lines.add(
          "call %s %s -> %s"
              .formatted(
                  call,
                  content(operation.path("requestBody")),
                  content(operation.at("/responses/200"))));
    }
    for (String name :
        JsonMaps.child(JsonMaps.child(StoreCallOperations.describe(), "components"), "schemas")
            .keySet()) {
      JsonNode schema = DOCUMENT.at("/components/schemas/" + name);
      lines.add(
          (schema.has("enum") ? "enum " : "record ")
              + name.replace("store.", "")
              + " "
              + shape(schema));
    }
    return lines;
  }

  private static String content(JsonNode message) {
    return message.path("content").properties().stream()
        .map(
            each ->
                each.getKey().equals(AuthenticatedRequest.JSON)
                    ? shape(each.getValue().get("schema"))
                    : each.getKey())
        .findAny()
        .orElse("nothing");
  }

  /** A ? follows a field that may be left out. */
  private static String shape(JsonNode schema) {
    if (schema.has("$ref")) {
      return schema.get("$ref").asText().replaceFirst(".*[/.]", "");
    }
    if (schema.has("anyOf")) {
      return schema.get("anyOf").valueStream().map(WireShapeTest::shape).collect(joining("|"));
    }
    if (schema.has("enum")) {
      return schema.get("enum").valueStream().map(JsonNode::asText).sorted().collect(joining(" "));
    }
    if (schema.has("items")) {
      return "[" + shape(schema.get("items")) + "]";
    }
    if (schema.has("propertyNames")) {
      return "map<"
          + shape(schema.get("propertyNames"))
          + ", "
          + shape(schema.get("additionalProperties"))
          + ">";
    }
    if (schema.has("properties")) {
      List<String> required = schema.get("required").valueStream().map(JsonNode::asText).toList();
      return schema.get("properties").properties().stream()
          .map(
              each ->
                  each.getKey()
                      + (required.contains(each.getKey()) ? ": " : "?: ")
                      + shape(each.getValue()))
          .sorted()
          .collect(joining(", ", "{", "}"));
    }
    return schema.path("format").asText(schema.get("type").asText());
  }
}
