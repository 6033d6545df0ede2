package dev.penstock.server.internal.rest;

import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.view.StartHoldViews;
import dev.penstock.server.internal.access.CallPermission;
import java.util.List;

/** The endpoints that pause and resume pipelines. */
final class PauseEndpoints {
  private static final RequestField<String> OPTIONAL_REASON = RequestField.storedText("reason");
  private static final RequestField<Boolean> SKIP_MISSED = RequestField.flag("skipMissed");

  private PauseEndpoints() {}

  static List<RestEndpoint> all() {
    return List.of(
        RestEndpoint.post(
            "/pipelines/{id}/pause",
            CallPermission.DECIDE,
            "pause a pipeline",
            request ->
                StartHoldViews.paused(
                    request.ofKnown(
                        () -> request.store().pauses().pause(request.id(), request.reason()))),
            RequestField.REASON),
        RestEndpoint.post(
            "/pipelines/{id}/resume",
            CallPermission.DECIDE,
            "resume a pipeline",
            request ->
                StartHoldViews.resumed(
                    request.id(),
                    request.ofKnown(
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
            request ->
                new JsonObject()
                    .with(
                        "items",
                        request.store().pauses().list().stream()
                            .map(StartHoldViews::pause)
                            .toList())));
  }
}
