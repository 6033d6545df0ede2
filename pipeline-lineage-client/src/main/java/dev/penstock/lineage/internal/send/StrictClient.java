package dev.penstock.lineage.internal.send;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.penstock.internal.shaded.hc.client5.http.config.RequestConfig;
import dev.penstock.internal.shaded.hc.client5.http.impl.classic.CloseableHttpClient;
import dev.penstock.internal.shaded.hc.client5.http.impl.classic.CloseableHttpResponse;
import dev.penstock.internal.shaded.hc.client5.http.protocol.HttpClientContext;
import dev.penstock.internal.shaded.hc.core5.http.ClassicHttpRequest;
import dev.penstock.internal.shaded.hc.core5.http.ClassicHttpResponse;
import dev.penstock.internal.shaded.hc.core5.http.HttpHost;
import dev.penstock.internal.shaded.hc.core5.http.io.entity.EntityUtils;
import dev.penstock.internal.shaded.hc.core5.http.io.entity.StringEntity;
import dev.penstock.internal.shaded.hc.core5.http.message.BasicClassicHttpResponse;
import dev.penstock.internal.shaded.hc.core5.http.protocol.HttpContext;
import dev.penstock.internal.shaded.hc.core5.io.CloseMode;
import dev.penstock.internal.shaded.hc.core5.util.Timeout;
import dev.penstock.internal.shaded.openlineage.client.transports.HttpConfig;
import dev.penstock.internal.shaded.openlineage.client.transports.HttpTransport;
import dev.penstock.internal.shaded.openlineage.client.transports.HttpTransportResponseException;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.SocketTimeoutException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Wraps the transport's HTTP client, and accepts only a 2xx from the address itself within a
 * deadline. Unwrapped, the client follows a 302 with an empty GET and calls that a success, fails
 * on a 204, and waits for ever on an answer that arrives slowly.
 */
final class StrictClient extends CloseableHttpClient {
  private static final int DEFAULT_TIMEOUT_MILLIS = 5_000;
  private static final int MAX_BODY = 1 << 16;

  private final CloseableHttpClient client;
  private final long timeoutMillis;

  StrictClient(HttpConfig config) {
    timeoutMillis = requireNonNullElse(config.getTimeoutInMillis(), DEFAULT_TIMEOUT_MILLIS);
    try {
      // Only this private method applies the TLS and proxy settings. The client is relocated into
      // our jar, so the method cannot change.
      Method factory = HttpTransport.class.getDeclaredMethod("withTimeout", HttpConfig.class);
      factory.setAccessible(true);
      client = (CloseableHttpClient) requireNonNull(factory.invoke(null, config));
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(e);
    }
  }

  @Override
  protected CloseableHttpResponse doExecute(
      HttpHost target, ClassicHttpRequest request, @Nullable HttpContext unused)
      throws IOException {
    HttpClientContext context = HttpClientContext.create();
    context.setRequestConfig(
        RequestConfig.custom()
            .setRedirectsEnabled(false)
            .setResponseTimeout(Timeout.ofMilliseconds(timeoutMillis))
            .build());
    // The deadline allows one timeout each to connect, to send and to be answered.
    CompletableFuture<Boolean> late =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(true, 3 * timeoutMillis, TimeUnit.MILLISECONDS);
    var unusedCutOff =
        late.thenAccept(
            isLate -> {
              if (isLate) {
                close(CloseMode.IMMEDIATE);
              }
            });
    try (ClassicHttpResponse response = client.executeOpen(target, request, context)) {
      if (response.getCode() / 100 != 2) {
        throw new HttpTransportResponseException(response.getCode(), "");
      }
      // Reading the body to its end keeps the connection open for the next event.
      if (response.getEntity() != null && response.getEntity().getContentLength() < MAX_BODY) {
        EntityUtils.consume(response.getEntity());
      }
    } catch (IOException e) {
      throw late.isDone() ? new SocketTimeoutException() : e;
    } finally {
      late.complete(false);
    }
    BasicClassicHttpResponse accepted = new BasicClassicHttpResponse(200);
    accepted.setEntity(new StringEntity(""));
    return CloseableHttpResponse.adapt(accepted);
  }

  @Override
  public void close(CloseMode mode) {
    client.close(mode);
  }

  @Override
  public void close() {
    close(CloseMode.GRACEFUL);
  }
}
