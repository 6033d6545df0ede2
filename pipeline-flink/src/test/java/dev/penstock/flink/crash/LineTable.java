package dev.penstock.flink.crash;

import dev.penstock.flink.FlinkStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.flink.sink.IcebergSink;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;

/** The Iceberg table of a {@link CountingJob}. */
record LineTable(Path folder) {
  private static final Configuration HADOOP = new Configuration();
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "order", Types.LongType.get()),
          Types.NestedField.required(2, "product", Types.LongType.get()),
          Types.NestedField.required(3, "count", Types.LongType.get()));

  /** The table of the stream that is defined in this folder. */
  static LineTable of(Path stream) {
    return new LineTable(stream.resolve(stream.getFileName()).resolve(CountingJob.FIRST));
  }

  void create() {
    new HadoopTables(HADOOP)
        .create(
            SCHEMA,
            PartitionSpec.unpartitioned(),
            Map.of("write.format.default", "avro"),
            folder.toString());
  }

  void write(FlinkStream stream, String asset, DataStream<CountingJob.Line> lines) {
    stream.writeWith(
        asset,
        lines,
        screened ->
            IcebergSink.forRowData(
                    screened.<RowData>map(
                        line -> GenericRowData.of(line.order(), line.product(), line.count()),
                        InternalTypeInfo.of(FlinkSchemaUtil.convert(SCHEMA))))
                .tableLoader(TableLoader.fromHadoopTable(folder.toString(), HADOOP))
                .append());
  }

  List<CountingJob.Line> read() throws IOException {
    List<CountingJob.Line> lines = new ArrayList<>();
    try (CloseableIterable<Record> rows =
        IcebergGenerics.read(new HadoopTables(HADOOP).load(folder.toString())).build()) {
      for (Record row : rows) {
        lines.add(new CountingJob.Line((Long) row.get(0), (Long) row.get(1), (Long) row.get(2)));
      }
    }
    return lines;
  }
}
