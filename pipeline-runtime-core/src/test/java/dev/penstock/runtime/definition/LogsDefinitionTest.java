package dev.penstock.runtime.definition;

import static dev.penstock.runtime.definition.DefinitionFolder.HEAD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.spec.LogSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogsDefinitionTest {
  @Test
  void readsEveryKey(@TempDir Path folder) {
    PipelineSpec spec =
        new DefinitionFolder(folder)
            .load(HEAD + "logs: {location: out, max_size: 2Mi, keep_for: 7d}");

    assertThat(LogSpec.of(spec))
        .contains(new LogSpec(true, Optional.of("out"), 2 << 20, Duration.ofDays(7)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      '' | true
      logs: {enabled: false} | false
      policies: {data_classification: confidential} | false
      policies: {pii_logging_allowed: false} | false
      'policies: {data_classification: restricted}\nlogs: {enabled: true}' | true
      """)
  void sensitiveDataHasNoLogUnlessItAsks(String keys, boolean kept, @TempDir Path folder) {
    assertThat(LogSpec.of(new DefinitionFolder(folder).load(HEAD + keys)).isPresent())
        .isEqualTo(kept);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      max_size: 1Ki | is not a size from 64Ki to 128Mi
      max_size: 5Gi | is not a size from 64Ki to 128Mi
      keep_for: 1h | must be from PT24H
      enabled: false, location: out | 'location' has no use, since logs.enabled is false
      """,
      quoteCharacter = '"')
  void refuses(String keys, String message, @TempDir Path folder) {
    assertThat(new DefinitionFolder(folder).refusal(HEAD + "logs: {" + keys + "}"))
        .contains(message);
  }
}
