/**
 * The ports through which other jars plug into a run. Implementations are found with {@link
 * java.util.ServiceLoader}, or passed to the runtime's builder.
 */
@NullMarked
package dev.penstock.runtime.spi;

import org.jspecify.annotations.NullMarked;
