package dev.penstock.controlplane.internal.db;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.store.StoreExport;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;

/** Writes one moment of a store to a file, in the {@link ExportFormat}. */
public final class Exporter {
  private static final int HEADER_BYTES = 500;

  private final Database database;
  private final Path file;

  public Exporter(Database database, Path file) {
    this.database = database;
    this.file = file.toAbsolutePath();
  }

  public StoreExport export() {
    if (Files.isDirectory(file)) {
      throw refused("it is a folder. Name a file in it");
    }
    if (!Files.isDirectory(file.resolveSibling(""))) {
      throw refused("its folder does not exist. Check the path");
    }
    if (database.read(tx -> database.dialect().owns(tx.handle(), file))) {
      throw refused("that is the store's own file. Name another");
    }
    try {
      if (!Files.exists(file)) {
        return replace(file);
      }
      if (Files.isRegularFile(file)) {
        requireEarlierExport();
        return replace(file.toRealPath());
      }
      try (OutputStream pipe = Files.newOutputStream(file, StandardOpenOption.WRITE)) {
        return write(pipe);
      }
    } catch (IOException e) {
      throw new PipelineException(ExitCode.FAILED, cannot(IoErrors.describe(e)));
    }
  }

  private void requireEarlierExport() throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      String start = new String(in.readNBytes(HEADER_BYTES), UTF_8);
      if (!start.isEmpty() && !start.startsWith(ExportFormat.START)) {
        throw refused("it exists, and is no earlier export. Name another file, or delete it");
      }
      if (!start.isEmpty()
          && !start.contains("\"storeId\":\"" + database.read(Schema::storeId) + "\"")) {
        throw refused(
            "it is the export of another store than "
                + database.name()
                + ". Check PIPELINE_STORE and PIPELINE_HOME, or name another file");
      }
    }
  }

  private StoreExport replace(Path target) throws IOException {
    Path folder = target.resolveSibling("");
    Path draft = Files.createTempFile(folder, ".store-export-", ".part");
    try {
      StoreExport written;
      try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        written = write(Channels.newOutputStream(channel));
        channel.force(true);
      }
      Files.move(draft, target, ATOMIC_MOVE);
      try (FileChannel entries = FileChannel.open(folder, StandardOpenOption.READ)) {
        entries.force(true);
      }
      return written;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private StoreExport write(OutputStream target) throws IOException {
    OutputStream out = new BufferedOutputStream(target, 1 << 16);
    try {
      StoreExport written = database.read(tx -> write(tx, line -> put(out, line)));
      out.flush();
      return written;
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private StoreExport write(Tx tx, Consumer<byte[]> out) {
    Dialect dialect = database.dialect();
    dialect.allowPauses(tx.handle());
    Schema.State store = Schema.state(database, tx).orElseThrow();
    if (store.format() != Schema.CURRENT.scripts().size()) {
      throw refused(
          "the store has format %s, of which this Penstock would leave parts out. Upgrade Penstock"
              .formatted(store.format()));
    }
    ExportFormat.Header header =
        new ExportFormat.Header(
            ExportFormat.KIND,
            store.format(),
            store.storeId(),
            store.environment(),
            Micros.toInstant(tx.now()));
    ExportFormat format = new ExportFormat(header);
    out.accept(ExportFormat.line(header));
    for (Table table : Table.all(tx)) {
      long lastId = table.hasIdentity() ? dialect.lastId(tx.handle(), table.name()) : 0;
      out.accept(
          format.heading(new ExportFormat.Heading(table.name(), table.columnNames(), lastId)));
      table.rows(tx).forEach(row -> out.accept(format.row(row)));
    }
    ExportFormat.Trailer trailer = format.end();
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

  private PipelineException refused(String cause) {
    return PipelineException.invalid(cannot(cause));
  }

  private String cannot(String cause) {
    return "Cannot export the store to " + file + ": " + cause + ".";
  }
}
