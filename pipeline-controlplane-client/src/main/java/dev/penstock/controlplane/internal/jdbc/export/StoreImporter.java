package dev.penstock.controlplane.internal.jdbc.export;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreDialect;
import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.StoreExport;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Fills an empty store from an export, in one transaction. No name from the file reaches SQL. */
public final class StoreImporter {
  private static final int BATCH_ROWS = 500;
  private static final int BATCH_CHARS = 2_000_000;

  private final StoreDatabase database;
  private final StoreTx tx;
  private final Path file;
  private final String name;
  private final Map<String, ExportedTable> tables = new LinkedHashMap<>();
  private final Map<String, Long> lastIds = new HashMap<>();

  /** The name is what messages call the file. */
  public StoreImporter(StoreDatabase database, StoreTx tx, Path file, String name) {
    this.database = database;
    this.tx = tx;
    this.file = file.toAbsolutePath();
    this.name = name;
  }

  /** Opens a file to import. Refuses a folder, and a file that does not exist. */
  public static InputStream open(Path file) throws IOException {
    if (file.equals(Path.of("/dev/stdin"))) {
      // Standard input may be a socket, which cannot be opened by that name.
      return new FilterInputStream(System.in) {
        @Override
        public void close() {
          // Standard input belongs to the host program.
        }
      };
    }
    if (Files.isDirectory(file) || !Files.exists(file)) {
      String folder = "it is a folder. Name a file that 'pipeline store export' wrote";
      String cause = Files.exists(file) ? folder : file + " does not exist";
      throw PipelineException.invalid(cannot(file.toString(), cause));
    }
    return Files.newInputStream(file);
  }

  public StoreExport load() {
    StoreDialect dialect = database.dialect();
    if (dialect.owns(tx, file)) {
      throw refused("it is the store's own file. Name a file that 'pipeline store export' wrote");
    }
    ExportedTable.all(tx).forEach(table -> tables.put(table.name(), table));
    // The first check takes no lock, so that a store in use is not held up only to be refused.
    requireEmpty();
    dialect.allowPauses(tx);
    dialect.lockTables(tx, StoreSchema.CURRENT.tables());
    requireEmpty();

    ExportedTable audit = requireNonNull(tables.get(ExportedTable.AUDIT));
    List<List<@Nullable Object>> ownAudit = audit.rows(tx).list();
    tx.update("DELETE FROM pipeline_audit").execute();
    StoreExport loaded = read();
    tx.update(
            "UPDATE pipeline_store SET store_id = :id, environment = coalesce(:environment, environment)")
        .bind("id", loaded.storeId())
        .bind("environment", loaded.environment())
        .execute();
    lastIds.forEach((table, id) -> dialect.continueAfter(tx, table, id));

    // This store's own audit rows go last with new ids, since the file's rows took theirs.
    BatchInserter again =
        new BatchInserter(audit, audit.columns().subList(1, audit.columns().size()));
    ownAudit.forEach(row -> again.add(row.subList(1, row.size())));
    again.flush();
    AuditTrail.change(
        tx,
        "store.imported",
        "store",
        "%s of store %s, exported at %s, with SHA-256 %s"
            .formatted(
                SafeText.count(loaded.rows(), "row"),
                loaded.storeId(),
                loaded.exportedAt(),
                loaded.sha256()));
    return loaded;
  }

  private void requireEmpty() {
    for (String table : tables.keySet()) {
      boolean mayHaveRows =
          table.equals(ExportedTable.AUDIT) || ExportedTable.CREDENTIALS.contains(table);
      String sql = "SELECT 1 FROM " + table + " LIMIT 1";
      if (!mayHaveRows && tx.query(sql).mapTo(Integer.class).findOne().isPresent()) {
        throw refused(
            "the store %s is not empty: %s has rows. Point PIPELINE_STORE at a new file, database or schema"
                .formatted(database.name(), table));
      }
    }
  }

  private StoreExport read() {
    TableLoader loading = new TableLoader();
    try (InputStream in = open(file)) {
      StoreExport loaded = ExportReader.read(in, loading);
      loading.end();
      StoreSchema.CURRENT.convertRows(tx, loading.format);
      return loaded;
    } catch (ExportReader.InvalidExport e) {
      throw refused(IoErrors.describe(e));
    } catch (IOException e) {
      throw new PipelineException(ExitCode.FAILED, cannot(name, IoErrors.describe(e)));
    }
  }

