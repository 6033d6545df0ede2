package dev.penstock.runtime.internal.sink;

import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.protocol.Layout;
import java.io.IOException;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;

/**
 * Keeps a layout's {@code register_table} pointing at what is published; found with {@link
 * ServiceLoader}.
 */
public interface Catalog {
  /** Safe to repeat. */
  void register(Layout layout, Slot slot, String folder) throws IOException;

  /** Those of the slots for which the table does not point at the folder that is given. */
  Set<Slot> astray(Layout layout, Map<Slot, String> folders) throws IOException;
}
