package dev.penstock.examples.customers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.stream.LongStream;

/** Stands in for a CRM's API, on loopback, with made-up customers. */
final class LocalCrm implements AutoCloseable {
  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 7, 1);
  private static final int CHANGES_A_DAY = 100;
  private static final int PAGE = 40;
  private static final int CUSTOMERS = 150;
  private static final int DAMAGED_CHANGE = 77;

  private final HttpServer server;
  private final long lastChange;
  private int requests;

  /** Serves the changes up to the end of that day. */
  LocalCrm(LocalDate day) throws IOException {
    lastChange = CHANGES_A_DAY * (ChronoUnit.DAYS.between(FIRST_DAY, day) + 1);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/changes", this::answer);
    server.start();
  }

  URI uri() {
    return URI.create("http://localhost:" + server.getAddress().getPort());
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (++requests == 2) {
        exchange.getResponseHeaders().set("Retry-After", "1");
        exchange.sendResponseHeaders(429, -1);
        return;
      }
      long after = Long.parseLong(exchange.getRequestURI().getQuery().replace("after=", ""));
      byte[] page =
          LongStream.rangeClosed(after + 1, Math.min(after + PAGE, lastChange))
              .mapToObj(LocalCrm::change)
              .collect(joining(",", "[", "]"))
              .getBytes(UTF_8);
      exchange.sendResponseHeaders(200, page.length);
      exchange.getResponseBody().write(page);
    }
  }

  private static String change(long number) {
    long id = (number - 1) % CUSTOMERS + 1;
    String seats = number == DAMAGED_CHANGE ? "\"many\"" : Long.toString(number % 9_000 + 1);
    return "{\"change\":%s,\"id\":%s,\"phone\":\"555-01%s\",\"seats\":%s}"
        .formatted(number, id, 10 + id % 90, seats);
  }
}
