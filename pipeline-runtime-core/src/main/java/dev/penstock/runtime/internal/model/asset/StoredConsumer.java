package dev.penstock.runtime.internal.model.asset;

import dev.penstock.runtime.store.AssetConsumer;

/** A reader of an asset. Its components are also its public JSON. */
public record StoredConsumer(String name, Kind kind, String contact) implements AssetConsumer {}
