package dev.penstock.runtime.internal.sink;

import dev.penstock.runtime.internal.protocol.Layout;
import java.io.IOException;
import java.util.List;

/** A sink whose staging tables a job fills with SQL. Call its methods after {@link #stage}. */
public interface SqlSink extends InPlaceSink {
  /** Names the attempt's table of keys to delete. */
  String deletions(Layout layout, String version) throws IOException;

  /**
   * Durably notes that the attempt stages rows with just these columns.
   *
   * @throws SinkException if the definition, or an earlier call, asks for others
   */
  void nameColumns(Layout layout, String version, List<String> columns) throws IOException;

  /** A number that changes with the first rows of what is staged, and is 0 while nothing is. */
  long glance(Layout layout, String version) throws IOException;
}
