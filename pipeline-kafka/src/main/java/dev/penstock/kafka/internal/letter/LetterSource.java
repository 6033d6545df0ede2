package dev.penstock.kafka.internal.letter;

import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.util.function.Consumer;

/**
 * Where a stream's sink keeps its dead letters. They are numbered in the order of their commits, as
 * the offsets of a topic are.
 */
public interface LetterSource extends AutoCloseable {
  /** The place after the last letter that is committed by now. */
  StreamPosition end();

  /**
   * Hands over letters in order, and returns the place after the last of them. It may stop early,
   * and stays where it is only before a letter whose step may or may not commit.
   *
   * @param from holds no offsets for what has never been replayed
   * @param most about how many to hand over at most
   */
  StreamPosition read(
      StreamPosition from, StreamPosition end, int most, Consumer<DeadLetterRecord> each);

  @Override
  void close();
}
