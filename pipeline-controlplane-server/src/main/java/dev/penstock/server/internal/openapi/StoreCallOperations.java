package dev.penstock.server.internal.openapi;

import dev.penstock.controlplane.internal.calls.StoreCall;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds the part of the OpenAPI document that describes {@link StoreCall#ALL}. */
public final class StoreCallOperations {
  private static final String JSON_LINES = "application/jsonl";

  private StoreCallOperations() {}

  public static Map<String, Object> describe() {
    WireSchemas schemas = new WireSchemas();
    Map<String, Object> paths = new LinkedHashMap<>();
    StoreCall.ALL
        .values()
        .forEach(call -> paths.put(call.path(), JsonMaps.of("post", operation(call, schemas))));
    return JsonMaps.of("paths", paths, "components", JsonMaps.of("schemas", schemas.named()));
  }

  private static Map<String, Object> operation(StoreCall call, WireSchemas schemas) {
    Map<String, Object> operation = JsonMaps.of("operationId", "store." + call.name());
    operation.put("summary", call.name());
    operation.put("tags", List.of("store"));
    operation.put(OpenApiDocument.PERMISSION, CallPermission.of(call).name());
    Map<String, Object> file = content(JSON_LINES, schemas.of(String.class));
    Map<String, Object> result = content(AuthenticatedRequest.JSON, schemas.of(call.result()));
    switch (call.name()) {
      case "maintenance.exportTo" -> result = file;
      case "maintenance.importFrom" -> {
        operation.put(
            "parameters",
            List.of(
                JsonMaps.of(
                    "name", "name",
                    "in", "query",
                    "description", "What messages call the file.",
                    "schema", schemas.of(String.class))));
        operation.put("requestBody", JsonMaps.of("required", true, "content", file));
      }
      default -> {
        Map<String, Object> arguments = schemas.object(call.parameters(), call.required());
        operation.put(
            "requestBody",
            JsonMaps.of(
                "required", true, "content", content(AuthenticatedRequest.JSON, arguments)));
      }
    }
    operation.put(
        "responses",
        JsonMaps.of(
            "200", JsonMaps.of("description", "The call's result.", "content", result),
            "409", JsonMaps.of("$ref", "#/components/responses/409")));
    return operation;
  }

  private static Map<String, Object> content(String mediaType, Map<String, Object> schema) {
    return JsonMaps.of(mediaType, JsonMaps.of("schema", schema));
  }
}
