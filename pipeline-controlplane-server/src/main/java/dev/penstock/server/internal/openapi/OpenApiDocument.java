package dev.penstock.server.internal.openapi;

import static java.util.Objects.requireNonNull;

import dev.penstock.internal.shaded.snakeyaml.LoaderOptions;
import dev.penstock.internal.shaded.snakeyaml.Yaml;
import dev.penstock.internal.shaded.snakeyaml.constructor.SafeConstructor;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.server.internal.access.CallPermission;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Builds the OpenAPI document from the YAML beside this class and from the store's calls. The YAML
 * omits what would repeat: an operation names its permission, from which its roles and common error
 * responses follow, and a schema without {@code required} requires all of its properties.
 */
public final class OpenApiDocument {
  static final String PERMISSION = "x-permission";

  private static final List<String> TOPICS =
      List.of(
          "common",
          "server",
          "pipelines",
          "operations",
          "runs",
          "streams",
          "logs",
          "assets",
          "explain",
          "backfills",
          "governance");
  private static final List<String> WITH_TOKEN = List.of("400", "401", "403", "429", "500", "503");
  private static final List<String> WITH_BODY = List.of("408", "413", "415");

  /** Builds the document on first use, since most servers are never asked for it. */
  private static final class LazyDocument {
    static final Map<String, Object> DOCUMENT = build();
  }

  private OpenApiDocument() {}

  /** Returns the shared document, which the caller must not change. */
  public static Map<String, Object> document() {
    return LazyDocument.DOCUMENT;
  }

  private static Map<String, Object> build() {
    Map<String, Object> document = JsonMaps.of();
    TOPICS.forEach(topic -> JsonMaps.merge(document, load(topic)));
    JsonMaps.merge(document, StoreCallOperations.describe());
    JsonMaps.child(document, "paths").values().stream()
        .flatMap(path -> JsonMaps.object(path).values().stream())
        .forEach(operation -> complete(JsonMaps.object(operation)));
    JsonMaps.child(JsonMaps.child(document, "components"), "schemas")
        .values()
        .forEach(OpenApiDocument::requireAll);
    return document;
  }

  private static void complete(Map<String, Object> operation) {
    Object named = operation.remove(PERMISSION);
    if (named == null) {
      return;
    }
    CallPermission permission = CallPermission.valueOf(named.toString());
    List<String> roles = permission.roles().stream().map(AccessToken.Role::word).toList();
    operation.put("x-roles", roles);
    String who =
        "Roles: "
            + String.join(", ", roles)
            + (permission == CallPermission.OWN_STORE ? ", for the whole store." : ".");
    operation.merge("description", who, (text, more) -> text + "\n\n" + more);
    Map<String, Object> responses = new TreeMap<>(JsonMaps.child(operation, "responses"));
    Stream.concat(
            WITH_TOKEN.stream(),
            operation.containsKey("requestBody") ? WITH_BODY.stream() : Stream.empty())
        .forEach(
            status ->
                responses.putIfAbsent(
                    status, JsonMaps.of("$ref", "#/components/responses/" + status)));
    operation.put("responses", responses);
  }

  private static void requireAll(Object schema) {
    Map<String, Object> object = JsonMaps.object(schema);
    if (object.containsKey("properties")) {
      object.putIfAbsent("required", List.copyOf(JsonMaps.child(object, "properties").keySet()));
    }
  }

  private static Map<String, Object> load(String topic) {
    LoaderOptions options = new LoaderOptions();
    options.setAllowDuplicateKeys(false);
    try (InputStream in =
        requireNonNull(OpenApiDocument.class.getResourceAsStream(topic + ".yaml"), topic)) {
      return new Yaml(new SafeConstructor(options)).load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
