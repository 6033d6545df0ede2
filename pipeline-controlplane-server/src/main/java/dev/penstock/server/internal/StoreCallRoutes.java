package dev.penstock.server.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.penstock.controlplane.internal.calls.StoreCall;
import dev.penstock.controlplane.internal.calls.WireCodec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Pruning;
import dev.penstock.runtime.store.StoreExport;
import dev.penstock.server.internal.logs.ServerLogs;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRoute;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Has one route for each {@link StoreCall}. These are the requests that the HTTP store sends. */
final class StoreCallRoutes {
  /** The limit is high because a publish decision lists every file of every partition. */
  private static final int MAX_BODY = 64 << 20;

  private static final int MAX_HEARTBEAT = 1 << 20;
  private static final long MAX_IMPORT = 256L << 30;

  private StoreCallRoutes() {}

  static List<HttpRoute> all(ServerLogs logs) {
    return StoreCall.ALL.values().stream().map(call -> route(call, logs)).toList();
  }

  private static HttpRoute route(StoreCall call, ServerLogs logs) {
    return switch (call.name()) {
      case "workers.renew" ->
          HttpRoute.heartbeat(call.path(), request -> pass(request, call, MAX_HEARTBEAT));
      case "maintenance.exportTo" ->
          HttpRoute.api(HandlerType.POST, call.path(), request -> exportStore(request, call));
      case "maintenance.importFrom" ->
          HttpRoute.api(HandlerType.POST, call.path(), request -> importStore(request, call));
      case "maintenance.prune", "maintenance.planPrune" ->
          HttpRoute.api(HandlerType.POST, call.path(), request -> prune(request, call, logs));
      default ->
          HttpRoute.api(HandlerType.POST, call.path(), request -> pass(request, call, MAX_BODY));
    };
  }

  private static void pass(AuthenticatedRequest request, StoreCall call, int maxBody)
      throws IOException {
    request.guard().requireRole(call);
    Object result = request.guard().pass(call, WireCodec.arguments(call, request.body(maxBody)));
    request.http().contentType(AuthenticatedRequest.JSON).result(WireCodec.write(result));
  }

  private static void prune(AuthenticatedRequest request, StoreCall call, ServerLogs logs)
      throws IOException {
    request.guard().requireRole(call);
    Object olderThan = WireCodec.arguments(call, request.body(MAX_BODY)).get("olderThan");
    Pruning result =
        logs.prune(
            request, (Duration) requireNonNull(olderThan), call.name().endsWith("planPrune"));
    request.http().contentType(AuthenticatedRequest.JSON).result(WireCodec.write(result));
  }

  private static void exportStore(AuthenticatedRequest request, StoreCall call) throws IOException {
    request.guard().requireRole(call);
    OutputStream out = request.http().contentType("application/jsonl").outputStream();
    StoreExport unused = request.unguarded().maintenance().exportTo(out);
  }

  /** Imports from a temporary copy, so that a slow client does not keep the store locked. */
  private static void importStore(AuthenticatedRequest request, StoreCall call) throws IOException {
    request.guard().requireRole(call);
    String name =
        SafeText.line(
            SafeText.shorten(
                requireNonNullElse(request.http().queryParam("name"), "the file"), 1_000));
    Path copy = Files.createTempFile("pipeline-import-", ".part");
    try {
      try (OutputStream out = Files.newOutputStream(copy)) {
        request.copyBody(out, MAX_IMPORT);
      }
      StoreExport loaded = request.unguarded().maintenance().importFrom(copy, name);
      request.http().contentType(AuthenticatedRequest.JSON).result(WireCodec.write(loaded));
    } finally {
      Files.deleteIfExists(copy);
    }
  }
}
