package dev.penstock.runtime.definition;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DefinitionMistakesTest {
  private DefinitionFolder folder;

  @BeforeEach
  void makeFolder(@TempDir Path path) {
    folder = new DefinitionFolder(path);
  }

  @Test
  void reportsEveryMistakeAtOnceInLineOrder() {
    String yaml =
        """
        pipeline: orders
        ouputs: []
        inputs:
          - asset: a
            partitions: {lats: 7}
        schedule:
          timezone: Asia/Singapur
        pipeline: again
        """;

    assertThat(folder.refusal(yaml))
        .isEqualTo(
            """
        Cannot load pipeline.yaml, 5 problems:
          line 1: 'owner' is required
          line 2: unknown key 'ouputs' (closest: outputs)
          line 5: unknown key 'lats' (closest: last)
          line 7: timezone 'Asia/Singapur' is not a zone id (closest: Asia/Singapore)
          line 8: the key 'pipeline' appears twice\
        """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      version: ${env:V} | version '${env:V}' cannot be a reference, since its value is stored
      version: [1] | 'version' takes text here, not a list or a mapping
      runtime: storm | runtime 'storm' is not one of: java-batch, spark, command, kafka, flink, kafka-streams, beam
      runtime: command | runtime 'command' needs a command, such as [sh, job.sh]
      command: sh job.sh | 'command' must be a list: [a, b], or one '- ' a line
      entrypoint: job.sh -x | entrypoint 'job.sh -x' is not a class name such as com.acme.DailyJob
      classpath: [~/a.jar] | classpath entry '~/a.jar' starts with ~, which is not expanded; write ${env:HOME}
      inputs: [a] | each item of 'inputs' must be a mapping, with lines of the form 'key: value'
      inputs: [{asset: a}, {asset: a}] | a is in 'inputs' twice
      inputs: [{asset: a.b}, {asset: A_b}] | A_b and a.b differ only in case or punctuation
      inputs: [{asset: a, table: t}] | an input's 'table' needs 'external: true'
      inputs: [{asset: a, external: true}] | an external input needs either 'table' or 'location'
      inputs: [{asset: a, external: true, table: t, mode: read_snapshot}] | an external input is not pinned; remove 'mode'
      inputs: [{asset: a, mode: read_snapshot, partitions: {last: 2}}] | read_snapshot reads every partition; remove it, or remove 'last'
      outputs: [{asset: }] | 'asset' is required
      outputs: [{asset: a, mode: replace_partition}] | mode 'replace_partition' needs a 'partition_key'
      outputs: [{asset: a, mode: replace, partition_key: d}] | mode 'replace' is for a whole asset; remove it or 'partition_key'
      outputs: [{asset: a, partition_key: a-b}] | partition_key 'a-b' must be at most 64 letters, digits or underscores, starting with a letter
      outputs: [{asset: a, contract: gone.yaml}] | contract 'gone.yaml' cannot be read: gone.yaml does not exist
      outputs: [{asset: a, contract: }] | 'contract' has no value; give it one, or remove the key
      contracts: {output_schema: } | 'output_schema' has no value; give it one, or remove the key
      outputs: [{asset: a, location: '${HOME}/a'}] | location '${HOME}/a' has a reference that is not of the form ${env:NAME}
      outputs: [{asset: a, location: '${env:A:-b}'}] | location '${env:A:-b}' has a reference that is not of the form ${env:NAME}
      outputs: [{asset: a, null_values: [NULL]}] | 'null_values' holds a null; quote it to mean the text
      outputs: [{asset: a, encoding: ansi}] | encoding 'ansi' is not the name of an encoding, such as UTF-8, windows-1252 or Shift_JIS
      outputs: [{asset: a, encoding: UTF-8, format: parquet}] | 'encoding' is for csv and jsonl, not for parquet; remove it
      outputs: [{asset: a, retain: {}}] | 'retain' needs 'versions', 'for' or both
      outputs: [{asset: a, table: t}] | 'connection' is required
      outputs: [{asset: a, connection: c}] | 'connection' needs 'sink: jdbc'
      outputs: [{asset: a, mode: append}] | mode 'append' needs a table: add 'table' and 'connection'
      outputs: [{asset: a, table: t, connection: c, mode: merge}] | mode 'merge' needs 'keys', the columns that identify a row
      outputs: [{asset: a, table: t, connection: c, keys: [id]}] | 'keys' needs 'mode: merge'
      outputs: [{asset: a, table: t, connection: c, format: csv}] | 'format' is for files, not for a table; remove it
      dead_letters: {location: rejects} | 'dead_letters' needs 'max_rejected', 'max_percent' or both
      dead_letters: {max_percent: 101} | max_percent '101' is not a number from 0 to 100, such as 0.5
      after_publish: {command: [sh, x.sh]} | 'after_publish' needs an output to be published
      contracts: {output_schema: c.yaml} | 'contracts' needs exactly one output; give each its 'contract'
      schedule: {grain: daily} | grain 'daily' is not one of: hour, day, week, month, tick
      schedule: {type: daily} | type 'daily' is not one of: external, cron, asset
      policies: {requires_quality_gate: true, gate: report} | gate 'report' blocks nothing, but requires_quality_gate is true
      runtime_config: {timeout: 30} | timeout '30' is not a duration such as 90s, 2h, 30d or PT1H30M
      runtime_config: {lease: 2d} | lease '2d' must be from PT1S to P1D
      runtime_config: {memory: 4} | memory '4' is not a size of 32Mi or more, such as 512Mi or 4Gi
      runtime_config: {max_attempts: 9999999999} | max_attempts '9999999999' is not a whole number from 1 to 100
      """)
  void namesTheMistake(String line, String problem) {
    assertThat(folder.refusal(DefinitionFolder.HEAD + line))
        .isEqualTo("Cannot load pipeline.yaml, 1 problem:\n  line 3: " + problem);
  }

  @Test
  void refusesKeysThatContradictEachOther() {
    assertThat(
            folder.refusal(
                DefinitionFolder.HEAD
                    + "command: [a]\nentrypoint: B\nruntime_config: {memory: 1Gi}"))
        .contains(
            "line 4: 'entrypoint' applies to a Java job", "line 5: 'memory' applies to a Java job");
    assertThat(folder.refusal(DefinitionFolder.HEAD + "runtime: java-batch\ncommand: [a]"))
        .endsWith("'command' needs 'runtime: command'");
    assertThat(
            folder.refusal(
                DefinitionFolder.HEAD
                    + "outputs: [{asset: a}]\npolicies: {requires_quality_gate: true}"))
        .endsWith("line 3: a needs a 'contract', since requires_quality_gate is true");
    assertThat(
            folder.refusal(
                DefinitionFolder.HEAD
                    + "outputs: [{asset: a, contract: c.yaml}]\ncontracts: {output_schema: c.yaml, quality_contract: d.yaml}"))
        .contains("also named under 'contracts'; keep one", "an output has one ODCS file");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "version: password=a CANARY",
        "command: [psql, 'postgresql://u:CANARY@db/x']",
        "command: [load, --password, CANARY]",
        "command: [sh, -c, 'load --api-key CANARY']",
        "classpath: ['https://u:CANARY@repo/a.jar']",
        "inputs: [{asset: a, external: true, table: 'jdbc:x://db;PWD=CANARY'}]",
        "inputs: [{asset: a, external: true, location: 'sftp://u:$CANARY@host/in'}]",
        "outputs: [{asset: a, location: 'out?token=CANARY'}]",
        "outputs: [{asset: a, contract: 'https://u:CANARY@host/c.yaml'}]"
      })
  void refusesACredentialWithoutShowingIt(String line) {
    assertThat(folder.refusal(DefinitionFolder.HEAD + line))
        .contains("line 3", "holds a credential; write ${env:NAME} in its place")
        .doesNotContain("CANARY");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "password: CANARY",
        "password: *CANARY",
        "password: !CANARY x",
        "password: \"CANARY",
        "password=a CANARY: x",
        "schedule: {grain: 'pwd=a CANARY'}",
        "inputs: [{asset: 'pwd=a CANARY'}, {asset: 'pwd=a CANARY'}]"
      })
  void doesNotEchoASecretInAnotherMistake(String line) {
    assertThat(folder.refusal(DefinitionFolder.HEAD + line))
        .contains("line 3")
        .doesNotContain("CANARY");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "db://${env:USER}:${env:PASS}@db/x",
        "--password=${env:PASS}",
        "PGPASSWORD=$PASS psql",
        "load --token \"${TOKEN}\"",
        "psql --no-password db"
      })
  void keepsACommandThatOnlyRefersToASecret(String word) {
    assertThat(
            folder
                .load(DefinitionFolder.HEAD + "command: [sh, '" + word + "']")
                .program()
                .command())
        .containsExactly("sh", word);
  }

  @Test
  void keepsTheMessageShortAndPrintable() {
    String keys = String.join("", IntStream.range(0, 60).mapToObj(i -> "k" + i + ": x\n").toList());

    assertThat(folder.refusal(DefinitionFolder.HEAD + keys))
        .contains("60 problems")
        .endsWith("\n  and 10 more");
    assertThat(
            folder.refusal(DefinitionFolder.HEAD + "runtime: \"\\e[2J" + "x".repeat(9_000) + "\""))
        .hasSizeLessThan(400)
        .doesNotContain("\u001b");
  }
}
