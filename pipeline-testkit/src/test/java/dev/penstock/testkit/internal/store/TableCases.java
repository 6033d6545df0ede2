package dev.penstock.testkit.internal.store;

import dev.penstock.runtime.Job;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.TableFixture;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** A store, and tables to publish to. */
abstract class TableCases extends Cases {
  TableFixture warehouse;

  TableCases(Function<Path, StoreFixture> stores) {
    super(stores);
  }

  @BeforeEach
  void openWarehouse() {
    warehouse = closing(new TableFixture());
    variables.putAll(warehouse.variables());
    runtime = runtime(store).build();
  }

  static Job inserts(String... rows) {
    return run ->
        TableFixture.insert(run, ASSET, Stream.of(rows).map(row -> "2026-07-03," + row).toList());
  }

  List<String> rows() {
    return warehouse.query("SELECT id || ',' || note FROM gold_orders ORDER BY id, note");
  }
}
