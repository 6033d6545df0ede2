/** The commands that migrate, export, import and prune a store. Start at {@code StoreCommand}. */
@NullMarked
package dev.penstock.cli.internal.store;

import org.jspecify.annotations.NullMarked;
