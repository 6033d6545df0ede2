package dev.penstock.controlplane.internal.jdbc.export;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreDialect;
import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.store.StoreExport;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Writes a consistent snapshot of a store, in the {@link ExportFormat}. */
public record StoreExporter(StoreDatabase database) {
  public StoreExport export(Path file) {
    ExportFile target =
        new ExportFile(file, database.name(), () -> database.read(StoreSchema::storeId));
    if (database.read(tx -> database.dialect().owns(tx, file.toAbsolutePath()))) {
      throw target.refused("that is the store's own file. Name another");
    }
    return target.write(this::write);
  }

  public StoreExport write(OutputStream target) throws IOException {
    OutputStream out = new BufferedOutputStream(target, 1 << 16);
    try {
      StoreExport written = database.read(tx -> write(tx, line -> put(out, line)));
      out.flush();
      return written;
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private StoreExport write(StoreTx tx, Consumer<byte[]> out) {
    StoreDialect dialect = database.dialect();
    dialect.allowPauses(tx);
    StoreSchema.SchemaState store = StoreSchema.state(tx).orElseThrow();
    if (store.format() != StoreSchema.CURRENT.scripts().size()) {
      throw PipelineException.invalid(
          "Cannot export the store: it has format %s, of which this Penstock would leave parts out. Upgrade Penstock."
              .formatted(store.format()));
    }
    ExportFormat.ExportHeader header =
        new ExportFormat.ExportHeader(
            ExportFormat.KIND,
            store.format(),
            store.storeId(),
            store.environment(),
            EpochMicros.toInstant(tx.now()));
    ExportFormat format = new ExportFormat(header);
    out.accept(ExportFormat.line(header));
    for (ExportedTable table : ExportedTable.all(tx)) {
      long lastId = table.hasIdentity() ? dialect.lastId(tx, table.name()) : 0;
      out.accept(
          format.heading(new ExportFormat.TableHeading(table.name(), table.columnNames(), lastId)));
      table.rows(tx).forEach(row -> out.accept(format.row(row)));
    }
    ExportFormat.ExportTrailer trailer = format.end();
    out.accept(ExportFormat.line(trailer));
    return format.summary(trailer);
  }

  private static void put(OutputStream out, byte[] line) {
    try {
      out.write(line);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
