/**
 * The runtime's side of the SPI for checks. Start with {@code InstalledChecks}, which turns what a
 * definition asks for into a check that can run.
 */
@NullMarked
package dev.penstock.runtime.internal.check;

import org.jspecify.annotations.NullMarked;
