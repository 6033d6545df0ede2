/**
 * What you implement to plug into a run: a subscriber or a failure classifier. They are found with
 * {@link java.util.ServiceLoader}, or passed to a builder. Only Penstock implements {@code
 * RunEvent}; it may gain methods.
 */
@NullMarked
package dev.penstock.runtime.spi;

import org.jspecify.annotations.NullMarked;
