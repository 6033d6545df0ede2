package dev.penstock.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToIntFunction;
import java.util.zip.GZIPInputStream;

/** Takes OpenLineage events on loopback, and answers as it is told. */
public final class LineageBackend implements AutoCloseable {
  /** In place of a status: take the request, and never answer. */
  public static final int HANG = 0;

  /** A request, and the status that it was answered with. */
  public record ReceivedPost(String path, Headers headers, String body, int status) {}

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<ReceivedPost> posts = new CopyOnWriteArrayList<>();
  private volatile ToIntFunction<String> status = body -> 201;

  public LineageBackend() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  /** The address of a backend that has stopped. */
  public static String down() {
    try (LineageBackend stopped = new LineageBackend()) {
      return stopped.url();
    }
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Chooses each status from the request's body. */
  public void answer(ToIntFunction<String> status) {
    this.status = status;
  }

  public List<ReceivedPost> posts() {
    return List.copyOf(posts);
  }

  /** The events that it has acknowledged, in order. */
  public List<String> accepted() {
    return posts.stream().filter(post -> post.status() / 100 == 2).map(ReceivedPost::body).toList();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpExchange exchange) throws IOException {
    boolean zipped = exchange.getRequestHeaders().containsKey("Content-Encoding");
    InputStream in =
        zipped ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody();
    String body = new String(in.readAllBytes(), UTF_8);
    int code = status.applyAsInt(body);
    posts.add(
        new ReceivedPost(
            exchange.getRequestURI().toString(), exchange.getRequestHeaders(), body, code));
    if (code != HANG) {
      exchange.getResponseHeaders().set("Location", "/elsewhere");
      exchange.sendResponseHeaders(code, -1);
      exchange.close();
    }
  }
}
