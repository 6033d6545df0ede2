package dev.penstock.server.internal.console.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.AuditEntry;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;

/** Builds the addresses of the console's pages. */
public final class PageLinks {
  private PageLinks() {}

  public static String run(String runId) {
    return "/runs/" + encode(runId);
  }

  public static String pipeline(String pipelineId) {
    return "/pipelines/" + encode(pipelineId);
  }

  /** Links to the part of the asset graph that passes one filter. */
  public static String graph(String filter, String value) {
    return with("/graph", Map.of(filter, value));
  }

  public static String pool(String name) {
    return "/pools#pool-" + encode(name);
  }

  public static String costOf(String pipelineId) {
    return with("/cost", Map.of("pipeline", pipelineId));
  }

  public static String runsOf(String pipelineId) {
    return with("/runs", Map.of("pipeline", pipelineId));
  }

  public static String asset(String asset) {
    return "/assets/" + encode(asset);
  }

  public static String partition(String asset, Optional<Partition> partition) {
    return partition
        .map(one -> with(asset(asset), Map.of("partition", one.toString())) + "#chosen")
        .orElse(asset(asset));
  }

  public static String backfill(String id) {
    return "/backfills/" + encode(id);
  }

  public static String approval(String id) {
    return "/approvals/" + encode(id);
  }

  /** Links to the page on which an approval is decided, with its evidence if there is any. */
  public static String subject(Approval approval) {
    return switch (approval.kind()) {
      case PUBLISH, RUN -> run(approval.subject());
      case BACKFILL -> backfill(approval.subject());
      case DEPLOY, RESET -> approval(approval.id());
    };
  }

  public static String subject(AuditEntry entry) {
    return switch (entry.action().split("\\.", 2)[0]) {
      case "run" -> run(entry.subject());
      case "backfill" -> backfill(entry.subject());
      case "asset" -> asset(entry.subject());
      case "pipeline", "stream" -> pipeline(entry.subject());
      default -> auditOf(entry.subject());
    };
  }

  public static String auditOf(String subject) {
    return with("/audit", Map.of("subject", subject));
  }

  /** Returns the requested page, or for a posted form the page that the form is on. */
  public static String pageOf(Context http) {
    String path = http.path();
    if (http.method().equals(HandlerType.POST)) {
      return path.substring(0, Math.max(1, path.lastIndexOf('/')));
    }
    return http.queryString() == null ? path : path + "?" + http.queryString();
  }

  public static String with(String path, Map<String, String> query) {
    return query.isEmpty()
        ? path
        : query.entrySet().stream()
            .map(pair -> encode(pair.getKey()) + "=" + encode(pair.getValue()))
            .collect(joining("&", path + "?", ""));
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
