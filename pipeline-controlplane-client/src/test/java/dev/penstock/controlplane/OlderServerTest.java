package dev.penstock.controlplane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;

class OlderServerTest {
  @Test
  void aServerOfFormatOneIsRefused() throws IOException {
    byte[] greeting = "{\"storeId\":\"s\",\"environment\":null,\"actor\":\"job\"}".getBytes(UTF_8);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          exchange.sendResponseHeaders(200, greeting.length);
          exchange.getResponseBody().write(greeting);
          exchange.close();
        });
    server.start();
    try {
      String url = "http://localhost:" + server.getAddress().getPort();

      assertThatThrownBy(() -> HttpControlPlane.builder(url, "pst_" + "a".repeat(43)).open())
          .hasMessageEndingWith(
              "its server knows format 1, and this Penstock needs 2. Upgrade the server first.");
    } finally {
      server.stop(0);
    }
  }
}
