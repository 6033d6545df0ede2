package dev.penstock.spark.internal.iceberg;

import java.io.IOException;
import java.util.List;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.util.PartitionUtil;

/** Reads the rows of single files, in the table's present schema and with no Spark. */
record FileRows(Table table) {
  interface Visitor {
    void visit(Record row) throws IOException;
  }

  /** Applies no deletes. Staged files and delete files hold every column that they are read for. */
  void read(List<? extends ContentFile<?>> files, Schema columns, Visitor visitor)
      throws IOException {
    for (ContentFile<?> file : files) {
      visit(open(file, columns), visitor);
    }
  }

  /**
   * Applies no deletes. A file that was imported may lack its partition's columns, and ids.
   *
   * @param filter lets the reader skip parts of the file in which no row matches
   */
  void read(FileScanTask task, Schema columns, Expression filter, Visitor visitor)
      throws IOException {
    ReadBuilder<Record, Object> reader =
        open(task.file(), columns)
            .idToConstant(
                PartitionUtil.constantsMap(task, IdentityPartitionConverters::convertConstant))
            .filter(ResidualEvaluator.of(task.spec(), filter, true).residualFor(task.partition()));
    String names = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    visit(
        names == null ? reader : reader.withNameMapping(NameMappingParser.fromJson(names)),
        visitor);
  }

  private ReadBuilder<Record, Object> open(ContentFile<?> file, Schema columns) {
    return FormatModelRegistry.<Record, Object>readBuilder(
            file.format(),
            Record.class,
            table.io().newInputFile(file.location(), file.fileSizeInBytes()))
        .project(columns);
  }

  private static void visit(ReadBuilder<Record, Object> reader, Visitor visitor)
      throws IOException {
    try (CloseableIterable<Record> rows = reader.build()) {
      for (Record row : rows) {
        visitor.visit(row);
      }
    }
  }
}
