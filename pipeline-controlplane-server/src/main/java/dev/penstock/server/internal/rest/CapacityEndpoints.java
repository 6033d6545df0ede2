package dev.penstock.server.internal.rest;

import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.internal.view.CostViews;
import dev.penstock.runtime.internal.view.StartHoldViews;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;

/** The endpoints that show pools and cost. */
final class CapacityEndpoints {
  private static final RequestField<YearMonth> FROM = RequestField.text("from", TimeParser::month);
  private static final RequestField<YearMonth> TO = RequestField.text("to", TimeParser::month);

  private CapacityEndpoints() {}

  static List<RestEndpoint> all() {
    return List.of(
        RestEndpoint.get(
            "/pools",
            "list pools",
            request -> items(request.store().pools().list(), StartHoldViews::pool)),
        RestEndpoint.get(
            "/costs", "show the cost", CapacityEndpoints::costs, FROM, TO, RunEndpoints.PIPELINE));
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

  private static <T> JsonObject items(List<T> items, Function<T, JsonObject> view) {
    return new JsonObject().with("items", items.stream().map(view).toList());
  }
}
