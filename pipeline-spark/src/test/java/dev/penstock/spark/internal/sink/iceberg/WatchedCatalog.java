package dev.penstock.spark.internal.sink.iceberg;

import dev.penstock.spark.internal.sink.iceberg.table.SinkRefs;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** A JDBC catalog that lets a test step in around its commits. */
public final class WatchedCatalog extends JdbcCatalog {
  /** Runs before each commit of the thread that has set it. */
  static final ThreadLocal<Runnable> BEFORE = ThreadLocal.withInitial(() -> () -> {});

  private static final ThreadLocal<Consumer<Runnable>> AROUND =
      ThreadLocal.withInitial(() -> Runnable::run);

  /** Hands over this thread's next commit that sets a marker, to be run or not. */
  static void onNextCommit(Consumer<Runnable> around) {
    AROUND.set(
        commit -> {
          AROUND.remove();
          around.accept(commit);
        });
  }

  @Override
  protected TableOperations newTableOps(TableIdentifier name) {
    return new Watched(super.newTableOps(name));
  }

  private record Watched(TableOperations real) implements TableOperations {
    @Override
    public TableMetadata current() {
      return real.current();
    }

    @Override
    public TableMetadata refresh() {
      return real.refresh();
    }

    @Override
    public void commit(TableMetadata base, TableMetadata next) {
      boolean marks =
          base != null && !Objects.equals(base.ref(SinkRefs.FENCE), next.ref(SinkRefs.FENCE));
      BEFORE.get().run();
      Consumer<Runnable> around = marks ? AROUND.get() : Runnable::run;
      around.accept(() -> real.commit(base, next));
    }

    @Override
    public FileIO io() {
      return real.io();
    }

    @Override
    public String metadataFileLocation(String fileName) {
      return real.metadataFileLocation(fileName);
    }

    @Override
    public LocationProvider locationProvider() {
      return real.locationProvider();
    }
  }
}
