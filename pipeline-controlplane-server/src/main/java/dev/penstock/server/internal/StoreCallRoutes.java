package dev.penstock.server.internal;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.controlplane.internal.calls.Call;
import dev.penstock.controlplane.internal.calls.Wire;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.StoreExport;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRoute;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One route for each {@link Call}: what the HTTP store sends. */
final class StoreCallRoutes {
  /** A decision lists every file of every partition. */
  private static final int MAX_BODY = 64 << 20;

  private static final int MAX_HEARTBEAT = 1 << 20;
  private static final long MAX_IMPORT = 256L << 30;

  private StoreCallRoutes() {}

  static List<HttpRoute> all() {
    return Call.ALL.values().stream().map(StoreCallRoutes::route).toList();
  }

  private static HttpRoute route(Call call) {
    return switch (call.name()) {
      case "workers.renew" ->
          HttpRoute.heartbeat(call.path(), visit -> pass(visit, call, MAX_HEARTBEAT));
      case "maintenance.exportTo" ->
          HttpRoute.api(HandlerType.POST, call.path(), visit -> export(visit, call));
      case "maintenance.importFrom" ->
          HttpRoute.api(HandlerType.POST, call.path(), visit -> load(visit, call));
      default -> HttpRoute.api(HandlerType.POST, call.path(), visit -> pass(visit, call, MAX_BODY));
    };
  }

  private static void pass(AuthenticatedRequest visit, Call call, int maxBody) throws IOException {
    visit.guard().requireRole(call);
    Object result = visit.guard().pass(call, Wire.arguments(call, visit.body(maxBody)));
    visit.http().contentType(AuthenticatedRequest.JSON).result(Wire.write(result));
  }

  private static void export(AuthenticatedRequest visit, Call call) throws IOException {
    visit.guard().requireRole(call);
    OutputStream out = visit.http().contentType("application/jsonl").outputStream();
    StoreExport unused = visit.unguarded().maintenance().exportTo(out);
  }

  /** From a copy, so that the store is not locked while a slow client sends. */
  private static void load(AuthenticatedRequest visit, Call call) throws IOException {
    visit.guard().requireRole(call);
    String name =
        SafeText.line(
            SafeText.shorten(
                requireNonNullElse(visit.http().queryParam("name"), "the file"), 1_000));
    Path copy = Files.createTempFile("pipeline-import-", ".part");
    try {
      try (OutputStream out = Files.newOutputStream(copy)) {
        visit.copyBody(out, MAX_IMPORT);
      }
      StoreExport loaded = visit.unguarded().maintenance().importFrom(copy, name);
      visit.http().contentType(AuthenticatedRequest.JSON).result(Wire.write(loaded));
    } finally {
      Files.deleteIfExists(copy);
    }
  }
}
