package dev.penstock.runtime.internal.logs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientFileSecretsTest {
  @Test
  void theSecretsOfAKafkaConnectionAreKeptOutOfLogs(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("client.properties"),
            """
    sasl.jaas.config=PlainLoginModule required username="orders" password="open sesame";
    ssl.truststore.password=hunter22
    basic.auth.user.info=orders:swordfish
    compression.type=zstd
    """);

    assertThat(
            KnownSecrets.among(
                Map.of("PIPELINE_CONNECTION_MAIN_CONFIG", file.toString()), List.of()))
        .contains("open sesame", "hunter22", "swordfish")
        .doesNotContain("orders", "zstd");
  }
}
