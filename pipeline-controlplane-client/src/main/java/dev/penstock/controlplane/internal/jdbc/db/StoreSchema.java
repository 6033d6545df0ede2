package dev.penstock.controlplane.internal.jdbc.db;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.TextFile;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Creates a store's tables and upgrades them, by numbered scripts. A script first changes the
 * tables, and after a line that starts with {@code -- ROWS} converts their rows.
 */
public record StoreSchema(List<String> scripts) {
  /** The scripts of this version; format N is what the first N make. */
  public static final StoreSchema CURRENT =
      new StoreSchema(List.of("001-runs-and-assets.sql", "002-ranks-and-checkpoints.sql"));

  private static final Pattern TABLE = Pattern.compile("(?m)^CREATE TABLE (\\w+)");

  private static final Pattern DROPPED = Pattern.compile("(?m)^DROP TABLE (\\w+)");
  private static final String ROWS = "\n-- ROWS";

  public record SchemaState(
      String storeId, int format, int minClient, Optional<String> environment) {}

  /** Makes the store fit for use, writing only if it must. */
  public void open(StoreDatabase database, Optional<String> environment) {
    environment.ifPresent(name -> NameRules.require("environment", name));
    Optional<SchemaState> found = database.read(StoreSchema::state);
    if (found.isPresent()
        && found.get().format() < scripts.size()
        && database.dialect().isShared()) {
      throw PipelineException.invalid(
          "Cannot use the store %s: it has format %s, and this Penstock needs %s. Stop the jobs of older versions, and run 'pipeline store migrate'."
              .formatted(database.name(), found.get().format(), scripts.size()));
    }
    found.ifPresent(state -> admit(database, state, environment));
    if (found
        .filter(ready -> ready.format() >= scripts.size())
        .filter(ready -> ready.environment().isPresent() || environment.isEmpty())
        .isEmpty()) {
      SchemaState unused = database.write(tx -> update(database, tx, environment));
    }
  }

  /** Upgrades any store, and returns a sentence on what was done. */
  public String migrate(StoreDatabase database, Optional<String> environment) {
    int before = database.read(StoreSchema::state).map(SchemaState::format).orElse(0);
    int after = database.write(tx -> update(database, tx, environment)).format();
    String done =
        before == after
            ? "is up to date, with format "
            : before == 0 ? "was created, with format " : "went from format " + before + " to ";
    return "The store " + database.name() + " " + done + after + ".";
  }

  /**
   * Returns the store's environment, and refuses a caller that expects another.
   *
   * @param assign whether a store that has no environment takes this one
   */
  public Optional<String> serve(
      StoreDatabase database, Optional<String> environment, boolean assign) {
    if (assign) {
      open(database, environment);
    }
    SchemaState state = database.read(StoreSchema::state).orElseThrow();
    admit(database, state, environment.map(name -> NameRules.require("environment", name)));
    return state.environment();
  }

  /** Refuses an HTTP client whose newest known format is too old for this store. */
  public static void admitClient(StoreDatabase database, int format) {
    int least = database.read(StoreSchema::state).orElseThrow().minClient();
    if (format < least) {
      throw tooOld("Cannot use the store: ", least, format);
    }
  }

  private static PipelineException tooOld(String cannot, int least, int known) {
    return PipelineException.invalid(
        "%sit needs a Penstock that knows format %s, and this one knows %s. Upgrade Penstock."
            .formatted(cannot, least, known));
  }

  /** Reads the id that markers name. It is not cached, because an import changes it. */
  public static String storeId(StoreTx tx) {
    return tx.query("SELECT store_id FROM pipeline_store").mapTo(String.class).one();
  }

  /** The names of the tables, in the order in which the scripts make them. */
  public List<String> tables() {
    List<String> dropped = named(DROPPED);
    return named(TABLE).stream().filter(table -> !dropped.contains(table)).toList();
  }

  /** Whether a migration dropped this table, whose content the other tables make redundant. */
  public boolean hasDropped(String table) {
    return named(DROPPED).contains(table);
  }

  /** Converts rows that were imported from an export of an earlier format. */
  public void convertRows(StoreTx tx, int format) {
    for (String script : scripts.subList(Math.min(format, scripts.size()), scripts.size())) {
      execute(tx, rowChanges(script));
    }
  }

  private List<String> named(Pattern statement) {
    return scripts.stream()
        .flatMap(script -> statement.matcher(text(script)).results())
        .map(found -> found.group(1))
        .toList();
  }

