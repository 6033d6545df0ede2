package dev.penstock.server.internal.rest;

import dev.penstock.controlplane.internal.calls.AssetCalls;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.explanation.ExplanationJson;
import dev.penstock.runtime.internal.explanation.StoredExplanation;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.view.AssetViews;
import dev.penstock.runtime.internal.view.RunViews;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.AssetGraph;
import dev.penstock.server.internal.access.AccessDeniedException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** {@code /assets}. */
final class AssetEndpoints {
  private static final RequestField<String> PARTITION =
      RequestField.text("partition", text -> text);
  private static final RequestField<Instant> AS_OF = RequestField.time("asOf");
  private static final RequestField<Boolean> CURRENT = RequestField.flag("current");

  private AssetEndpoints() {}

  static List<RestEndpoint> all() {
    return List.of(
        RestEndpoint.list(
            "/assets",
            "list assets",
            given -> given.page(given.store().assets()::page, RunViews::asset)),
        RestEndpoint.get("/assets/{id}", "show an asset", AssetEndpoints::show),
        RestEndpoint.get(
            "/assets/{id}/lineage",
            "trace an asset",
            given -> graph(given, () -> given.store().assets().lineage(given.id()))),
        RestEndpoint.get(
            "/assets/{id}/impact", "trace an asset", AssetEndpoints::impact, PARTITION),
        RestEndpoint.get(
            "/assets/{id}/explain", "explain an asset", AssetEndpoints::explain, PARTITION, AS_OF),
        RestEndpoint.list(
            "/assets/{id}/materializations",
            "list materializations",
            AssetEndpoints::versions,
            PARTITION,
            CURRENT));
  }

  private static JsonObject show(RestRequest given) {
    return RunViews.asset(find(given))
        .with("consumers", AssetViews.consumers(given.store().assets().consumers(given.id())));
  }

  private static JsonObject impact(RestRequest given) {
    AssetCalls assets = given.store().assets();
    Optional<Partition> partition =
        given.find(PARTITION).flatMap(text -> partition(given, find(given)));
    return graph(
        given,
        () ->
            partition
                .map(one -> assets.impact(given.id(), one))
                .orElseGet(() -> assets.impact(given.id())));
  }

  private static JsonObject explain(RestRequest given) {
    Optional<Partition> partition = partition(given, find(given));
    return ExplanationJson.of(
        (StoredExplanation)
            given.store().assets().explain(given.id(), partition, given.find(AS_OF)));
  }

  private static JsonObject versions(RestRequest given) {
    AssetCalls assets = given.store().assets();
    Optional<Partition> partition = partition(given, find(given));
    if (!given.isOn(CURRENT)) {
      return given.page(
          (cursor, limit) -> assets.versions(given.id(), partition, cursor, limit),
          RunViews::version);
    }
    if (partition.isPresent()) {
      throw given.refuse(
          400, "current lists one version of every partition. Leave out current or partition.");
    }
    return given.page(
        (cursor, limit) -> assets.currentVersions(given.id(), cursor, limit), RunViews::version);
  }

  /** An external input is in the graph without being an asset, so the graph is asked first. */
  private static JsonObject graph(RestRequest given, Supplier<AssetGraph> trace) {
    try {
      return AssetViews.graph(trace.get());
    } catch (AccessDeniedException e) {
      throw e;
    } catch (PipelineException e) {
      if (e.exitCode() == ExitCode.INVALID && given.store().assets().find(given.id()).isEmpty()) {
        throw given.unknown("asset", given.id());
      }
      throw e;
    }
  }

  /** Written as {@code key=value}, or as its value alone. */
  private static Optional<Partition> partition(RestRequest given, Asset asset) {
    return given
        .find(PARTITION)
        .map(
            text -> {
              String key =
                  asset
                      .partitionKey()
                      .orElseThrow(
                          () ->
                              given.refuse(
                                  400, asset.name() + " has no partitions. Leave that out."));
              Partition partition = Partition.parse(text.contains("=") ? text : key + "=" + text);
              if (!partition.key().equals(key)) {
                throw given.refuse(
                    400, "%s is partitioned by %s. Use that key.".formatted(asset.name(), key));
              }
              return partition;
            });
  }

  private static Asset find(RestRequest given) {
    return given
        .store()
        .assets()
        .find(given.id())
        .orElseThrow(() -> given.unknown("asset", given.id()));
  }
}
