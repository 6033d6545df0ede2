package dev.penstock.runtime.internal.model;

import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.Materialization;
import java.time.ZoneId;
import java.util.Optional;

/** An {@link Asset}. */
public record StoredAsset(
    String name,
    Optional<String> producer,
    Optional<String> location,
    Optional<String> partitionKey,
    Grain grain,
    ZoneId zone,
    Optional<Materialization> latest)
    implements Asset {}
