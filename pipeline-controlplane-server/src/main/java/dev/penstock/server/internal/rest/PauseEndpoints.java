package dev.penstock.server.internal.rest;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.view.StartHoldViews;
import dev.penstock.server.internal.access.AccessDeniedException;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.web.HttpRefusal;
import java.util.List;
import java.util.function.Supplier;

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
                    ofKnown(() -> request.store().pauses().pause(request.id(), request.reason()))),
            RequestField.REASON),
        RestEndpoint.post(
            "/pipelines/{id}/resume",
            CallPermission.DECIDE,
            "resume a pipeline",
            request ->
                StartHoldViews.resumed(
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
            request ->
                new JsonObject()
                    .with(
                        "items",
                        request.store().pauses().list().stream()
                            .map(StartHoldViews::pause)
                            .toList())));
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
}
