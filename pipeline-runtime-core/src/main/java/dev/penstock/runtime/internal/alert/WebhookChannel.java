package dev.penstock.runtime.internal.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.internal.json.JsonCodec;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Posts a message as JSON, in Penstock's own form or in Slack's. */
final class WebhookChannel implements AlertChannel {
  /** Holds the client, so that only a process that sends starts it. It follows no redirect. */
  private static final class SharedClient {
    static final HttpClient HTTP =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();
  }

  private final URI url;
  private final boolean slack;

  WebhookChannel(URI url, boolean slack) {
    this.url = url;
    this.slack = slack;
  }

  boolean isSlack() {
    return slack;
  }

  @Override
  public void send(AlertMessage message) throws ChannelException {
    String body = JsonCodec.write(slack ? SlackPayload.of(message) : message.json());
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url)
            .timeout(TIMEOUT)
            .header("Content-Type", "application/json; charset=utf-8")
            .header("User-Agent", "Penstock")
            .header("Idempotency-Key", message.id())
            .POST(HttpRequest.BodyPublishers.ofString(body));
    if (url.getUserInfo() != null) {
      String login = url.getUserInfo() + (url.getRawUserInfo().contains(":") ? "" : ":");
      request.header(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
    }
    int status = post(request.build());
    if (status / 100 != 2) {
      throw new ChannelException(
          "it answered with HTTP status "
              + status
              + (status / 100 == 3 ? ", and redirects are not followed" : ""));
    }
  }

  /** The request's own timeout ends with the headers, so a body that never ends needs another. */
  private static int post(HttpRequest request) throws ChannelException {
    Future<HttpResponse<Void>> reply =
        SharedClient.HTTP.sendAsync(request, HttpResponse.BodyHandlers.discarding());
    try {
      return reply.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS).statusCode();
    } catch (ExecutionException | TimeoutException e) {
      throw ChannelException.unreachable(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ChannelException("the sender was interrupted");
    } finally {
      reply.cancel(true);
    }
  }
}
