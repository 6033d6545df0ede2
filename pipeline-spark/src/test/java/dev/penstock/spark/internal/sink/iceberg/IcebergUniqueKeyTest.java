package dev.penstock.spark.internal.sink.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.spark.FilesFixture;
import dev.penstock.spark.SparkAssets;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A contract's keys hold for the table that an increment leaves, and not only for its own rows. */
class IcebergUniqueKeyTest extends OnIceberg {
  private static final String CONTRACT =
      """
      apiVersion: v3.1.0
      kind: DataContract
      id: orders
      version: 1.0.0
      status: active
      schema:
        - name: orders
          properties: [%s]
      """;

  @Test
  void anAppendOfAKeyThatTheTableHasIsBlocked() {
    Definition.Builder appending =
        producing(
            orders().append().contractText(CONTRACT.formatted("{name: id, primaryKey: true}")));
    otherWriterAdds(row(1, 1, "first"));
    published(appending, DAY, writes(row(3, 2, "second")));

    RunResult blocked =
        run(appending, DAY.plusDays(1), writes(row(4, 1, "again"), row(4, 3, "third")));

    assertThat(blocked.exitCode()).isEqualTo(ExitCode.BLOCKED);
    assertThat(blocked.summary()).contains("1 staged row would repeat the id");
    assertThat(rows()).containsExactlyInAnyOrder(row(1, 1, "first"), row(3, 2, "second"));
  }

  @Test
  void aMergeMayMoveAUniqueValueButNotRepeatIt() {
    Definition.Builder merging =
        producing(
            orders().merge("id").contractText(CONTRACT.formatted("{name: note, unique: true}")));
    otherWriterAdds(row(1, 1, "a"), row(1, 2, "b"), row(1, 3, "c"));
    published(merging, DAY, writes(row(1, 1, "b"), row(1, 2, "z")));
    published(merging, DAY, run -> SparkAssets.delete(run, ASSET, spark.sql("SELECT 3 id")));

    RunResult blocked = run(merging, DAY, writes(row(1, 4, "a"), row(1, 5, "b"), row(1, 6, "c")));

    assertThat(blocked.exitCode()).isEqualTo(ExitCode.BLOCKED);
    assertThat(blocked.summary()).contains("1 staged row would repeat the note");
    assertThat(rows()).containsExactlyInAnyOrder(row(1, 1, "b"), row(1, 2, "z"));
  }

  private static Job writes(String... rows) {
    return run -> SparkAssets.write(run, ASSET, FilesFixture.frame(List.of(rows)));
  }
}
