package dev.penstock.runtime.internal.orchestrator;

import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.orchestrator.DagsterAssets.CheckKey;
import java.util.List;
import java.util.Optional;

/** A message of Dagster Pipes 0.1. Its reader wants every field, even one that is null. */
record PipesMessage(String method, JsonObject params) {

  static PipesMessage opened() {
    return new PipesMessage("opened", new JsonObject().with("extras", new JsonObject()));
  }

  static PipesMessage warning(String text) {
    return new PipesMessage("log", new JsonObject().with("message", text).with("level", "WARNING"));
  }

  static PipesMessage materialization(String key, Optional<String> version, JsonObject metadata) {
    return new PipesMessage(
        "report_asset_materialization",
        new JsonObject()
            .with("asset_key", key)
            .with("data_version", version)
            .with("metadata", metadata));
  }

  static PipesMessage check(CheckKey key, boolean passed, boolean blocks, JsonObject metadata) {
    return new PipesMessage(
        "report_asset_check",
        new JsonObject()
            .with("asset_key", key.assetKey())
            .with("check_name", key.name())
            .with("passed", passed)
            .with("severity", blocks ? "ERROR" : "WARN")
            .with("metadata", metadata));
  }

  static PipesMessage closed() {
    return new PipesMessage("closed", new JsonObject());
  }

  static PipesMessage closed(String failure, String message) {
    JsonObject exception =
        new JsonObject()
            .with("name", failure)
            .with("message", message)
            .with("stack", List.of())
            .with("cause", Optional.empty())
            .with("context", Optional.empty());
    return new PipesMessage("closed", new JsonObject().with("exception", exception));
  }

  /** One value of a message's metadata. */
  static JsonObject value(String type, Object raw) {
    return new JsonObject().with("raw_value", raw).with("type", type);
  }

  /** The message as a line of ASCII, since Dagster reads it in whatever encoding its locale has. */
  String line() {
    JsonObject message = new JsonObject().with("__dagster_pipes_version", "0.1");
    return JsonCodec.ascii(message.with("method", method).with("params", params)) + "\n";
  }
}
