package dev.penstock.runtime.internal.model.asset;

import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Notice;
import java.time.ZoneId;
import java.util.Optional;

public record StoredAsset(
    String name,
    Optional<String> producer,
    Optional<String> location,
    Optional<String> partitionKey,
    Grain grain,
    ZoneId timezone,
    Optional<Materialization> latest,
    StoredStatus status,
    Optional<StoredNotice> deprecated,
    boolean streamed)
    implements Asset {
  @Override
  public Optional<Notice> deprecation() {
    return deprecated.map(Notice.class::cast);
  }
}
