package dev.penstock.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Holds events to OpenLineage's JSON Schemas, and each facet to the schema that it names. */
public final class LineageSpec {
  private static final String SHARED = System.getProperty("penstock.shared", "");
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Map<String, String> SCHEMAS = isAtHand() ? load() : Map.of();
  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_2020_12,
          builder ->
              builder
                  .schemas(SCHEMAS)
                  .schemaRegistryConfig(
                      SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build()));

  private LineageSpec() {}

  /** Whether {@code penstock.shared} says where the standard's schemas are. */
  public static boolean isAtHand() {
    return !SHARED.isEmpty();
  }

  /** Fails on the first event with a mistake. Without the schemas, it checks nothing. */
  public static void require(List<String> events) {
    for (String event : isAtHand() ? events : List.<String>of()) {
      List<String> mistakes = mistakes(event);
      if (!mistakes.isEmpty()) {
        throw new AssertionError(mistakes + " in " + event);
      }
    }
  }

  public static List<String> mistakes(String event) {
    JsonNode root = parse(event);
    List<String> mistakes = new ArrayList<>(validate(root, root.path("schemaURL").asText()));
    // The core schema does not look into a facet.
    for (String holder : List.of("facets", "inputFacets", "outputFacets")) {
      root.findValues(holder)
          .forEach(
              facets ->
                  facets.forEach(
                      facet ->
                          mistakes.addAll(validate(facet, facet.path("_schemaURL").asText()))));
    }
    return mistakes;
  }

  private static List<String> validate(JsonNode value, String url) {
    // Only what is loaded, since the validator would fetch any other.
    if (!SCHEMAS.containsKey(url.replaceFirst("#.*", ""))) {
      return List.of("unknown schema " + url);
    }
    return REGISTRY
        .getSchema(SchemaLocation.of(url))
        .validate(value.toString(), InputFormat.JSON)
        .stream()
        .map(error -> url + ": " + error)
        .toList();
  }

  private static Map<String, String> load() {
    Map<String, String> byId = new HashMap<>();
    try (Stream<Path> standard = Files.walk(Path.of(SHARED, "specs", "openlineage"))) {
      List<String> texts = new ArrayList<>();
      for (Path file : standard.filter(path -> path.toString().endsWith(".json")).toList()) {
        texts.add(Files.readString(file));
      }
      for (String own : List.of("PenstockRunFacet", "PenstockDataFacet")) {
        try (InputStream in =
            requireNonNull(
                LineageSpec.class.getResourceAsStream("/dev/penstock/lineage/" + own + ".json"),
                own)) {
          texts.add(new String(in.readAllBytes(), UTF_8));
        }
      }
      texts.forEach(text -> byId.put(parse(text).path("$id").asText(), text));
      return byId;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
