package dev.penstock.boundary;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.penstock.support.FaultyProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * An HTTP server on loopback, behind a proxy. It gives the queued answers in turn, and then 200.
 */
final class Api implements AutoCloseable {
  final List<Headers> hits = new CopyOnWriteArrayList<>();
  final FaultyProxy proxy;
  private final Queue<HttpHandler> answers = new ConcurrentLinkedQueue<>();
  private final HttpServer server;

  Api() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::handle);
    server.start();
    proxy = new FaultyProxy(server.getAddress().getPort());
  }

  Api answer(int status, String... headers) {
    return answer(exchange -> reply(exchange, status, "refused CANARY", headers));
  }

  Api answer(HttpHandler handler) {
    answers.add(handler);
    return this;
  }

  /** Takes the request, and leaves it open until the server stops. */
  Api stall() {
    return answer(exchange -> {});
  }

  String origin() {
    return "http://127.0.0.1:" + proxy.port();
  }

  HttpRequest request(String method) {
    return HttpRequest.newBuilder(URI.create(origin() + "/orders?who=CANARY"))
        .method(
            method, method.equals("GET") ? BodyPublishers.noBody() : BodyPublishers.ofString("{}"))
        .build();
  }

  private void handle(HttpExchange exchange) throws IOException {
    exchange.getRequestBody().readAllBytes();
    hits.add(exchange.getRequestHeaders());
    HttpHandler answer = answers.poll();
    if (answer == null) {
      reply(exchange, 200, "done");
    } else {
      answer.handle(exchange);
    }
  }

  private static void reply(HttpExchange exchange, int status, String body, String... headers)
      throws IOException {
    for (int i = 0; i < headers.length; i += 2) {
      exchange.getResponseHeaders().add(headers[i], headers[i + 1]);
    }
    exchange.sendResponseHeaders(status, body.length());
    exchange.getResponseBody().write(body.getBytes(UTF_8));
    exchange.close();
  }

  @Override
  public void close() throws IOException {
    proxy.close();
    server.stop(0);
  }
}
