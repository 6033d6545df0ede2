package dev.penstock.kafka;

import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * A record of an input topic. One that is replayed has the position and the timestamp of its
 * original. Only Penstock implements it.
 */
public interface InputRecord<T> {
  /** Empty for a tombstone, which says that its key was deleted. */
  Optional<T> value();

  /** The key as text in UTF-8. */
  Optional<String> key();

  Optional<byte[]> keyBytes();

  /** The names of its headers, in order. */
  Set<String> headerNames();

  /** The value of the last header of that name. */
  Optional<byte[]> header(String name);

  /** The timestamp that Kafka has for it. */
  Instant timestamp();

  String topic();

  int partition();

  long offset();

  /** How often it has come back from the dead letters. */
  int replays();
}
