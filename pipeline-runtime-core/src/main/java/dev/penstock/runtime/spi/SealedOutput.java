package dev.penstock.runtime.spi;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** One partition of an output that its job can no longer change. */
public interface SealedOutput {
  String asset();

  /** The partition that every row must belong to, or empty for an unpartitioned asset. */
  Optional<Partition> partition();

  /** The time that the partition covers, or else the run's interval if it has one. */
  Optional<Interval> interval();

  /** The zone in which the pipeline's days begin. */
  ZoneId zone();

  /** The folder that holds the files. */
  Path directory();

  /** Every file below the folder, in name order; there may be none. */
  List<Path> files();

  /** {@code csv}, {@code jsonl} or {@code parquet}; empty to go by each file's name. */
  Optional<String> format();

  /** Spellings of null in text files, beside the empty field. */
  List<String> nullValues();
}
