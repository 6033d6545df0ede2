/**
 * What the store remembers, and what an operator can ask of it. Interfaces here are implemented by
 * Penstock alone; they may gain methods, and enums may gain constants.
 */
@NullMarked
package dev.penstock.runtime.store;

import org.jspecify.annotations.NullMarked;
