package dev.penstock.spark.internal.sink.iceberg.table;

import dev.penstock.runtime.spi.sink.BuiltInSinks;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;

/** The branches and tags that the sink keeps in a table. Snapshot expiry spares what they name. */
public final class SinkRefs {
  public static final String STAGE = "penstock_stage_";
  public static final String SEALED = "penstock_sealed_";

  /** Starts the name of the tag that keeps a table as a publication left it. */
  public static final String PUBLISHED =
      BuiltInSinks.iceberg().snapshotInfix().substring(".tag_".length());

  /**
   * A tag that moves with every change of a marker. A REST catalog compares the refs that a commit
   * sets, and not the properties, so this is what makes two commits from one base conflict there.
   */
  public static final String FENCE = "penstock_fence";

  /** The tag of the snapshot that holds the deleted keys. */
  public static final String DELETED = "penstock_deleted_keys";

  /**
   * The age limit of the sink's refs, which overrides the table's {@code
   * history.expire.max-ref-age-ms}.
   */
  public static final long FOREVER = Long.MAX_VALUE;

  private SinkRefs() {}

  /** The name of a version's ref. It has no dashes, which SQL would need quoted. */
  public static String name(String prefix, String version) {
    return prefix + version.replace('-', '_');
  }

  public static String version(String prefix, String name) {
    return name.substring(prefix.length()).replace('_', '-');
  }

  public static SnapshotRef tag(long snapshotId) {
    return SnapshotRef.tagBuilder(snapshotId).maxRefAgeMs(FOREVER).build();
  }

  public static boolean release(IcebergTarget target, Set<String> versions) throws IOException {
    return target.commit(
        base -> {
          List<String> tags =
              versions.stream()
                  .map(version -> name(PUBLISHED, version))
                  .filter(base.refs()::containsKey)
                  .toList();
          TableMetadata.Builder next = TableMetadata.buildFrom(base);
          tags.forEach(next::removeRef);
          return tags.isEmpty() ? Optional.empty() : Optional.of(next);
        });
  }
}