  private PipelineException refused(String cause) {
    return PipelineException.invalid(cannot(name, cause));
  }

  private static String cannot(String name, String cause) {
    return "Cannot import " + name + ": " + cause + ". Nothing was imported.";
  }

  /** Holds back a row's failure until the digest is checked, since an edit may be the cause. */
  private final class TableLoader implements ExportReader.ExportListener {
    private @Nullable BatchInserter rows;
    private @Nullable RuntimeException failure;
    private int format;
    private boolean skipping;

    @Override
    public void header(ExportFormat.ExportHeader header) {
      format = header.format();
      Optional<String> served = StoreSchema.state(tx).flatMap(StoreSchema.SchemaState::environment);
      if (served.isPresent()
          && header.environment().isPresent()
          && !served.equals(header.environment())) {
        throw refused(
            "it is of the environment %s, and this store serves '%s'. Check PIPELINE_STORE and PIPELINE_ENV"
                .formatted(SafeText.quote(header.environment().get()), served.get()));
      }
    }

    @Override
    public void heading(ExportFormat.TableHeading heading) {
      attempt(() -> start(heading));
    }

    @Override
    public void row(List<@Nullable Object> values) {
      if (!skipping) {
        attempt(() -> add(values));
      }
    }

    private void start(ExportFormat.TableHeading heading) {
      flush();
      ExportedTable table = tables.get(heading.table());
      skipping = table == null && StoreSchema.CURRENT.hasDropped(heading.table());
      if (skipping) {
        return;
      }
      if (table == null) {
        throw unknown("table", heading.table());
      }
      rows =
          new BatchInserter(
              table, heading.columns().stream().map(it -> column(table, it)).toList());
      if (table.hasIdentity()) {
        lastIds.put(table.name(), heading.lastId());
      }
    }

    private void add(List<@Nullable Object> values) {
      if (rows == null) {
        throw refused("it has rows of no table");
      }
      rows.add(values);
    }

    void end() {
      if (failure != null) {
        throw failure;
      }
      flush();
    }

    private void flush() {
      if (rows != null) {
        rows.flush();
      }
    }

    private void attempt(Runnable step) {
      try {
        if (failure == null) {
          step.run();
        }
      } catch (PipelineException | JdbiException e) {
        failure = e;
      }
    }

    private ExportedTable.ExportedColumn column(ExportedTable table, String name) {
      return table.columns().stream()
          .filter(column -> column.name().equals(name))
          .findAny()
          .orElseThrow(() -> unknown("column", table.name() + "." + name));
    }

    private PipelineException unknown(String kind, String name) {
      return refused(
          "it has the %s %s, which this store lacks. Import it with the Penstock that exported it"
              .formatted(kind, SafeText.quote(name)));
    }
  }

  /** Inserts rows in batches of bounded size. */
  private final class BatchInserter {
    private final ExportedTable table;
    private final List<ExportedTable.ExportedColumn> columns;
    private final List<List<@Nullable Object>> waiting = new ArrayList<>();
    private long chars;

    BatchInserter(ExportedTable table, List<ExportedTable.ExportedColumn> columns) {
      this.table = table;
      this.columns = columns;
    }

    void add(List<@Nullable Object> values) {
      if (values.size() != columns.size()
          || !IntStream.range(0, values.size())
              .allMatch(i -> columns.get(i).takes(values.get(i)))) {
        throw refused("a row of " + table.name() + " does not fit its columns");
      }
      waiting.add(values);
      for (Object value : values) {
        chars += value instanceof String text ? text.length() : 0;
      }
      if (waiting.size() == BATCH_ROWS || chars > BATCH_CHARS) {
        flush();
      }
    }

    void flush() {
      if (waiting.isEmpty()) {
        return;
      }
      String sql =
          "INSERT INTO %s (%s) VALUES (%s)%s"
              .formatted(
                  table.name(),
                  columns.stream().map(ExportedTable.ExportedColumn::name).collect(joining(", ")),
                  String.join(", ", Collections.nCopies(columns.size(), "?")),
                  ExportedTable.CREDENTIALS.contains(table.name())
                      ? " ON CONFLICT DO NOTHING"
                      : "");
      PreparedBatch batch = tx.prepareBatch(sql);
      for (List<@Nullable Object> values : waiting) {
        for (int i = 0; i < columns.size(); i++) {
          batch.bind(i, values.get(i));
        }
        batch.add();
      }
      batch.execute();
      waiting.clear();
      chars = 0;
    }
  }
}
