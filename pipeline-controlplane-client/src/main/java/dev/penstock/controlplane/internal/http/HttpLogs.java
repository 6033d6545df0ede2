package dev.penstock.controlplane.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.controlplane.internal.calls.StoreCalls;
import dev.penstock.controlplane.internal.calls.WireCodec;
import dev.penstock.controlplane.internal.http.HttpTransport.CallRequest;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.logs.LogPage;
import dev.penstock.runtime.internal.logs.RemoteLogs;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.Optional;

/** Sends and reads logs through a server. */
record HttpLogs(HttpTransport transport) implements RemoteLogs {
  /** A worker sends again later, which is better than keeping its exit waiting. */
  private static final Duration SEND_TIMEOUT = Duration.ofSeconds(10);

  private static final Duration SEND_AGAIN_FOR = Duration.ofSeconds(2);

  /** Returns the store as one that also implements {@link RemoteLogs}. */
  StoreCalls addTo(StoreCalls store) {
    InvocationHandler calls = Proxy.getInvocationHandler(store);
    InvocationHandler both =
        (self, method, values) -> {
          if (method.getDeclaringClass() != RemoteLogs.class) {
            return calls.invoke(self, method, values);
          }
          try {
            return method.invoke(this, values);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return (StoreCalls)
        Proxy.newProxyInstance(
            StoreCalls.class.getClassLoader(),
            new Class<?>[] {StoreCalls.class, RemoteLogs.class},
            both);
  }

  @Override
  public LogReceipt appendLog(String runId, int attempt, long offset, byte[] bytes, boolean last) {
    return send(
        new CallRequest(
            path(runId, attempt, offset) + "&last=" + last,
            "application/octet-stream",
            BodyPublishers.ofByteArray(bytes),
            SEND_TIMEOUT,
            SEND_AGAIN_FOR,
            true,
            Optional.empty()),
        LogReceipt.class);
  }

  @Override
  public Optional<LogPage> readLog(String runId, int attempt, long offset) {
    return send(
            CallRequest.get(
                path(runId, attempt, offset), transport.timeout(), transport.retryFor()),
            LogReply.class)
        .page();
  }

  private <T> T send(CallRequest request, Class<T> reply) {
    try {
      return reply.cast(requireNonNull(WireCodec.read(transport.send(request), reply)));
    } catch (IOException e) {
      throw new PipelineException(
          ExitCode.FAILED,
          "Cannot read the answer of the store %s about a log. Check the URL, or upgrade Penstock."
              .formatted(transport.name()));
    }
  }

  private static String path(String runId, int attempt, long offset) {
    return "/api/v1/runs/%s/log?attempt=%s&offset=%s"
        .formatted(URLEncoder.encode(runId, UTF_8), attempt, offset);
  }
}
