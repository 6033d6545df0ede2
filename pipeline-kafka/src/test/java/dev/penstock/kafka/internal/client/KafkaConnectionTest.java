package dev.penstock.kafka.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.kafka.internal.codec.RecordCodecs;
import dev.penstock.kafka.internal.loop.PlainStreamJob;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.support.KafkaServer;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaConnectionTest {
  @TempDir Path folder;

  @Test
  void settingsThatWouldBreakAGuaranteeAreRefused() throws IOException {
    assertThat(
            with("acks=all\nisolation.level=read_committed\nschema.registry.url=x\nclient.rack=a")
                .clientSettings())
        .containsOnlyKeys("bootstrap.servers", "client.rack");
    assertThatThrownBy(
            () -> with("acks=1\nisolation.level=read_uncommitted\ntransactional.id=mine"))
        .hasMessageContaining(
            "sets acks, isolation.level, transactional.id, which Penstock sets itself");
  }

  @Test
  void errorsHoldNoSecret() throws IOException {
    String sasl =
        "security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\nsasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username=\"me\" ";
    KafkaConnection malformed = with(sasl + "password=open sesame;");

    assertThatThrownBy(() -> new KafkaCluster(malformed))
        .hasMessageContaining("sasl.jaas.config is malformed")
        .hasMessageNotContaining("sesame")
        .hasNoCause();
    assertThat(
            with(sasl
                    + "password=\"open sesame\";\nssl.key.password=hunter22\nbasic.auth.user.info=me:swordfish")
                .redactor()
                .apply("me: open sesame, hunter22, swordfish"))
        .isEqualTo("me: ***, ***, ***");
  }

  @Test
  void aJobWithoutKafkasClientOrAvroIsToldWhatToAdd() throws Exception {
    List<URL> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.matches(".*(kafka-clients|avro)-[\\d.]+\\.jar")) {
        jars.add(Path.of(entry).toUri().toURL());
      }
    }
    try (URLClassLoader bare =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Class.forName(PlainStreamJob.class.getName(), true, bare);
      Method requireAvro =
          bare.loadClass(RecordCodecs.class.getName()).getDeclaredMethod("requireAvro");
      requireAvro.setAccessible(true);

      assertThatThrownBy(
              () ->
                  bare.loadClass(KafkaConnection.class.getName())
                      .getMethod("requireClients")
                      .invoke(null))
          .cause()
          .hasMessageContaining("Add org.apache.kafka:kafka-clients");
      assertThatThrownBy(() -> requireAvro.invoke(null))
          .cause()
          .hasMessageContaining("Add org.apache.avro:avro");
    }
  }

  private KafkaConnection with(String properties) throws IOException {
    Path file = Files.writeString(folder.resolve("client.properties"), properties);
    return KafkaConnection.of(
        new NamedConnections(
            Map.of(),
            Map.of(
                "PIPELINE_CONNECTION_MAIN",
                "kafka://" + KafkaServer.sharedAddress(),
                "PIPELINE_CONNECTION_MAIN_CONFIG",
                file.toString())),
        "main");
  }
}
