package dev.penstock.testkit.internal.sandbox;

import dev.penstock.runtime.internal.model.asset.StoredVersion;
import dev.penstock.runtime.internal.model.quality.TextFileFormat;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.testkit.internal.rows.FileRowReader;
import dev.penstock.testkit.internal.rows.TableRowReader;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;

/** Finds the rows of a published version, wherever its output keeps them. */
public final class PublishedRowReader {
  private PublishedRowReader() {}

  /** Reads the versions' rows. For a table, it returns all rows that the table holds now. */
  public static List<Map<String, String>> of(
      TestSandbox sandbox, OutputSpec output, List<Materialization> versions) {
    if (output.connection().isPresent()) {
      DataSource database = sandbox.databases().get(output.connection().get());
      return versions.isEmpty()
          ? List.of()
          : TableRowReader.of(database, "SELECT * FROM " + versions.get(0).storageRef());
    }
    List<Map<String, String>> rows = new ArrayList<>();
    for (Materialization version : versions) {
      File place = new File(version.storageRef());
      if (!place.exists()) {
        throw new AssertionError(
            "Cannot read the rows of %s: %s is no file or folder on this machine."
                .formatted(output.asset(), place));
      }
      TextFileFormat gate =
          ((StoredVersion) version).verdict().reading().orElse(TextFileFormat.NONE);
      rows.addAll(
          FileRowReader.of(
              place.toPath(),
              new TextFileFormat(
                  output.format(),
                  output.encoding(),
                  List.of(),
                  gate.layout(),
                  gate.otherLayouts())));
    }
    return rows;
  }
}
