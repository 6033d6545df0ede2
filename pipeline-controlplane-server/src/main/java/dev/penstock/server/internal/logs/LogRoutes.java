package dev.penstock.server.internal.logs;

import dev.penstock.runtime.internal.logs.LogPage;
import dev.penstock.runtime.internal.logs.RemoteLogs;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRefusal;
import dev.penstock.server.internal.web.HttpRoute;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.util.List;

/** The routes by which workers send an attempt's log, and people read it. */
public final class LogRoutes {
  private static final String PATH = "/api/v1/runs/{id}/log";

  private LogRoutes() {}

  public static List<HttpRoute> all(ServerLogs logs) {
    return List.of(
        HttpRoute.api(HandlerType.GET, PATH, request -> read(logs, request)),
        HttpRoute.api(HandlerType.POST, PATH, request -> append(logs, request)));
  }

  private static void read(ServerLogs logs, AuthenticatedRequest request) throws IOException {
    request.guard().require(CallPermission.READ_LOGS, "read that log");
    requireOnly(request, List.of("attempt", "offset"));
    long offset = Long.parseLong(parameter(request, "offset", "-?\\d{1,17}", "a number", "0"));
    request.json(
        new RemoteLogs.LogReply(
            logs.read(request, runId(request), attempt(request), offset, LogPage.MAX_BYTES)));
  }

  private static void append(ServerLogs logs, AuthenticatedRequest request) throws IOException {
    request.guard().require(CallPermission.WORK, "send that log");
    requireOnly(request, List.of("attempt", "offset", "last"));
    long offset = Long.parseLong(parameter(request, "offset", "\\d{1,17}", "0 or more", "0"));
    boolean last =
        parameter(request, "last", "true|false", "true or false", "false").equals("true");
    request.json(
        new RemoteLogs.LogReceipt(
            logs.append(request, runId(request), attempt(request), offset, last)));
  }

  private static String runId(AuthenticatedRequest request) {
    return request.http().pathParam("id");
  }

  private static int attempt(AuthenticatedRequest request) {
    return Integer.parseInt(parameter(request, "attempt", "[1-9]\\d{0,8}", "a number from 1", "1"));
  }

  private static void requireOnly(AuthenticatedRequest request, List<String> names) {
    if (!names.containsAll(request.http().queryParamMap().keySet())) {
      throw new HttpRefusal(
          400,
          "Cannot use that query: this route takes only %s. Leave the rest out."
              .formatted(String.join(", ", names)));
    }
  }

  private static String parameter(
      AuthenticatedRequest request, String name, String form, String expected, String otherwise) {
    List<String> values = request.http().queryParamMap().getOrDefault(name, List.of(otherwise));
    if (values.size() != 1 || !values.get(0).matches(form)) {
      throw new HttpRefusal(
          400, "Cannot use that %s: give it once, as %s.".formatted(name, expected));
    }
    return values.get(0);
  }
}
