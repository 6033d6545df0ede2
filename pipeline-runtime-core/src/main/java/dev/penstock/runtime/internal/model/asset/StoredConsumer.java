package dev.penstock.runtime.internal.model.asset;

import dev.penstock.runtime.store.AssetConsumer;

/** An {@link AssetConsumer}. */
public record StoredConsumer(String name, Kind kind, String contact) implements AssetConsumer {}
