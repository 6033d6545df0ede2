package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.internal.sink.InstalledSinks;
import dev.penstock.runtime.spi.sink.BuiltInSinks;
import dev.penstock.runtime.spi.sink.SinkCapability;
import dev.penstock.runtime.spi.sink.SinkType;
import dev.penstock.runtime.spi.sink.StagingKind;
import java.util.Map;
import java.util.Optional;

/**
 * What is stored of an output whose sink is not one of Penstock's own. With it, the store and the
 * server can handle the output without the sink's jar.
 *
 * @param snapshotInfix empty unless the sink keeps snapshots
 * @param options as written, with their references unresolved
 */
public record CustomSinkSpec(
    StagingKind staging, Optional<String> snapshotInfix, Map<String, String> options) {
  static CustomSinkSpec of(SinkType type, Map<String, String> options) {
    return new CustomSinkSpec(
        type.staging(),
        Optional.of(type)
            .filter(it -> it.capabilities().contains(SinkCapability.KEEPS_SNAPSHOTS))
            .map(SinkType::snapshotInfix),
        options);
  }

  /** The same facts for a built-in sink, of which only the name is stored. */
  public static CustomSinkSpec ofBuiltIn(String name) {
    return of(InstalledSinks.builtIn(name).orElseGet(BuiltInSinks::directory), Map.of());
  }
}
