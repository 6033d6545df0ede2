package dev.penstock.kafka.internal.codec;

import java.util.List;

/**
 * Where the Avro schemas of a connection are kept. A call throws a {@link JobFailure} if the
 * registry does not answer or refuses it.
 */
public interface SchemaRegistry {
  /**
   * The text of a schema, after those of the schemas that it refers to; empty if the registry has
   * no Avro schema with that id.
   */
  List<String> schema(int id);

  /** The id of a schema under a subject. It is registered if it is new. */
  int idOf(String subject, String schema);
}
