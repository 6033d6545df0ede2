/**
 * Lets another jar add a check that an output must pass before it is published. Start with {@link
 * dev.penstock.runtime.spi.quality.CheckProvider}.
 *
 * <p>You implement {@code CheckProvider} and {@code OutputCheck}, so they gain only default
 * methods. Penstock implements the other interfaces, which may gain methods.
 */
@NullMarked
package dev.penstock.runtime.spi.quality;

import org.jspecify.annotations.NullMarked;
