package dev.penstock.server.internal.rest;

import dev.penstock.controlplane.internal.calls.RunCalls;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.internal.view.GovernanceViews;
import dev.penstock.runtime.internal.view.RunViews;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Deployment;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.web.HttpRefusal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The endpoints under {@code /pipelines}, including the request for a run. */
final class PipelineEndpoints {
  private static final String IDEMPOTENCY_KEY = "Idempotency-Key";
  private static final int MAX_IDEMPOTENCY_KEY = 255;

  private static final RequestField<LocalDate> DATE = RequestField.text("date", TimeParser::date);
  private static final RequestField<String> FROM = localTime("from");
  private static final RequestField<String> TO = localTime("to");
  private static final RequestField<String> KEY = RequestField.storedText("key");

  private PipelineEndpoints() {}

  static List<RestEndpoint> all() {
    return List.of(
        RestEndpoint.list(
            "/pipelines",
            "list pipelines",
            request ->
                request.page(request.store().deployments()::page, GovernanceViews::deployment)),
        RestEndpoint.get(
            "/pipelines/{id}",
            "show a pipeline",
            request -> GovernanceViews.deployment(deployed(request, request.id()))),
        RestEndpoint.list(
            "/pipelines/{id}/runs",
            "list runs",
            PipelineEndpoints::runs,
            RunEndpoints.STATUS,
            RunEndpoints.PUBLICATION),
        RestEndpoint.post(
            "/pipelines/{id}/runs",
            CallPermission.STEER,
            "ask for a run",
            PipelineEndpoints::requestRun,
            DATE,
            FROM,
            TO,
            RequestField.PARAMETERS,
            KEY,
            RequestField.REPROCESS));
  }

  static Deployment deployed(RestRequest request, String pipelineId) {
    Optional<Deployment> deployment = request.store().deployments().find(pipelineId);
    String cause = "no pipeline %s is deployed. %s/pipelines lists those that are.";
    return deployment.orElseThrow(
        () -> request.refuse(404, cause.formatted(SafeText.quote(pipelineId), RestEndpoint.ROOT)));
  }

  /** A pipeline may have runs without being deployed. */
  private static JsonObject runs(RestRequest request) {
    if (request.store().deployments().find(request.id()).isEmpty()
        && request.store().runs().list(request.id(), 1).isEmpty()) {
      throw request.refuse(
          404,
          SafeText.quote(request.id()) + " is not deployed, and has never run. Check the name.");
    }
    return RunEndpoints.page(request, Optional.of(request.id()));
  }

  private static JsonObject requestRun(RestRequest request) {
    PipelineSpec spec = ((LoadedDefinition) deployed(request, request.id()).definition()).spec();
    RunOptions ask =
        new RunOptions(
            interval(request, spec),
            request.find(RequestField.PARAMETERS).orElse(Map.of()),
            request.find(KEY),
            request.find(RequestField.REPROCESS),
            false,
            false,
            Optional.empty());
    // This makes an interval that cuts a partition a 400, before the store could answer 409.
    List<AssetSlot> unused = spec.slots(ask.interval());
    RunCalls runs = request.store().runs();
    Optional<String> derived = derivedId(request);
    boolean repeated = derived.flatMap(runs::find).isPresent();
    String runId = derived.orElseGet(UniqueIds::next);
    RunRecord run = HttpRefusal.asConflict(() -> runs.request(spec.pipelineId(), runId, ask));
    if (!repeated && run.runId().equals(runId)) {
      request.created("/runs/" + runId);
    }
    return RunViews.run(run);
  }

  private static Optional<Interval> interval(RestRequest request, PipelineSpec spec) {
    Optional<LocalDate> date = request.find(DATE);
    Optional<Instant> from =
        request.find(FROM).map(text -> TimeParser.instant(text, spec.timeline().zone()));
    Optional<Instant> to =
        request.find(TO).map(text -> TimeParser.instant(text, spec.timeline().zone()));
    if (from.isPresent() != to.isPresent() || (date.isPresent() && from.isPresent())) {
      throw request.refuse(
          400, "it is unclear which time to cover. Give either date, or both from and to.");
    }
    Optional<Interval> interval =
        date.map(spec.timeline()::covering)
            .or(() -> from.map(start -> new Interval(start, to.orElseThrow())));
    if (interval.isEmpty()
        && spec.outputs().stream().anyMatch(output -> output.partitionKey().isPresent())) {
      throw request.refuse(
          400, spec.pipelineId() + " writes partitions. Give date, or from and to.");
    }
    return interval;
  }

  /** Derives a run's id from the idempotency key, as a UUID (version 8) since lineage needs one. */
  private static Optional<String> derivedId(RestRequest request) {
    String key = request.caller().http().header(IDEMPOTENCY_KEY);
    if (key == null) {
      return Optional.empty();
    }
    if (key.isBlank() || key.length() > MAX_IDEMPOTENCY_KEY) {
      throw request.refuse(
          400,
          "its %s must be 1 to %s characters. Send another, or none."
              .formatted(IDEMPOTENCY_KEY, MAX_IDEMPOTENCY_KEY));
    }
    String digest =
        UniqueIds.digest(
            JsonCodec.write(List.of(request.caller().token().name(), request.id(), key)));
    long high = (HexFormat.fromHexDigitsToLong(digest, 0, 16) & ~0xf000L) | 0x8000L;
    long low = (HexFormat.fromHexDigitsToLong(digest, 16, 32) >>> 2) | Long.MIN_VALUE;
    return Optional.of(new UUID(high, low).toString());
  }

  /** Checks a time but keeps it as text, since the pipeline's zone is not yet known. */
  private static RequestField<String> localTime(String name) {
    return RequestField.text(
        name,
        text -> {
          Instant unused = TimeParser.instant(text, ZoneOffset.UTC);
          return text;
        });
  }
}
