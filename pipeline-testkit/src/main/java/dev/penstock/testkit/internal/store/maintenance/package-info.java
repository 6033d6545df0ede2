/** The store contract's cases for pruning, exporting and importing. Start at PruneCases. */
@NullMarked
package dev.penstock.testkit.internal.store.maintenance;

import org.jspecify.annotations.NullMarked;
