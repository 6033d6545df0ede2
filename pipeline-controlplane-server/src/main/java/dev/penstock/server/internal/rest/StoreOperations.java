package dev.penstock.server.internal.rest;

import dev.penstock.controlplane.internal.calls.Call;
import dev.penstock.server.internal.access.Permission;
import dev.penstock.server.internal.web.Visit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The part of the OpenAPI document that describes {@link Call#ALL}. */
public final class StoreOperations {
  private static final String JSON_LINES = "application/jsonl";

  private StoreOperations() {}

  public static Map<String, Object> describe() {
    WireSchemas schemas = new WireSchemas();
    Map<String, Object> paths = new LinkedHashMap<>();
    Call.ALL
        .values()
        .forEach(call -> paths.put(call.path(), Tree.of("post", operation(call, schemas))));
    return Tree.of("paths", paths, "components", Tree.of("schemas", schemas.named()));
  }

  private static Map<String, Object> operation(Call call, WireSchemas schemas) {
    Map<String, Object> operation =
        Tree.of(
            "operationId",
            "store." + call.name(),
            "summary",
            call.name(),
            "tags",
            List.of("store"),
            OpenApi.PERMISSION,
            Permission.of(call).name());
    Map<String, Object> file = content(JSON_LINES, schemas.of(String.class));
    Map<String, Object> result = content(Visit.JSON, schemas.of(call.result()));
    switch (call.name()) {
      case "maintenance.exportTo" -> result = file;
      case "maintenance.importFrom" -> {
        operation.put(
            "parameters",
            List.of(
                Tree.of(
                    "name", "name",
                    "in", "query",
                    "description", "What messages call the file.",
                    "schema", schemas.of(String.class))));
        operation.put("requestBody", Tree.of("required", true, "content", file));
      }
      default -> {
        Map<String, Object> arguments = schemas.object(call.parameters(), call.required());
        operation.put(
            "requestBody", Tree.of("required", true, "content", content(Visit.JSON, arguments)));
      }
    }
    operation.put(
        "responses",
        Tree.of(
            "200", Tree.of("description", "The call's result.", "content", result),
            "409", Tree.of("$ref", "#/components/responses/409")));
    return operation;
  }

  private static Map<String, Object> content(String mediaType, Map<String, Object> schema) {
    return Tree.of(mediaType, Tree.of("schema", schema));
  }
}
