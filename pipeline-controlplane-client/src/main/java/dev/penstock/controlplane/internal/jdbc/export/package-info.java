/**
 * Copies a whole store to a file of JSON lines, and back into an empty store. Start with {@code
 * ExportFormat}.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.export;

import org.jspecify.annotations.NullMarked;
