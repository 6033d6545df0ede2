package dev.penstock.quality.internal.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.quality.internal.measure.MatchedRows;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.RowNumber;
import dev.penstock.quality.internal.value.LogicalType;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class KeyLogTest {
  private static final DataColumn COLUMN = DataColumn.of("v", LogicalType.STRING);

  /** So little memory makes it spill at once, and split its buckets again. */
  private final KeyLog log = new KeyLog(64, 200);

  private final RowBatch batch = new RowBatch(List.of(COLUMN), rows -> {});

  @AfterEach
  void close() {
    log.close();
  }

  private static List<String> keys(int seed) {
    Random random = new Random(seed);
    return random
        .ints(6_000, 0, 5_000)
        .mapToObj(n -> n % 100 == 0 ? "long".repeat(99) + n : "k" + (char) (0xd700 + n))
        .toList();
  }

  private void add(String text, long ordinal) {
    batch.clear();
    batch.cells(COLUMN).add(text);
    KeyBytes key = new KeyBytes();
    key.read(KeyBytes.columns(batch, List.of(COLUMN)), 0);
    log.add(key, ordinal);
  }

  private static MatchedRows expected(List<String> keys, Predicate<String> counts) {
    List<RowNumber> all =
        IntStream.range(0, keys.size())
            .filter(i -> counts.test(keys.get(i)))
            .mapToObj(i -> new RowNumber("", i + 1))
            .toList();
    return new MatchedRows(all.size(), all.subList(0, MatchedRows.MAX_SHOWN));
  }

  @Test
  void findsTheRepeatsThatAHashSetFinds() throws Exception {
    List<String> keys = keys(1);
    IntStream.range(0, keys.size()).forEach(i -> add(keys.get(i), i));
    Set<String> seen = new HashSet<>();
    assertThat(log.repeats().hits(batch)).isEqualTo(expected(keys, key -> !seen.add(key)));
  }

  @Test
  void findsTheOrphansThatAHashSetFinds() throws Exception {
    List<String> keys = keys(1);
    Set<String> targets = Set.copyOf(keys(2));
    IntStream.range(0, keys.size()).forEach(i -> add(keys.get(i), i));
    targets.forEach(key -> add(key, KeyLog.TARGET));
    assertThat(log.orphans().hits(batch)).isEqualTo(expected(keys, key -> !targets.contains(key)));
  }
}
