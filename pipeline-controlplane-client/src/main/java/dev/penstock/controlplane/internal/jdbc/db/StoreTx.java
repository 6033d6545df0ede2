package dev.penstock.controlplane.internal.jdbc.db;

import static java.util.stream.Collectors.joining;

import dev.penstock.controlplane.internal.sql.Batch;
import dev.penstock.controlplane.internal.sql.Channel;
import dev.penstock.controlplane.internal.sql.Query;
import dev.penstock.controlplane.internal.sql.Sql;
import dev.penstock.controlplane.internal.sql.Update;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * One transaction. To stay clear of deadlocks, take locks in this order: the deployments, one of
 * them or a trigger or a backfill, a run's key, its row, its pipeline or one effect, then assets
 * (all in one call), then invalidation, then the set of locations.
 */
public final class StoreTx {
  private static final Pattern SCOPE = Pattern.compile("\\{scope ([^}]+)}");

  private final Channel channel;
  private final StoreDialect dialect;
  private final StoreCaller caller;
  private final boolean takesOver;
  private final AuditEntries entries;
  private final Set<String> held = new HashSet<>();
  private long now;
  private int locksAtNow = -1;

  StoreTx(Channel channel, StoreDialect dialect, StoreCaller caller, boolean takesOver) {
    this.channel = channel;
    this.dialect = dialect;
    this.caller = caller;
    this.takesOver = takesOver;
    entries = new AuditEntries(channel, caller, dialect.chainsWrites());
  }

  public String actor() {
    return caller.actor();
  }

  public StoreCaller caller() {
    return caller;
  }

  /** The store's time, read after the latest lock, since waiting for that may have taken long. */
  public long now() {
    if (locksAtNow != channel.locks()) {
      now = dialect.nowMicros(channel);
      locksAtNow = channel.locks();
    }
    return now;
  }

  /** As {@link Query#expect}, for {@link #now}. */
  public void expectNow() {
    if (locksAtNow != channel.locks()) {
      dialect.expectNow(channel);
    }
  }

  /** Leases up to this time permit a takeover. Just after an outage, none does. */
  public long lapsedBy() {
    return takesOver ? now() : Long.MIN_VALUE;
  }

  /**
   * In any statement, <code>{scope EXPRESSION}</code> is true where the expression names a pipeline
   * in the caller's scope.
   */
  public Query query(String sql) {
    return scoped(sql, channel::query);
  }

  /** A query that locks the rows it returns. */
  public Query lockRows(String sql) {
    return scoped(dialect.locking(sql, false), channel::lockingQuery);
  }

  /** As {@link #lockRows}, passing over those that another transaction holds. */
  public Query lockFreeRows(String sql) {
    return scoped(dialect.locking(sql, true), channel::lockingQuery);
  }

  public Update update(String sql) {
    return scoped(sql, channel::update);
  }

  public Batch batch(String sql) {
    entries.sendBefore(sql);
    return channel.batch(sql);
  }

  public void lock(String kind, Collection<String> names) {
    lock(kind, names, false);
  }

  /** Keeps out {@link #lock}, but not other callers of this. */
  public void lockShared(String kind, Collection<String> names) {
    lock(kind, names, true);
  }

  /** With no audit entry held back. */
  public Channel channel() {
    entries.send();
    return channel;
  }

  AuditEntries entries() {
    return entries;
  }

  private void lock(String kind, Collection<String> names, boolean shared) {
    List<String> wanted = new ArrayList<>();
    for (String name : names) {
      if (held.add((shared ? "shared " : "") + kind + " " + name)) {
        wanted.add(kind + " " + name);
      }
    }
    if (!wanted.isEmpty()) {
      dialect.lock(channel, wanted, shared);
    }
  }

  private <S extends Sql<S>> S scoped(String sql, Function<String, S> prepare) {
    entries.sendBefore(sql);
    if (!sql.contains("{scope ")) {
      return prepare.apply(sql);
    }
    List<String> patterns = caller.scope().pipelines();
    S statement =
        prepare.apply(
            SCOPE
                .matcher(sql)
                .replaceAll(found -> Matcher.quoteReplacement(inScope(found.group(1)))));
    for (int i = 0; i < patterns.size(); i++) {
      statement.bind("scope" + i, dialect.pattern(patterns.get(i)));
    }
    return statement;
  }

  private String inScope(String expression) {
    return caller.scope().isWholeStore()
        ? "TRUE"
        : IntStream.range(0, caller.scope().pipelines().size())
            .mapToObj(i -> expression + " " + dialect.matches() + " :scope" + i)
            .collect(joining(" OR ", "(", ")"));
  }
}
