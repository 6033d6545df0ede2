package dev.penstock.spark.internal.sink.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.definition.Definition;
import dev.penstock.spark.SparkAssets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Other releases of Iceberg read and maintain a table that Penstock merges into. */
@Tag("long")
@EnabledIfSystemProperty(named = "penstock.iceberg.line", matches = "3\\.5")
@ParameterizedClass
@ValueSource(strings = {"1.9.2", "1.11.0", "1.12.0"})
class IcebergReleasesTest extends OnIceberg {
  private static OtherIceberg other;

  @Parameter String version;

  @BeforeParameterizedClassInvocation
  static void start(String version, @TempDir Path logs) throws IOException {
    other = new OtherIceberg(version, logs);
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    other.close();
  }

  @ParameterizedTest
  @CsvSource({"2,copy-on-write", "2,merge-on-read", "3,copy-on-write", "3,merge-on-read"})
  void replacedRowsStayGoneThroughMaintenance(String format, String mode) throws IOException {
    Lake.create(
        table(),
        Lake.ORDERS,
        Lake.BY_DAY,
        Map.of("format-version", format, "write.merge.mode", mode));
    Definition.Builder merging = producing(orders().merge("id"));
    otherWriterAdds(
        row(3, 1, "old"), row(3, 2, "old"), row(3, 3, "old"), row(4, 4, "old"), row(3, 5, "old"));
    published(merging, DAY, stages(row(4, 1, "moved")));
    published(merging, DAY, run -> SparkAssets.delete(run, ASSET, spark.sql("SELECT 2 id")));
    List<String> merged =
        List.of(row(4, 1, "moved"), row(3, 3, "old"), row(4, 4, "old"), row(3, 5, "old"));
    assertAllRead(merged);

    // This compacts the later day alone, so the deletes of the earlier one are still needed.
    assertThat(
            compact(
                "'min-input-files', '2', 'delete-ratio-threshold', '1', 'remove-dangling-deletes', 'true'"))
        .startsWith("2,1,");
    assertAllRead(merged);
    call("rewrite_position_delete_files", "options => map('rewrite-all', 'true')");
    assertAllRead(merged);

    published(merging, DAY, stages(row(3, 3, "new"), row(3, 4, "moved")));
    merged = List.of(row(4, 1, "moved"), row(3, 3, "new"), row(3, 4, "moved"), row(3, 5, "old"));
    assertAllRead(merged);
    compact("'rewrite-all', 'true', 'remove-dangling-deletes', 'true'");
    call("expire_snapshots", "older_than => TIMESTAMP '2999-01-01 00:00:00'");
    assertAllRead(merged);
  }

  @Test
  void oneCompactionMakesTheDeletesOfAnEarlierPenstockSafeToRemove() throws IOException {
    Lake.create(table(), Lake.ORDERS, Lake.BY_DAY, Map.of());
    otherWriterAdds(row(3, 1, "old"), row(3, 2, "old"));
    Lake.deleteByEquality(table(), 1);
    otherWriterAdds(row(4, 1, "moved"));

    compact("'delete-file-threshold', '1'");
    otherWriterAdds(row(4, 3, "later"));
    compact("'min-input-files', '2', 'remove-dangling-deletes', 'true'");

    assertAllRead(List.of(row(4, 1, "moved"), row(3, 2, "old"), row(4, 3, "later")));
  }

  private void assertAllRead(List<String> expected) throws IOException {
    assertThat(other.sql("SELECT * FROM " + table())).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(rows()).containsExactlyInAnyOrderElementsOf(expected);
  }

  /** The answer starts with the numbers of files that were rewritten and added. */
  private String compact(String options) throws IOException {
    return call("rewrite_data_files", "options => map(" + options + ")");
  }

  private String call(String procedure, String argument) throws IOException {
    return other
        .sql("CALL lake.system.%s(table => '%s', %s)".formatted(procedure, table(), argument))
        .get(0);
  }
}
