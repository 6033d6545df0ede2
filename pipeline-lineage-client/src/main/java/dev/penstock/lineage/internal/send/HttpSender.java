package dev.penstock.lineage.internal.send;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.penstock.internal.shaded.jackson.databind.JsonMappingException;
import dev.penstock.internal.shaded.openlineage.client.OpenLineage;
import dev.penstock.internal.shaded.openlineage.client.OpenLineageClientUtils;
import dev.penstock.internal.shaded.openlineage.client.transports.HttpConfig;
import dev.penstock.internal.shaded.openlineage.client.transports.HttpTransport;
import dev.penstock.internal.shaded.openlineage.client.transports.HttpTransportResponseException;
import dev.penstock.internal.shaded.openlineage.client.transports.TransportConfig;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.events.LineageConfig;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.text.SafeText;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URL;
import java.net.UnknownHostException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Sends through the client's HTTP transport, for its authentication, TLS, proxy and compression.
 */
final class HttpSender implements EventSender {
  private static final Pattern URL =
      Pattern.compile(
          "(?i)(https?://(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?)(|/[^\\s?#@]*?)/*(\\?\\S*)?");

  private final HttpTransport transport;
  private final String server;

  HttpSender(Map<String, Object> settings) {
    Matcher url = URL.matcher(settings.getOrDefault("url", "").toString().strip());
    if (!url.matches()) {
      throw EventSender.misconfigured(
          "the backend's URL must be like http://HOST:PORT, with no user. A key goes in OPENLINEAGE_API_KEY, or under 'auth'");
    }
    server = url.group(1);
    try {
      HttpConfig config =
          (HttpConfig)
              OpenLineageClientUtils.convertValue(forJava(settings, url), TransportConfig.class);
      transport = new HttpTransport(new StrictClient(config), config);
    } catch (PipelineException e) {
      throw e;
    } catch (RuntimeException e) {
      // The client's own message quotes the value, which may be a secret.
      throw EventSender.misconfigured(
          "the http transport has a value that the client does not take"
              + CauseChain.first(e, JsonMappingException.class).map(HttpSender::place).orElse(""));
    }
  }

  @Override
  public void send(OpenLineage.RunEvent event) {
    try {
      transport.emit(event);
    } catch (HttpTransportResponseException e) {
      throw refusal(e.getStatusCode(), event);
    } catch (RuntimeException e) {
      List<Throwable> chain = CauseChain.of(e);
      throw EventSender.failed(server, cause(chain.get(chain.size() - 1)));
    }
  }

  @Override
  public void close() {
    try {
      transport.close();
    } catch (IOException e) {
      // Every event has been answered already, so nothing is lost.
    }
  }

  /** Translates the Python client's keys, since one settings file often serves both clients. */
  private static Map<String, Object> forJava(Map<String, Object> settings, Matcher url) {
    Map<String, Object> own = new LinkedHashMap<>(settings);
    own.put("type", "http");
    String endpoint =
        requireNonNullElse(own.remove("endpoint"), "").toString().replaceFirst("^/+", "");
    String path = url.group(2) + (endpoint.isEmpty() ? "" : "/" + endpoint);
    own.put("url", url.group(1) + path + requireNonNullElse(url.group(3), ""));
    Map<String, Object> auth = LineageConfig.asMap(own.get("auth"));
    if (auth.containsKey("api_key")) {
      auth.putIfAbsent("apiKey", auth.get("api_key"));
      own.put("auth", auth);
    }
    if ("api_key".equals(auth.get("type")) && !auth.containsKey("apiKey")) {
      throw EventSender.misconfigured("auth of type api_key needs an 'apiKey'");
    }
    Object headers = own.remove("custom_headers");
    if (headers != null) {
      own.putIfAbsent("headers", headers);
    }
    Object seconds = own.remove("timeout");
    if (seconds != null) {
      own.putIfAbsent(
          "timeoutInMillis", Math.round(Double.parseDouble(seconds.toString()) * 1_000));
    }
    return own;
  }

  private PipelineException refusal(int status, OpenLineage.RunEvent event) {
    String answer = "it answered " + status;
    if (status / 100 == 3) {
      return EventSender.failed(server, answer + ". Set the address that it redirects to");
    }
    return switch (status) {
      case 401, 403 -> EventSender.failed(server, answer + ". Check the API key");
      case 404 -> EventSender.failed(server, answer + ". Check the endpoint");
      default ->
          new PipelineException(
              ExitCode.RETRYABLE,
              "Cannot send lineage to %s: %s to a %s event."
                  .formatted(server, answer, event.getEventType()));
    };
  }

  private static String place(JsonMappingException e) {
    return e.getPath().stream()
        .limit(1)
        .map(step -> ", under " + SafeText.quote(String.valueOf(step.getFieldName())))
        .collect(joining());
  }

  private static String cause(Throwable root) {
    if (root instanceof ConnectException) {
      return "it refused the connection";
    }
    if (root instanceof InterruptedIOException) {
      return "it did not answer in time";
    }
    return root instanceof UnknownHostException
        ? "its host's name is unknown"
        : "the request failed with " + root.getClass().getSimpleName();
  }
}
