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

/** {@code /pipelines}, and asking for a run of one. */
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
            given -> given.page(given.store().deployments()::page, GovernanceViews::deployment)),
        RestEndpoint.get(
            "/pipelines/{id}",
            "show a pipeline",
            given -> GovernanceViews.deployment(deployed(given, given.id()))),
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
            PipelineEndpoints::request,
            DATE,
            FROM,
            TO,
            RequestField.PARAMETERS,
            KEY,
            RequestField.REPROCESS));
  }

  static Deployment deployed(RestRequest given, String pipelineId) {
    return given
        .store()
        .deployments()
        .find(pipelineId)
        .orElseThrow(
            () ->
                given.refuse(
                    404,
                    "no pipeline %s is deployed. %s/pipelines lists those that are."
                        .formatted(SafeText.quote(pipelineId), RestEndpoint.ROOT)));
  }

  /** A pipeline may have runs without being deployed. */
  private static JsonObject runs(RestRequest given) {
    if (given.store().deployments().find(given.id()).isEmpty()
        && given.store().runs().list(given.id(), 1).isEmpty()) {
      throw given.refuse(
          404, SafeText.quote(given.id()) + " is not deployed, and has never run. Check the name.");
    }
    return RunEndpoints.page(given, Optional.of(given.id()));
  }

  private static JsonObject request(RestRequest given) {
    PipelineSpec spec = ((LoadedDefinition) deployed(given, given.id()).definition()).spec();
    RunOptions ask =
        new RunOptions(
            interval(given, spec),
            given.find(RequestField.PARAMETERS).orElse(Map.of()),
            given.find(KEY),
            given.find(RequestField.REPROCESS),
            false,
            false,
            Optional.empty());
    // An interval that cuts a partition is a wrong call, whatever the store holds.
    List<AssetSlot> unused = spec.slots(ask.interval());
    RunCalls runs = given.store().runs();
    Optional<String> derived = derivedId(given);
    boolean repeated = derived.flatMap(runs::find).isPresent();
    String runId = derived.orElseGet(UniqueIds::next);
    RunRecord run = HttpRefusal.ofState(() -> runs.request(spec.pipelineId(), runId, ask));
    if (!repeated && run.runId().equals(runId)) {
      given.created("/runs/" + runId);
    }
    return RunViews.run(run);
  }

  private static Optional<Interval> interval(RestRequest given, PipelineSpec spec) {
    Optional<LocalDate> date = given.find(DATE);
    Optional<Instant> from =
        given.find(FROM).map(text -> TimeParser.instant(text, spec.timeline().zone()));
    Optional<Instant> to =
        given.find(TO).map(text -> TimeParser.instant(text, spec.timeline().zone()));
    if (from.isPresent() != to.isPresent() || (date.isPresent() && from.isPresent())) {
      throw given.refuse(
          400, "it is unclear which time to cover. Give either date, or both from and to.");
    }
    Optional<Interval> interval =
        date.map(spec.timeline()::covering)
            .or(() -> from.map(start -> new Interval(start, to.orElseThrow())));
    if (interval.isEmpty()
        && spec.outputs().stream().anyMatch(output -> output.partitionKey().isPresent())) {
      throw given.refuse(400, spec.pipelineId() + " writes partitions. Give date, or from and to.");
    }
    return interval;
  }

  /** A UUID of version 8, since lineage takes no other kind of id for a run. */
  private static Optional<String> derivedId(RestRequest given) {
    String key = given.visit().http().header(IDEMPOTENCY_KEY);
    if (key == null) {
      return Optional.empty();
    }
    if (key.isBlank() || key.length() > MAX_IDEMPOTENCY_KEY) {
      throw given.refuse(
          400,
          "its %s must be 1 to %s characters. Send another, or none."
              .formatted(IDEMPOTENCY_KEY, MAX_IDEMPOTENCY_KEY));
    }
    String digest =
        UniqueIds.digest(JsonCodec.write(List.of(given.visit().token().name(), given.id(), key)));
    long high = (HexFormat.fromHexDigitsToLong(digest, 0, 16) & ~0xf000L) | 0x8000L;
    long low = (HexFormat.fromHexDigitsToLong(digest, 16, 32) >>> 2) | Long.MIN_VALUE;
    return Optional.of(new UUID(high, low).toString());
  }

  /** Kept as text until the pipeline's zone is known. */
  private static RequestField<String> localTime(String name) {
    return RequestField.text(
        name,
        text -> {
          Instant unused = TimeParser.instant(text, ZoneOffset.UTC);
          return text;
        });
  }
}
