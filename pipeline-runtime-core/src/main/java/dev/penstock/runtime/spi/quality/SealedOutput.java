package dev.penstock.runtime.spi.quality;

import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** An output that its job can no longer change, and that no reader can see yet. */
public interface SealedOutput {
  /** One part for each partition that the run writes, or a single one for a whole asset. */
  List<SealedPart> parts();

  /** The zone in which the pipeline's days begin. */
  ZoneId zone();

  /** Whether the pipeline's data is confidential or restricted. */
  boolean isSensitive();

  /** The output's {@code format}: csv, jsonl or parquet. Empty if the files' names tell it. */
  Optional<String> format();

  /** The encoding of the text files that have no byte order mark; empty for UTF-8. */
  Optional<String> encoding();

  /** The texts that stand for null in text files, such as {@code NA}. */
  List<String> nullValues();

  /** What the run knows besides this output, for a check that compares the two. */
  RunFacts run();
}
