package dev.penstock.server.internal.rest;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.view.GovernanceViews;
import dev.penstock.runtime.internal.view.StreamViews;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.web.HttpRefusal;
import java.util.List;
import java.util.Optional;

/** The endpoints under {@code /streams}. */
final class StreamEndpoints {
  private static final RequestField<ResetTarget> TO =
      RequestField.text("to", ResetTarget::parse).required();
  private static final RequestField<Boolean> DROP_STATE = RequestField.flag("dropState");

  private StreamEndpoints() {}

  static List<RestEndpoint> all() {
    return List.of(
        RestEndpoint.get(
            "/streams",
            "list streams",
            request ->
                new JsonObject()
                    .with(
                        "items",
                        request.store().streams().list().stream()
                            .map(StreamViews::status)
                            .toList())),
        RestEndpoint.get(
            "/streams/{id}", "show a stream", request -> StreamViews.status(find(request))),
        RestEndpoint.list(
            "/streams/{id}/history", "list a stream's steps", StreamEndpoints::history),
        RestEndpoint.post(
            "/streams/{id}/stop",
            CallPermission.STEER,
            "stop a stream",
            request ->
                StreamViews.status(
                    request.store().streams().stop(find(request).pipelineId(), request.reason())),
            RequestField.REASON),
        RestEndpoint.post(
            "/streams/{id}/reset",
            CallPermission.STEER,
            "reset a stream",
            StreamEndpoints::reset,
            TO,
            DROP_STATE,
            RequestField.REASON));
  }

  private static JsonObject history(RestRequest request) {
    String name = find(request).pipelineId();
    return request.page(
        (cursor, limit) -> {
          if (cursor.filter(text -> !text.matches("\\d{1,18}")).isPresent()) {
            throw request.refuse(
                400, "that cursor is not the 'next' of a page. Leave it out to start again.");
          }
          List<StepRecord> records =
              request.store().streams().history(name, cursor.map(Long::parseLong), limit);
          return new ResultPage<>(
              records,
              records.size() < limit
                  ? Optional.empty()
                  : Optional.of(
                      String.valueOf(records.get(records.size() - 1).steps().lastStep())));
        },
        StreamViews::step);
  }

  private static JsonObject reset(RestRequest request) {
    String name = find(request).pipelineId();
    ResetTarget target = request.get(TO).withDropState(request.find(DROP_STATE).orElse(false));
    return GovernanceViews.approval(
        HttpRefusal.asConflict(
            () -> request.store().streams().reset(name, target, request.reason())));
  }

  private static StreamStatus find(RestRequest request) {
    return request.ofKnown(() -> request.store().streams().status(request.id()));
  }
}
