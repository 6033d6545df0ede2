package dev.penstock.flink.internal.job;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaVersionTest {
  @ParameterizedTest
  @ValueSource(strings = {"3.9.1", "4.4.0", "5.0.0"})
  void aClientThatTheSinkCannotUseIsRefused(String version) {
    assertThatThrownBy(() -> KafkaVersion.require("cases", version))
        .hasMessageContaining("kafka-clients " + version + ". Keep the version");
  }
}
