package dev.penstock.server.internal.rest;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.internal.view.CostViews;
import dev.penstock.runtime.internal.view.OperationViews;
import dev.penstock.server.internal.access.AccessDeniedException;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.web.HttpRefusal;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** The endpoints for pauses, pools and cost. */
final class OperationEndpoints {
  private static final RequestField<String> OPTIONAL_REASON = RequestField.storedText("reason");
  private static final RequestField<Boolean> SKIP_MISSED = RequestField.flag("skipMissed");
  private static final RequestField<YearMonth> FROM = RequestField.text("from", TimeParser::month);
  private static final RequestField<YearMonth> TO = RequestField.text("to", TimeParser::month);

  private OperationEndpoints() {}

  static List<RestEndpoint> all() {
    return List.of(
        RestEndpoint.post(
            "/pipelines/{id}/pause",
            CallPermission.DECIDE,
            "pause a pipeline",
            request ->
                OperationViews.paused(
                    ofKnown(() -> request.store().pauses().pause(request.id(), request.reason()))),
            RequestField.REASON),
        RestEndpoint.post(
            "/pipelines/{id}/resume",
            CallPermission.DECIDE,
            "resume a pipeline",
            request ->
                OperationViews.resumed(
                    request.id(),
                    ofKnown(
                        () ->
                            request
                                .store()
                                .pauses()
                                .resume(
                                    request.id(),
                                    request.find(OPTIONAL_REASON),
                                    request.isOn(SKIP_MISSED)))),
            OPTIONAL_REASON,
            SKIP_MISSED),
        RestEndpoint.get(
            "/pauses",
            "list pauses",
            request -> items(request.store().pauses().list(), OperationViews::pause)),
        RestEndpoint.get(
            "/pools",
            "list pools",
            request -> items(request.store().pools().list(), OperationViews::pool)),
        RestEndpoint.get(
            "/costs", "show the cost", OperationEndpoints::costs, FROM, TO, RunEndpoints.PIPELINE));
  }

  private static JsonObject costs(RestRequest request) {
    YearMonth last = request.find(TO).orElseGet(() -> YearMonth.now(ZoneOffset.UTC));
    YearMonth first = request.find(FROM).orElse(last);
    return items(
        request
            .store()
            .costs()
            .byMonth(first.atDay(1), last.atDay(1), request.find(RunEndpoints.PIPELINE)),
        CostViews::monthly);
  }

  /** The fields have been checked, so an unknown name is all that the store can refuse. */
  private static <T> T ofKnown(Supplier<T> call) {
    try {
      return call.get();
    } catch (AccessDeniedException e) {
      throw e;
    } catch (PipelineException e) {
      throw e.exitCode() == ExitCode.INVALID
          ? new HttpRefusal(404, String.valueOf(e.getMessage()))
          : e;
    }
  }

  private static <T> JsonObject items(List<T> items, Function<T, JsonObject> view) {
    return new JsonObject().with("items", items.stream().map(view).toList());
  }
}
