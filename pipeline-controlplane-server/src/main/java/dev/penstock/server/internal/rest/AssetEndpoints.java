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

/** The endpoints under {@code /assets}. */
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
            request -> request.page(request.store().assets()::page, RunViews::asset)),
        RestEndpoint.get("/assets/{id}", "show an asset", AssetEndpoints::show),
        RestEndpoint.get(
            "/assets/{id}/lineage",
            "trace an asset",
            request -> graph(request, () -> request.store().assets().lineage(request.id()))),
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

  private static JsonObject show(RestRequest request) {
    return RunViews.asset(find(request))
        .with("consumers", request.store().assets().consumers(request.id()));
  }

  private static JsonObject impact(RestRequest request) {
    AssetCalls assets = request.store().assets();
    Optional<Partition> partition =
        request.find(PARTITION).flatMap(text -> partition(request, find(request)));
    return graph(
        request,
        () ->
            partition
                .map(one -> assets.impact(request.id(), one))
                .orElseGet(() -> assets.impact(request.id())));
  }

  private static JsonObject explain(RestRequest request) {
    Optional<Partition> partition = partition(request, find(request));
    return ExplanationJson.of(
        (StoredExplanation)
            request.store().assets().explain(request.id(), partition, request.find(AS_OF)));
  }

  private static JsonObject versions(RestRequest request) {
    AssetCalls assets = request.store().assets();
    Optional<Partition> partition = partition(request, find(request));
    if (!request.isOn(CURRENT)) {
      return request.page(
          (cursor, limit) -> assets.versions(request.id(), partition, cursor, limit),
          RunViews::version);
    }
    if (partition.isPresent()) {
      throw request.refuse(
          400, "current lists one version of every partition. Leave out current or partition.");
    }
    return request.page(
        (cursor, limit) -> assets.currentVersions(request.id(), cursor, limit), RunViews::version);
  }

  /** Asks for the graph first, since an external input is in it without being an asset. */
  private static JsonObject graph(RestRequest request, Supplier<AssetGraph> trace) {
    try {
      return AssetViews.graph(trace.get());
    } catch (AccessDeniedException e) {
      throw e;
    } catch (PipelineException e) {
      if (e.exitCode() == ExitCode.INVALID
          && request.store().assets().find(request.id()).isEmpty()) {
        throw request.unknown("asset");
      }
      throw e;
    }
  }

  /** Parses a partition that is written as {@code key=value}, or as its value alone. */
  private static Optional<Partition> partition(RestRequest request, Asset asset) {
    if (request.find(PARTITION).isEmpty()) {
      return Optional.empty();
    }
    if (asset.partitionKey().isEmpty()) {
      throw request.refuse(400, asset.name() + " has no partitions. Leave that out.");
    }
    String key = asset.partitionKey().get();
    String text = request.get(PARTITION);
    Partition partition = Partition.parse(text.contains("=") ? text : key + "=" + text);
    if (!partition.key().equals(key)) {
      throw request.refuse(
          400, "%s is partitioned by %s. Use that key.".formatted(asset.name(), key));
    }
    return Optional.of(partition);
  }

  private static Asset find(RestRequest request) {
    return request.lookUp("asset", request.store().assets()::find);
  }
}