  private static String tableChanges(String script) {
    return text(script).split(ROWS, 2)[0];
  }

  private static String rowChanges(String script) {
    return text(script).substring(tableChanges(script).length());
  }

  private static String sql(StoreTx tx, String script) {
    return tx.dialect().ddl(script).replaceAll("(?m)^--.*$", "");
  }

  /** Whether an operator has changed the tables by hand, as a replicated database calls for. */
  private static boolean isPrepared(StoreTx tx, String script) {
    Matcher first = TABLE.matcher(text(script));
    return first.find() && tx.dialect().hasTable(tx, first.group(1));
  }

  private void requireNoSubscriber(StoreDatabase database, StoreTx tx, List<String> needed) {
    List<String> publications =
        needed.isEmpty() ? List.of() : tx.dialect().publications(tx, tables());
    if (!publications.isEmpty()) {
      String statements =
          needed.stream().map(script -> sql(tx, tableChanges(script))).collect(joining());
      throw PipelineException.invalid(
          "Cannot set up the store %s: the publication %s would send its tables to subscribers, which stop at a table or column that they lack. Run these statements in the store's schema, first on each subscriber and then here as the store's role. Then run ALTER SUBSCRIPTION ... REFRESH PUBLICATION on each subscriber, and 'pipeline store migrate'.\nBEGIN;\n%s\nCOMMIT;"
              .formatted(
                  database.name(),
                  String.join(", ", publications),
                  statements.strip().replaceAll("\n{3,}", "\n\n")));
    }
  }

  private static void execute(StoreTx tx, String script) {
    Stream.of(sql(tx, script).split(";\n"))
        .filter(each -> !each.isBlank())
        .forEach(tx::executeVerbatim);
  }

  private SchemaState update(StoreDatabase database, StoreTx tx, Optional<String> environment) {
    tx.lock("store", List.of("schema"));
    Optional<SchemaState> before = state(tx);
    before.ifPresent(state -> admit(database, state, environment));
    int format = before.map(SchemaState::format).orElse(0);
    List<String> needed = scripts.stream().skip(format).filter(it -> !isPrepared(tx, it)).toList();
    requireNoSubscriber(database, tx, needed);
    for (int done = format; done < scripts.size(); done++) {
      String script = scripts.get(done);
      execute(tx, needed.contains(script) ? text(script) : rowChanges(script));
      tx.update(
              """
            INSERT INTO pipeline_store (singleton, store_id, format_version, min_client_version)
            VALUES (1, :id, :format, 1)
            ON CONFLICT (singleton) DO UPDATE SET format_version = :format
            """)
          .bind("id", UniqueIds.next())
          .bind("format", done + 1)
          .execute();
    }
    if (format == 0) {
      tables().forEach(table -> tx.dialect().hideFromReaders(tx, table));
    }
    if (format < scripts.size()) {
      AuditTrail.change(
          tx, "store.migrated", "store", "format " + format + " to " + scripts.size());
    }
    if (environment.isPresent() && before.flatMap(SchemaState::environment).isEmpty()) {
      tx.update("UPDATE pipeline_store SET environment = :name")
          .bind("name", environment)
          .execute();
      AuditTrail.change(tx, "store.assigned", "store", "environment " + environment.get());
    }
    return state(tx).orElseThrow();
  }

  private void admit(StoreDatabase database, SchemaState state, Optional<String> environment) {
    String cannot = "Cannot use the store " + database.name() + ": ";
    if (state.minClient() > scripts.size()) {
      throw tooOld(cannot, state.minClient(), scripts.size());
    }
    if (environment.isPresent()
        && !state.environment().orElse(environment.get()).equals(environment.get())) {
      throw PipelineException.invalid(
          "%sit serves the environment '%s', not '%s'. Check PIPELINE_STORE and PIPELINE_ENV."
              .formatted(cannot, state.environment().orElseThrow(), environment.get()));
    }
  }

  public static Optional<SchemaState> state(StoreTx tx) {
    if (!tx.dialect().hasTable(tx, "pipeline_store")) {
      return Optional.empty();
    }
    return tx.query("SELECT * FROM pipeline_store")
        .map(
            (row, context) ->
                new SchemaState(
                    row.getString("store_id"),
                    row.getInt("format_version"),
                    row.getInt("min_client_version"),
                    ResultColumns.text(row, "environment")))
        .findOne();
  }

  private static String text(String script) {
    try (InputStream in = requireNonNull(StoreSchema.class.getResourceAsStream(script), script)) {
      return TextFile.read(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
