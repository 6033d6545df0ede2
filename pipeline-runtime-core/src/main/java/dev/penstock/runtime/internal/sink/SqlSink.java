package dev.penstock.runtime.internal.sink;

import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import java.io.IOException;
import java.util.List;

/** A sink whose staging tables a job fills with SQL. */
public interface SqlSink extends InPlaceSink {
  /**
   * Looks at how a table is set up before the job starts, and changes nothing. Call the other
   * methods after {@link #stage}.
   *
   * @param outputs all that the run publishes together
   * @throws SinkException if a publication would be refused, or would harm other tables
   */
  void checkSetup(AssetLayout layout, List<AssetLayout> outputs) throws IOException;

  /** Names the attempt's table of keys to delete. */
  String deletions(AssetLayout layout, String version) throws IOException;

  /**
   * Durably notes that the attempt stages rows with just these columns.
   *
   * @throws SinkException if the definition, or an earlier call, asks for others
   */
  void nameColumns(AssetLayout layout, String version, List<String> columns) throws IOException;

  /** A number that changes with the first rows of what is staged, and is 0 while nothing is. */
  long glance(AssetLayout layout, String version) throws IOException;
}
