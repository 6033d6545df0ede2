package dev.penstock.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.penstock.controlplane.internal.calls.StoreCall;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;

/** A proxy before a server, which can answer a call in its place, or lose or alter the reply. */
final class InterceptingProxy implements AutoCloseable {
  /** What becomes of one request. */
  interface Fate {
    void meet(HttpExchange exchange, Upstream upstream) throws IOException, InterruptedException;
  }

  /** Passes the request on. */
  interface Upstream {
    HttpResponse<String> send() throws IOException, InterruptedException;
  }

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, Queue<Fate>> fates = new ConcurrentHashMap<>();
  private final List<String> seen = new CopyOnWriteArrayList<>();
  private final URI target;
  private final HttpServer server;

  InterceptingProxy(URI target) throws IOException {
    this.target = target;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** For the next request of a call such as {@code runs.find}, after any fates given before. */
  void once(String call, Fate fate) {
    fates.computeIfAbsent(call, name -> new ConcurrentLinkedQueue<>()).add(fate);
  }

  /** The calls that have come, in order. */
  List<String> seen() {
    return List.copyOf(seen);
  }

  static Fate answering(int status, String body, String... headers) {
    return (exchange, upstream) -> {
      for (int i = 0; i < headers.length; i += 2) {
        exchange.getResponseHeaders().set(headers[i], headers[i + 1]);
      }
      byte[] bytes = body.getBytes(UTF_8);
      exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
      exchange.getResponseBody().write(bytes);
    };
  }

  static Fate editing(UnaryOperator<String> edit) {
    return (exchange, upstream) -> {
      HttpResponse<String> reply = upstream.send();
      String type = reply.headers().firstValue("Content-Type").orElseThrow();
      answering(reply.statusCode(), edit.apply(reply.body()), "Content-Type", type)
          .meet(exchange, upstream);
    };
  }

  static Fate losingTheReply() {
    return (exchange, upstream) -> upstream.send();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpExchange exchange) throws IOException {
    String call = exchange.getRequestURI().getPath().replace(StoreCall.ROOT, "").replace('/', '.');
    seen.add(call);
    HttpRequest request =
        HttpRequest.newBuilder(target.resolve(exchange.getRequestURI()))
            .header("Authorization", exchange.getRequestHeaders().getFirst("Authorization"))
            .POST(HttpRequest.BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()))
            .build();
    try (exchange) {
      Optional.ofNullable(fates.get(call))
          .map(Queue::poll)
          .orElse(editing(body -> body))
          .meet(exchange, () -> client.send(request, HttpResponse.BodyHandlers.ofString()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
