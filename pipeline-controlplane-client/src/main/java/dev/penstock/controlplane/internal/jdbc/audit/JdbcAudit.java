package dev.penstock.controlplane.internal.jdbc.audit;

import dev.penstock.controlplane.internal.calls.AuditCalls;
import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.PagedQuery;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.governance.StoredAuditEntry;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.AuditEntry;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.statement.Query;

/** Searches the audit log, with one condition in the query for each of the caller's filters. */
public record JdbcAudit(StoreDatabase database) implements AuditCalls {
  private static final int MAX_FILTERS = 32;

  /** An entry about the whole store belongs to no pipeline, so a scoped caller never sees it. */
  private static final String ENTRIES =
      """
      SELECT id, recorded_at AS "at", actor, actor_verified AS is_actor_verified, action, subject, detail
      FROM pipeline_audit a WHERE id < :cursor AND {scope coalesce(
        (SELECT pipeline_id FROM pipeline_run WHERE run_id = a.subject),
        (SELECT pipeline_id FROM pipeline_backfill WHERE backfill_id = a.subject),
        (SELECT producer FROM pipeline_asset WHERE asset = a.subject),
        CASE WHEN substr(a.subject, 1, 7) = 'stream:' THEN substr(a.subject, 8) END,
        nullif(nullif(a.subject, 'store'), 'policy'))}
      """;

  /** Bounds the nesting of the SQL that folds case. No alphabet has this many capitals. */
  private static final int MAX_LETTERS = 50;

  /**
   * Greek and Turkish letters that are neither the capital nor the small form of what they fold to.
   */
  private static final String THIRD_FORMS = "ςİı";

  /** A pipeline's entries are also those of its runs, its backfills and its stream's resets. */
  private static final String OF_PIPELINE =
      """
      subject IN (
        SELECT CAST(? AS TEXT) UNION ALL SELECT 'stream:' || CAST(? AS TEXT)
        UNION ALL SELECT run_id FROM pipeline_run WHERE pipeline_id = ?
        UNION ALL SELECT backfill_id FROM pipeline_backfill WHERE pipeline_id = ?)
      """;

  private static final String HAS_WORK =
      """
      SELECT (SELECT min(pipeline_id) FROM pipeline_run WHERE pipeline_id = :id) IS NOT NULL
        OR (SELECT min(pipeline_id) FROM pipeline_backfill WHERE pipeline_id = :id) IS NOT NULL
      """;

  @Override
  public ResultPage<AuditEntry> page(
      List<AuditFilter> filters, Optional<String> cursor, int limit) {
    if (filters.size() > MAX_FILTERS) {
      throw PipelineException.invalid(
          "Cannot use more than %s filters on the audit log. Use one of each kind."
              .formatted(MAX_FILTERS));
    }
    RowMapper<AuditEntry> entries = ConstructorMapper.of(StoredAuditEntry.class)::map;
    return database.read(tx -> PagedQuery.newest(query(tx, filters), cursor, limit, entries));
  }

  private static Query query(StoreTx tx, List<AuditFilter> filters) {
    StringBuilder sql = new StringBuilder(ENTRIES);
    Map<String, Object> values = new HashMap<>();
    String order = "id";
    for (AuditFilter filter : filters) {
      String name = "p" + values.size();
      String condition = condition(filter.by());
      values.put(name, value(filter));
      if (filter.by() == AuditField.ACTOR) {
        condition = "(%s OR %s)".formatted(condition, inAnyCase((String) value(filter), values));
      }
      if (filter.by() == AuditField.SUBJECT
          && tx.query(HAS_WORK).bind("id", value(filter)).mapTo(Boolean.class).one()) {
        condition = OF_PIPELINE;
        // Keeps a planner from walking the whole log backwards in search of these subjects.
        order = "id + 0";
      }
      sql.append(" AND ").append(condition.replace("?", ":" + name));
    }
    return tx.query(sql + " ORDER BY " + order + " DESC LIMIT :limit").bindMap(values);
  }

  /** The databases fold only A to Z, so the name's other letters are folded one by one. */
  private static String inAnyCase(String actor, Map<String, Object> values) {
    int[] small = actor.codePoints().map(JdbcAudit::fold).toArray();
    IntStream capitals =
        IntStream.of(small)
            .map(Character::toUpperCase)
            .filter(each -> each > 127)
            .distinct()
            .limit(MAX_LETTERS);
    String folded = "actor";
    for (int letter : IntStream.concat(THIRD_FORMS.codePoints(), capitals).toArray()) {
      String from = bind(values, Character.toString(letter));
      String to = bind(values, Character.toString(fold(letter)));
      folded = "replace(%s, %s, %s)".formatted(folded, from, to);
    }
    return "lower(%s) = %s".formatted(folded, bind(values, new String(small, 0, small.length)));
  }

  private static int fold(int letter) {
    return Character.toLowerCase(Character.toUpperCase(letter));
  }

  private static String bind(Map<String, Object> values, String value) {
    String name = "p" + values.size();
    values.put(name, value);
    return ":" + name;
  }

  private static String condition(AuditField by) {
    return switch (by) {
      case ACTOR -> "actor = ?";
      case SUBJECT -> "subject = ?";
      case ACTION -> "substr(action || '.', 1, length(?)) = ?";
      case SINCE -> "recorded_at >= ?";
      case UNTIL -> "recorded_at < ?";
      case BEFORE -> "id < ?";
    };
  }

  private static Object value(AuditFilter filter) {
    try {
      return switch (filter.by()) {
        case ACTOR -> SafeText.shorten(filter.value(), 2_000);
        case SUBJECT -> SafeText.shorten(filter.value(), 300);
        case ACTION -> SafeText.shorten(filter.value(), 300).toLowerCase(Locale.ROOT) + ".";
        case SINCE, UNTIL -> EpochMicros.of(Instant.parse(filter.value()));
        case BEFORE -> Long.parseLong(filter.value());
      };
    } catch (DateTimeParseException | NumberFormatException | ArithmeticException e) {
      throw PipelineException.invalid(
          "Cannot filter the audit log by %s: write a time as 2026-07-03T16:00:00Z, and an id in digits."
              .formatted(SafeText.quote(filter.value())));
    }
  }
}
