package dev.penstock.runtime.internal.model.asset;

import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.AssetStatus;
import java.util.Optional;

public record StoredStatus(
    AssetSlot slot, AssetState state, String cause, Optional<String> staleBecause)
    implements AssetStatus, SlotScoped {}
