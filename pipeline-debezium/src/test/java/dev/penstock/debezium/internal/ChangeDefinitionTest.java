package dev.penstock.debezium.internal;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.definition.Definition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangeDefinitionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      flink | mode: read_changes | needs 'runtime: kafka'
      kafka | mode: read_changes, event_time: at | whose watermark follows the times of commits
      kafka | mode: read_changes, external: false | is external
      kafka | external: true, on_truncate: ignore | needs 'mode: read_changes'
      kafka | mode: read_changes}, {asset: b, topic: b, connection: main | either topics or the changes of tables
      kafka | mode: read_changes}, {asset: b, table: b, connection: other, mode: read_changes | must have one 'connection'
      """)
  void keysThatCannotBeHonouredAreRefused(
      String runtime, String keys, String problem, @TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("pipeline.yaml"),
            """
        pipeline: cases
        owner: enforcement
        runtime: %s
        inputs: [{asset: a, table: a, connection: db, %s}]
        outputs: [{asset: out, topic: out, connection: main}]
        """
                .formatted(runtime, keys));
    assertThatThrownBy(() -> Definition.load(file)).hasMessageContaining(problem);
  }
}
