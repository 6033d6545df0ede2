package dev.penstock.runtime.internal.worker;

import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.io.IOException;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;

/**
 * Keeps a layout's {@code register_table} pointing at what is published; found with {@link
 * ServiceLoader}.
 */
public interface TableCatalog {
  /** Safe to repeat. */
  void register(AssetLayout layout, AssetSlot slot, String folder) throws IOException;

  /** Those of the slots for which the table does not point at the folder that is given. */
  Set<AssetSlot> astray(AssetLayout layout, Map<AssetSlot, String> folders) throws IOException;
}
