package dev.penstock.kafka.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.support.KafkaServer;
import dev.penstock.support.SelfSigned;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpSchemaRegistryTest {
  private static final String PART =
      "{\"type\":\"record\",\"name\":\"Part\",\"fields\":[{\"name\":\"count\",\"type\":\"int\"}]}";
  private static final String WHOLE =
      "{\"type\":\"record\",\"name\":\"Whole\",\"fields\":[{\"name\":\"part\",\"type\":\"Part\"}]}";
  private static final byte[] RECORD = {0, 0, 0, 0, 1, 6};
  private static final Map<String, Map<String, ?>> ANSWERS =
      Map.of(
          "/schemas/ids/1",
              Map.of(
                  "schema", WHOLE, "references", List.of(Map.of("subject", "parts", "version", 2))),
          "/subjects/parts/versions/2", Map.of("schema", PART));

  @TempDir Path folder;

  @Test
  @Tag("long")
  void readsReferencesOverTlsAndBlamesNoRecordForAWrongSetting() throws Exception {
    SelfSigned identity = SelfSigned.make(folder, "EC");
    HttpsServer server =
        HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    try (DefaultSslEngineFactory tls = new DefaultSslEngineFactory()) {
      tls.configure(
          new ConfigDef()
              .withClientSslSupport()
              .parse(
                  Map.of(
                      "ssl.keystore.type",
                      "PEM",
                      "ssl.keystore.key",
                      Files.readString(identity.key()),
                      "ssl.keystore.certificate.chain",
                      Files.readString(identity.certificate()))));
      server.setHttpsConfigurator(new HttpsConfigurator(tls.sslContext()));
    }
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            Map<String, ?> answer = ANSWERS.get(exchange.getRequestURI().getPath());
            exchange.sendResponseHeaders(answer == null ? 404 : 200, 0);
            exchange
                .getResponseBody()
                .write((answer == null ? "Not found" : JsonCodec.write(answer)).getBytes(UTF_8));
          }
        });
    server.start();
    try {
      String url = "schema.registry.url=https://127.0.0.1:" + server.getAddress().getPort();
      String trust =
          "\nschema.registry.ssl.truststore.type=PEM\nschema.registry.ssl.truststore.location="
              + identity.certificate();

      assertThat(decode(url + trust)).isEqualTo(Map.of("part", Map.of("count", 3)));
      assertThatThrownBy(() -> decode(url))
          .isInstanceOf(JobFailure.class)
          .hasMessageContaining("failed the TLS handshake");
      assertThatThrownBy(() -> decode(url + "/wrong" + trust))
          .isInstanceOf(JobFailure.class)
          .hasMessageContaining("answered with status 404");
      assertThatThrownBy(() -> decode(""))
          .isInstanceOf(JobFailure.class)
          .hasMessageContaining("Put schema.registry.url in the file");
    } finally {
      server.stop(0);
    }
  }

  private Object decode(String properties) throws IOException {
    Path file = Files.writeString(folder.resolve("client.properties"), properties);
    KafkaConnection connection =
        KafkaConnection.of(
            new NamedConnections(
                Map.of(),
                Map.of(
                    "PIPELINE_CONNECTION_MAIN",
                    KafkaServer.sharedAddress(),
                    "PIPELINE_CONNECTION_MAIN_CONFIG",
                    file.toString())),
            "main");
    return RecordCodecs.of(connection, ZoneOffset.UTC)
        .decoder(StreamSpec.RecordFormat.AVRO, Object.class, Optional.empty())
        .decode(RECORD)
        .value();
  }
}
