package dev.penstock.server.internal.access;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Approvals;
import java.util.Locale;
import java.util.Optional;

/** Something that a call names, and that belongs to a pipeline. */
public record CallSubject(Kind kind, String id) {
  /** What the id is of. */
  public enum Kind {
    PIPELINE,
    RUN,
    ASSET,
    BACKFILL,
    /** As {@link Approvals#find} takes it. */
    APPROVAL
  }

  /** Empty if the store has no such thing, or it is an asset that no pipeline produces. */
  public Optional<String> pipeline(JdbcStore store) {
    return switch (kind) {
      case PIPELINE -> Optional.of(id);
      case RUN -> find(store, "SELECT pipeline_id FROM pipeline_run WHERE run_id = :id");
      case ASSET ->
          find(
              store,
              "SELECT producer FROM pipeline_asset WHERE asset = :id AND producer IS NOT NULL");
      case BACKFILL ->
          find(store, "SELECT pipeline_id FROM pipeline_backfill WHERE backfill_id = :id");
      case APPROVAL -> store.approvals().find(id).map(Approval::pipelineId);
    };
  }

  @Override
  public String toString() {
    return "the " + kind.name().toLowerCase(Locale.ROOT) + " " + SafeText.quote(id);
  }

  private Optional<String> find(JdbcStore store, String sql) {
    return store
        .database()
        .read(
            tx ->
                tx.query(sql).bind("id", SafeText.shorten(id, 300)).mapTo(String.class).findOne());
  }
}
