/** Loads ODCS YAML into the contract model, and writes it. Start with {@code OdcsLoader}. */
@NullMarked
package dev.penstock.quality.internal.odcs;

import org.jspecify.annotations.NullMarked;
