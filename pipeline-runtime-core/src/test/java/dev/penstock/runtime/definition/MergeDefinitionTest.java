package dev.penstock.runtime.definition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.spec.DefinitionDiff;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The keys {@code columns} and {@code version_column}. */
class MergeDefinitionTest {
  private static final String MERGE = "mode: merge, keys: [id]";

  @TempDir Path folder;

  @Test
  void aDefinitionWithoutThemKeepsItsDigestOfFormat1() {
    assertThat(UniqueIds.digest(JsonCodec.write(load(MERGE))))
        .isEqualTo("f3475dc98a70049af5d1f258dc7969dbfd28970af6c0957389f31df89740932d");
  }

  @Test
  void theyAreReadStoredBuiltAndCompared() {
    PipelineSpec read =
        load(MERGE + ", columns: [id, rev], version_column: rev, staging_role: etl");
    Output built =
        Output.of("a")
            .table("db", "t")
            .merge("id")
            .columns("id", "rev")
            .versionColumn("rev")
            .stagingRole("etl");

    assertThat(DefinitionFolder.spec(Definition.builder("orders", "sales").output(built).build()))
        .isEqualTo(read);
    assertThat(JsonCodec.read(JsonCodec.write(read), PipelineSpec.class)).isEqualTo(read);
    assertThat(
            DefinitionDiff.between(
                new LoadedDefinition(load(MERGE), folder), new LoadedDefinition(read, folder)))
        .containsExactly(
            "outputs[a].columns: (none) -> [\"id\",\"rev\"]",
            "outputs[a].version_column: (none) -> rev",
            "outputs[a].staging_role: (none) -> etl");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      mode: append, columns: [id] | 'columns' needs 'mode: merge'
      version_column: rev | 'version_column' needs 'mode: merge'
      mode: merge, keys: [id], columns: [] | 'columns' must list 'id'
      mode: merge, keys: [id], columns: [id], version_column: rev | 'columns' must list 'rev'
      mode: merge, keys: [id], version_column: ID | must name a column that is not one of 'keys'
      """)
  void mistakesAreRefused(String keys, String message) {
    assertThat(new DefinitionFolder(folder).refusal(yaml(keys))).contains(message);
  }

  private PipelineSpec load(String keys) {
    return new DefinitionFolder(folder).load(yaml(keys));
  }

  private static String yaml(String keys) {
    return DefinitionFolder.HEAD + "outputs: [{asset: a, table: t, connection: db, " + keys + "}]";
  }
}
